"""Excel and OpenDocument workbooks."""

from array import array
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain, islice
from typing import Any

import pyarrow as pa

from youden.errors import Unusable, listed, quoted
from youden.ingest.columns import Column, Values
from youden.ingest.formats import margins
from youden.ingest.formats.damage import refusing_damage
from youden.ingest.formats.headers import EmptyFile, find_places, wanted_columns
from youden.ingest.formats.members import folded
from youden.ingest.formats.sheets import Sheet, open_sheets
from youden.ingest.formats.upload import Table, Upload
from youden.ingest.formats.workbook_sizes import Range
from youden.schemas.results import Note

_ROWS_PER_CHECKPOINT = 4096
_BYTES_PER_RANGE = 600  # its tuples, and its first cell's entry


@dataclass(slots=True)
class _Opened:
    """A sheet that has been read as far as its header."""

    name: str
    header: list[str]
    sample: list[list[str]]
    rows: Iterator[tuple[int, list[Any]]]
    """Those under the header that are not empty, with the sheet's own numbers."""
    merged: list[Range]


def read_workbook(upload: Upload) -> Table:
    """The sheet asked for, or else the first visible one that has the wanted columns."""
    with refusing_damage("a workbook"):
        sheets = open_sheets(upload)
        candidates = _candidates(sheets, upload.sheet)
        chosen, notes = _choose(upload, candidates)
        table = _read_sheet(upload, _open(upload, chosen))
    names = [sheet.name for sheet in sheets if sheet.is_visible or sheet is chosen]
    return Table(table.columns, notes + table.notes, chosen.name, names)


def _candidates(sheets: list[Sheet], asked: str | None) -> list[Sheet]:
    if asked is None:
        found = [sheet for sheet in sheets if sheet.is_visible]
    else:
        found = [sheet for sheet in sheets if sheet.name == asked]
        found = found or [sheet for sheet in sheets if folded(sheet.name) == folded(asked)]
    if not found:
        lacking = "visible sheet" if asked is None else f"sheet {quoted(asked)}"
        raise Unusable(
            f"The workbook has no {lacking}. "
            f"Set `sheet` to one of: {listed(sheet.name for sheet in sheets)}."
        )
    return found


def _choose(upload: Upload, sheets: list[Sheet]) -> tuple[Sheet, list[Note]]:
    """The first with the most wanted names, and a note if another might have been meant.

    Where no name is wanted, the first that an analysis could read.
    """
    if len(sheets) == 1:
        return sheets[0], []
    if not upload.wanted:
        upload = replace(upload, wanted={"label": "label", "score": "number"})
    # A sheet is a rival even if it lacks a group, so that grouping never changes sheets unnoticed.
    essential = {name: kind for name, kind in upload.wanted.items() if kind not in ("key", "time")}
    core = replace(upload, wanted=essential or upload.wanted)
    ranks, rivals = [], []
    for sheet in sheets:
        upload.budget.checkpoint()
        opened = _open(upload, sheet)
        named = margins.count_named(upload, opened.header)
        is_table = sum(map(bool, opened.header)) > 1
        fits = named == len(upload.required) or bool(margins.numeric_columns(opened.sample))
        ranks.append((named, bool(opened.sample), fits, is_table))
        if opened.sample and margins.count_named(core, opened.header) == len(core.required):
            rivals.append(sheet)
        del opened
    chosen = sheets[ranks.index(max(ranks))]
    others = [sheet.name for sheet in rivals if sheet is not chosen]
    if not others:
        return chosen, []
    message = (
        f"Sheet {quoted(chosen.name)} was read, but {listed(core.required, 5)} are also in "
        f"{listed(others, 5)}. Choose with `sheet`."
    )
    return chosen, [Note("other_sheets", "sheet", message)]


