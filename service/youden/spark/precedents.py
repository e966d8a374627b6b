"""Reading each part of a column as the whole column would be read.

What 1.250 or 01/02/2024 means depends on the other cells of its column. A few cells, one of each
telling kind, show all that the whole does. They are found first, and read along with every part.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import pyarrow as pa
from pyspark import sql  # type: ignore[import-not-found, unused-ignore]

from youden.ingest import cells
from youden.ingest.cells.numeric import telling_numbers
from youden.ingest.cells.text import plain
from youden.ingest.columns import Column
from youden.ingest.formats.headers import title
from youden.ingest.time.instants import instants, telling_times
from youden.ingest.time.windows import zone_named
from youden.schemas.grouping import Grouped
from youden.spark.tasks import Batches, Records, mapped, parts, unrefused

_TIMES = "timestamps"


def find_precedents(rows: sql.DataFrame, names: Mapping[str, str]) -> dict[str, list[str]]:
    """The telling cells, as text, of each role whose type leaves its reading open."""
    text = sql.types.StringType, sql.types.BinaryType
    open_names = {
        role: name
        for role, name in names.items()
        if isinstance(kind := rows.schema[role].dataType, text)
        or (role == _TIMES and isinstance(kind, sql.types.NumericType))
    }
    if not open_names:
        return {}
    records = mapped(rows.select(*open_names), partial(_survey, open_names)).distinct().collect()
    found = defaultdict(list)
    for role, cell in sorted(unrefused(map(tuple, records))):
        found[role].append(cell)
    return {
        role: list(_telling(role, Column(title(names[role]), pa.chunked_array([texts]))))
        for role, texts in found.items()
    }


def read_with(precedents: list[str], role: str, part: Column, options: Grouped) -> Column:
    """A part's cells as numbers, or as instants, read beside their column's precedents."""
    own, count = plain(part), len(precedents)

    def locate(index: int) -> str:
        return "some row of the frame" if index < count else part.locate(index - count)

    values = pa.chunked_array([pa.array(precedents).cast(own.type), *own.chunks])
    column = replace(part, values=values, locate=locate)
    read: Any
    if role == _TIMES:
        times = instants(column, zone_named(options.timezone), options.timestamp_unit)
        read = pa.array(times[count:], pa.timestamp("s", "UTC"))
    else:
        read = pa.array(cells.numbers(column)[count:])
    return replace(part, values=pa.chunked_array([read]))


def _survey(names: Mapping[str, str], batches: Batches) -> Records:
    for part in parts(batches):
        for role, name in names.items():
            for cell in _telling(role, Column(title(name), part[role])):
                yield role, cell


def _telling(role: str, column: Column) -> Iterator[str]:
    values = plain(column)
    for is_of_kind in telling_times(column) if role == _TIMES else telling_numbers(column):
        if is_of_kind.any():
            yield str(values[int(is_of_kind.argmax())].as_py())
