"""A frame's columns under the names that a call gives them, and its labels as booleans."""

from collections.abc import Mapping

import pyarrow as pa
from pyspark import sql  # type: ignore[import-not-found, unused-ignore]
from pyspark.ml.functions import vector_to_array  # type: ignore[import-not-found, unused-ignore]
from pyspark.ml.linalg import VectorUDT  # type: ignore[import-not-found, unused-ignore]

from youden.data.budget import Budget
from youden.errors import Unusable, listed, quoted
from youden.ingest.columns import Column, Kind
from youden.ingest.formats.headers import MissingColumn, Place, find_places, title
from youden.ingest.formats.members import folded
from youden.ingest.formats.upload import Upload
from youden.ingest.labels import Classes
from youden.schemas.data import Columns

_MOST_SPELLINGS = 1000  # more than a column of labels may have


def selected(
    frame: sql.DataFrame, wanted: Mapping[str, Kind], optional: set[str], budget: Budget
) -> tuple[sql.DataFrame, dict[str, sql.Column]]:
    """The frame, and each wanted column or member of it. Spark then reads only those."""
    headers = frame.columns
    places = find_places(Upload(pa.py_buffer(b""), wanted, budget, optional=optional), headers)
    # By position, since Spark reads a dot or a backtick in a name as syntax.
    frame = frame.toDF(*(f"c{position}" for position in range(len(headers))))
    return frame, {name: _member(frame, name, place, headers) for name, place in places.items()}


def _member(frame: sql.DataFrame, name: str, place: Place, headers: list[str]) -> sql.Column:
    column, kind = frame[f"c{place.position}"], frame.schema[place.position].dataType
    for step in place.steps:
        if isinstance(step, int) and isinstance(kind, VectorUDT):
            # Spark's conversion fails on a null vector.
            dense = sql.functions.when(column.isNotNull(), vector_to_array(column))
            column, kind = sql.functions.get(dense, step), sql.types.DoubleType()
        elif isinstance(step, int) and isinstance(kind, sql.types.ArrayType):
            column, kind = sql.functions.get(column, step), kind.elementType
        elif isinstance(step, str) and isinstance(kind, sql.types.MapType):
            column, kind = column[step], kind.valueType
        elif isinstance(step, str) and isinstance(kind, sql.types.StructType):
            found = [own for own in kind.names if folded(own) == folded(step)]
            if len(found) != 1:
                raise Unusable(
                    f"{title(name)} needs one member {quoted(step)} among: {listed(kind.names)}."
                )
            column, kind = column.getField(found[0]), kind[found[0]].dataType
        else:
            raise MissingColumn([name], headers)
    return column


def settle_labels(
    frame: sql.DataFrame, labels: sql.Column, options: Columns
) -> tuple[sql.Column, str]:
    """Whether each row is positive, and that class's name.

    No part can tell: the others may hold a third class, or decide whether "None" is a class.
    """
    values = frame.select(labels).distinct().limit(_MOST_SPELLINGS).toArrow().column(0)
    column = Column(title(options.label_column), values, lambda _: "some row of the frame")
    classes = Classes.read(column, options.positive_label)
    positive = classes.positive(options.positive_label)
    known, positives = (
        values.filter(pa.array(chosen)).to_pylist()
        for chosen in (~classes.missing(), classes.rows_of(positive))
    )
    is_positive = sql.functions.when(labels.isin(known), labels.isin(positives))
    return is_positive, (options.positive_label or positive).strip()