def _open(upload: Upload, sheet: Sheet) -> _Opened:
    cells = sheet.load()
    rows = (
        (number, row)
        for number, row in enumerate(cells.rows, 1)
        if any(not isinstance(cell, str) or cell.strip() for cell in row)
    )
    head = list(islice(rows, margins.HEAD_ROWS))
    texts = [[_text(cell) for cell in row] for _, row in head] or [[]]
    at = margins.header_row(upload, texts)
    # A range that starts in or above the header is a title or a name, and no value.
    merged = sorted(each for each in cells.merged if head and each[0][0] >= head[at][0])
    sample = texts[at + 1 : at + 1 + margins.SAMPLE_ROWS]
    return _Opened(sheet.name, texts[at], sample, chain(head[at + 1 :], rows), merged)


def _read_sheet(upload: Upload, sheet: _Opened) -> Table:
    if not sheet.header:
        raise EmptyFile(f"Sheet {quoted(sheet.name)} is empty. Use one with a header and rows.")
    places = find_places(upload, sheet.header)
    cells: dict[int, list[Any]] = {position: [] for position, _ in places.values()}
    numbers = array("q")
    upload.reserve(_BYTES_PER_RANGE * len(sheet.merged))
    corners: dict[int, dict[int, Any]] = {}
    for (top, left), _ in sheet.merged:
        corners.setdefault(top + 1, {})[left] = ""
    tail: deque[tuple[int, list[Any]]] = deque(maxlen=margins.TAIL_ROWS)
    for number, row in sheet.rows:
        numbers.append(number)
        tail.append((number, row))
        if len(numbers) % _ROWS_PER_CHECKPOINT == 0:
            upload.budget.checkpoint()
        for position, column in cells.items():
            column.append(row[position] if position < len(row) else "")
        if number in corners:
            corners[number] = {left: row[left] for left in corners[number] if left < len(row)}
    n_notes, notes = _footer(list(tail), sheet.sample)
    del numbers[len(numbers) - n_notes :]
    upload.budget.check_rows(len(numbers))
    where = f"of sheet {quoted(sheet.name)}"
    read = {}
    for position, column in cells.items():
        upload.budget.checkpoint()
        del column[len(numbers) :]
        _fill_merged(column, position, numbers, sheet.merged, corners)
        read[position] = Column(
            "", _values(upload, column), lambda index: f"row {numbers[index]} {where}"
        )
    return Table(wanted_columns(upload, sheet.header, places, read), notes)


def _footer(tail: list[tuple[int, list[Any]]], sample: list[list[str]]) -> tuple[int, list[Note]]:
    """How many of the last rows are notes."""
    texts: list[list[str]] = []
    for at, (number, row) in enumerate(tail):
        if at and number > tail[at - 1][0] + 1:
            texts.append([])
        texts.append([_text(cell) for cell in row])
    start = margins.footer_row(texts[1:], sample)
    if start is None:
        return 0, []
    footer = texts[1:][start:]
    return sum(map(bool, footer)), [margins.skipped(footer)]


def _fill_merged(
    column: list[Any],
    position: int,
    numbers: "array[int]",
    merged: list[Range],
    corners: dict[int, dict[int, Any]],
) -> None:
    """A merged range is stored in its first cell, and means all of them."""
    filled = 0
    for (top, left), (bottom, right) in merged:
        if left <= position <= right:
            start = max(bisect_left(numbers, top + 1), filled)
            filled = max(bisect_right(numbers, bottom + 1), start)
            column[start:filled] = [corners[top + 1].get(left, "")] * (filled - start)


def _values(upload: Upload, cells: list[Any]) -> Values:
    """Numbers if all are, and otherwise text, which keeps every cell for a later refusal."""
    if all(type(cell) is float or cell == "" for cell in cells):
        return pa.chunked_array([[None if cell == "" else cell for cell in cells]], pa.float64())
    texts = [_text(cell) for cell in cells]
    size = sum(map(len, texts))  # one long text may stand in any number of cells
    upload.budget.check_bytes(size, "The workbook's text is too large, in bytes")
    upload.reserve(4 * size)
    return pa.chunked_array([texts], pa.large_string())


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return cell.isoformat() if isinstance(cell, date) else str(cell)
