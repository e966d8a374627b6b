"""What a table holds, so that a caller can choose its columns."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from youden.analyses.shared.endpoint import Inspection
from youden.data.budget import Budget
from youden.errors import Unusable
from youden.ingest import cells
from youden.ingest.cells.text import tidy
from youden.ingest.columns import Column
from youden.ingest.formats import read_parts
from youden.ingest.formats.members import first_members
from youden.ingest.sources import Part
from youden.ingest.time.instants import instants
from youden.schemas.endpoints.columns import (
    ColumnDescription,
    ColumnKind,
    ColumnsOptions,
    ColumnsResult,
)

MOST_VALUES = 50
"""More than a person would choose from."""
_FIRST_ROWS = 1000  # which show a column of scores, whose values need not be told apart
_BYTES_PER_ROW, _TEXT_COPIES = 64, 5  # while one column is read as numbers or times
_UTC = ZoneInfo("UTC")


def columns(parts: list[Part], options: ColumnsOptions, budget: Budget) -> ColumnsResult:
    """Each column's name, kind, missing cells and, where they are few, values."""
    table = read_parts(parts, {}, budget, sheet=options.sheet)
    largest = max(
        (each.values.get_total_buffer_size() for each in table.columns.values()), default=0
    )
    budget.reserve(_BYTES_PER_ROW * table.n_rows + _TEXT_COPIES * largest)
    described = []
    for name, column in _with_members(table.columns, budget):
        budget.checkpoint()
        described.append(_describe(name, column))
    result: ColumnsResult = {
        "sheets": table.sheets,
        "n_rows": table.n_rows,
        "columns": described,
        "notes": table.notes,
    }
    if table.sheet is not None:
        result["sheet"] = table.sheet
    return result


def _with_members(named: dict[str, Column], budget: Budget) -> Iterator[tuple[str, Column]]:
    for name, column in named.items():
        yield name, column
        for suffix, member in first_members(column, budget):
            if name + suffix not in named:
                yield name + suffix, member


def _describe(name: str, column: Column) -> ColumnDescription:
    kind: Any = getattr(column.values.type, "storage_type", column.values.type)
    n_null = column.values.null_count
    if kind.num_fields and not pa.types.is_run_end_encoded(kind):
        nested: ColumnKind = "struct" if pa.types.is_struct(kind) else "list"
        return {"name": name, "kind": nested, "n_missing": n_null}
    try:
        return _describe_plain(name, column)
    except Unusable:  # bytes or the like, which no analysis reads
        return {"name": name, "kind": "text", "n_missing": n_null}


def _describe_plain(name: str, column: Column) -> ColumnDescription:
    is_varied = len(cells.categories(_head(column), "key")) > 2 * MOST_VALUES
    if is_varied and (numbers := _tried(cells.numbers, column)) is not None:
        return {"name": name, "kind": "number", "n_missing": int(np.isnan(numbers).sum())}
    found = cells.categories(column, "key")
    is_value = np.append(np.asarray(tidy(found.texts()).is_valid()), False)
    texts: Any = found.texts().filter(is_value[:-1])
    distinct = replace(column, values=pa.chunked_array([texts]))
    kind: ColumnKind = "text"
    order: Any = pc.array_sort_indices(texts[:MOST_VALUES])
    if not len(texts):
        kind = "empty"
    elif len(texts) <= MOST_VALUES and {*pc.ascii_lower(texts).to_pylist()} <= {"true", "false"}:
        kind = "boolean"
    elif (numbers := _tried(cells.numbers, distinct)) is not None:
        kind, order = "number", np.argsort(numbers[:MOST_VALUES], kind="stable")
    elif _tried(lambda part: instants(part, _UTC), distinct) is not None:
        kind = "time"
    n_missing = len(found.codes) - int(np.count_nonzero(is_value[found.codes]))
    description: ColumnDescription = {"name": name, "kind": kind, "n_missing": n_missing}
    if len(texts) <= MOST_VALUES:
        description["values"] = texts.take(order).to_pylist()
    return description


def _head(column: Column) -> Column:
    return replace(column, values=column.values[:_FIRST_ROWS])


def _tried(read: Callable[[Column], Any], column: Column) -> Any:
    """What a reading gives, or None if it refuses a cell."""
    column = replace(column, locate=str)  # no message is shown, so no line need be found
    try:
        return read(column)
    except Unusable:
        return None


ENDPOINT = Inspection(
    name="columns",
    summary="A table's columns, and a workbook's sheets",
    example={},
    options=ColumnsOptions,
    result=ColumnsResult,
    inspect=columns,
)
