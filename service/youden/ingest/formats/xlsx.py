"""Excel workbooks."""

from array import array
from collections.abc import Iterator
from datetime import date
from itertools import chain, islice
from typing import Any

import pyarrow as pa
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from youden.errors import Unusable, listed, quoted
from youden.ingest.columns import Column, Values
from youden.ingest.formats.damage import refusing_damage
from youden.ingest.formats.headers import (
    MOST_ROWS_ABOVE_HEADER,
    MissingColumn,
    find_header_row,
    find_places,
    wanted_columns,
)
from youden.ingest.formats.members import folded
from youden.ingest.formats.upload import Table, Upload
from youden.ingest.formats.xlsx_sizes import measured_copy


def read_xlsx(upload: Upload) -> Table:
    """The sheet asked for, or else the first visible one that has the wanted columns."""
    with (
        refusing_damage("an .xlsx workbook"),
        CalamineWorkbook.from_filelike(measured_copy(upload)) as workbook,
    ):
        misses = []
        for name in _candidates(workbook, upload.sheet):
            try:
                return _read_sheet(
                    upload, workbook.get_sheet_by_name(name, load_merged_cells=False)
                )
            except MissingColumn as miss:
                misses.append(miss.with_traceback(None))  # which would keep the sheet in memory
        raise max(misses, key=lambda miss: len(miss.columns))


def _candidates(workbook: CalamineWorkbook, asked: str | None) -> list[str]:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if asked is None:
        names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    else:
        names = [sheet.name for sheet in sheets if folded(sheet.name) == folded(asked)]
    if not names:
        lacking = "visible sheet" if asked is None else f"sheet {quoted(asked)}"
        raise Unusable(
            f"The workbook has no {lacking}. "
            f"Set `sheet` to one of: {listed(sheet.name for sheet in sheets)}."
        )
    return [asked] if asked in names else names


def _read_sheet(upload: Upload, sheet: Any) -> Table:
    rows = _filled_rows(sheet)
    head = list(islice(rows, MOST_ROWS_ABOVE_HEADER + 1))
    texts = [[_text(cell) for cell in row] for _, row in head] or [[]]
    header = find_header_row(upload, texts)
    places = find_places(upload, texts[header])
    cells: dict[int, list[Any]] = {position: [] for position, _ in places.values()}
    row_numbers = array("q")
    for number, row in chain(head[header + 1 :], rows):
        row_numbers.append(number)
        upload.budget.check_rows(len(row_numbers))
        for position, column in cells.items():
            column.append(row[position])
    place = f"of sheet {quoted(sheet.name)}"
    read = {
        position: Column("", _values(column), lambda index: f"row {row_numbers[index]} {place}")
        for position, column in cells.items()
    }
    return Table(wanted_columns(upload, texts[header], places, read), sheet=sheet.name)


def _filled_rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    """The rows that are not empty, with Excel's own numbers."""
    rows = sheet.iter_rows(preserve_errors=True) if sheet.height else ()
    for number, row in enumerate(rows, 1):
        if any(not isinstance(cell, str) or cell.strip() for cell in row):
            yield number, row


def _values(cells: list[Any]) -> Values:
    """Numbers if all are, and otherwise text, which keeps every cell for a later refusal."""
    if all(type(cell) is float or cell == "" for cell in cells):
        return pa.chunked_array([[None if cell == "" else cell for cell in cells]], pa.float64())
    return pa.chunked_array([[_text(cell) for cell in cells]], pa.large_string())


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, date):
        return cell.isoformat()
    return cell.value if isinstance(cell, CellError) else str(cell)
