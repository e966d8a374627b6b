"""The tables that several parts gave, as one."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import numpy as np
import pyarrow as pa

from youden.data.budget import Budget
from youden.ingest import cells
from youden.ingest.columns import Column, Kind, Values
from youden.ingest.formats.upload import Table

_BYTES_PER_CONVERTED_ROW = 48  # a time as text, which is the largest


@dataclass(slots=True)
class RunningBudget(Budget):
    """A budget whose limits on rows and bytes count the earlier parts too."""

    earlier_rows: int = 0
    earlier_bytes: int = 0
    part_bytes: int = 0

    def check_bytes(self, size: int, what: str = "The data is too large, in bytes") -> None:
        self.part_bytes = max(self.part_bytes, size)
        Budget.check_bytes(self, self.earlier_bytes + size, what)

    def check_rows(self, rows: int) -> None:
        Budget.check_rows(self, self.earlier_rows + rows)

    def end_part(self, rows: int) -> None:
        self.earlier_rows += rows
        self.earlier_bytes += self.part_bytes
        self.part_bytes = 0


def joined(tables: list[tuple[str, Table]], wanted: Mapping[str, Kind], budget: Budget) -> Table:
    """Each table comes with its part's name. A column that a part lacks is missing in its rows."""
    starts = [0, *accumulate(table.n_rows for _, table in tables)]
    columns = {}
    for name in dict.fromkeys(name for _, table in tables for name in table.columns):
        budget.checkpoint()
        title = next(table.columns[name].title for _, table in tables if name in table.columns)
        pieces = [
            _placed(table.columns.get(name) or Column(title, _nulls(table.n_rows)), part)
            for part, table in tables
        ]
        columns[name] = _joined_column(pieces, starts, wanted.get(name, "key"), budget)
    notes = [
        replace(note, message=f"In {part}: {note.message}")
        for part, table in tables
        for note in table.notes
    ]
    workbook = next((table for _, table in tables if table.sheet is not None), tables[0][1])
    return Table(columns, notes, workbook.sheet, workbook.sheets)


def _nulls(rows: int, kind: Any = None) -> Values:
    nulls: Any = pa.nulls(rows, kind)
    return pa.chunked_array([nulls])


def _placed(column: Column, part: str) -> Column:
    locate = column.locate
    return replace(column, locate=lambda index: f"{locate(index)} of {part}")


def _joined_column(pieces: list[Column], starts: list[int], kind: Kind, budget: Budget) -> Column:
    locators = [piece.locate for piece in pieces]

    def locate(index: int) -> str:
        part = bisect_right(starts, index) - 1
        return locators[part](index - starts[part])

    marks = {piece.decimal_comma for piece in pieces} - {None}
    shared_mark = next(iter(marks)) if len(marks) == 1 else None
    filled = {at: piece for at, piece in enumerate(pieces) if _has_values(piece)} or {0: pieces[0]}
    forms = {str(piece.values.type) for piece in filled.values()}
    if len(forms) > 1 or (len(marks) > 1 and kind == "number"):
        budget.reserve(_BYTES_PER_CONVERTED_ROW * starts[-1])
        for at, piece in filled.items():
            mark = shared_mark if piece.decimal_comma is None else piece.decimal_comma
            values = _in_common_form(replace(piece, decimal_comma=mark), kind)
            filled[at] = Column(piece.title, values)
    first = next(iter(filled.values()))
    common = first.values.type
    chunks = [
        chunk
        for at, piece in enumerate(pieces)
        for chunk in (
            filled[at].values if at in filled else _nulls(len(piece.values), common)
        ).chunks
    ]
    values = pa.chunked_array(chunks, common)
    return replace(first, values=values, locate=locate, decimal_comma=shared_mark)


def _has_values(column: Column) -> bool:
    return column.values.null_count < len(column.values)


def _in_common_form(column: Column, kind: Kind) -> Values:
    """Values in one type for each kind, which mean what they would in a text file."""
    values: Any = column.values
    if kind == "number":
        values = pa.array(cells.numbers(column))
        if values.type == pa.float32():  # by its shortest digits, so that 0.7 ties with 0.7
            values = values.cast(pa.string())
        return pa.chunked_array([values.cast(pa.float64())])
    if kind != "time":
        return _as_names(column)
    if pa.types.is_timestamp(values.type):
        zone = values.type.tz and "UTC"
        values = values.cast(pa.timestamp(values.type.unit, zone))
    elif values.type not in (pa.string(), pa.large_string()):
        values = _as_names(column)
    text: Values = values.cast(pa.large_string())
    return text


def _as_names(column: Column) -> Values:
    found = cells.categories(column, "key")
    codes: Any = pa.array(found.codes.astype(np.int32), mask=found.codes < 0)
    names: Any = pa.DictionaryArray.from_arrays(codes, found.texts())
    return pa.chunked_array([names])
