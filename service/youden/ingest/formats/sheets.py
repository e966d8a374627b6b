"""The sheets of a workbook in any of its formats, behind one shape."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from youden.ingest.formats import compound_file
from youden.ingest.formats.upload import Upload
from youden.ingest.formats.workbook_sizes import Range, measured_copy

# In .xls a record of 14 bytes can stand for a row of 256 cells, and a sheet has 65,536 rows.
_XLS_ROW_GROWTH, _XLS_FULL_SHEET = 240, 65_536 * 256 * 13
_XLS_EMPTY_ROWS = 65_536 * 240
_XLS_CELL_GROWTH = 16  # a Python object for every few bytes of numbers or short texts


@dataclass(frozen=True, slots=True)
class Cells:
    """A loaded sheet."""

    rows: Iterator[list[Any]]
    """From row 1 and column A, as numbers, text, booleans and dates. A row may be short."""
    merged: list[Range]


@dataclass(frozen=True, slots=True)
class Sheet:
    """A sheet that is loaded only when asked, so that one at a time is in memory."""

    name: str
    is_visible: bool
    load: Callable[[], Cells]


def open_sheets(upload: Upload) -> list[Sheet]:
    """The worksheets in their order, once it is known that they fit the limits."""
    if upload.body[:4].to_pybytes() == compound_file.MAGIC:
        return _xls_sheets(upload)
    copy, merged = measured_copy(upload)
    workbook = CalamineWorkbook.from_filelike(copy)

    def load(name: str) -> Cells:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=merged is None)
        ranges = sheet.merged_cell_ranges if merged is None else merged.get(name, [])
        return Cells(_calamine_rows(sheet), ranges)

    return [
        Sheet(each.name, each.visible == SheetVisibleEnum.Visible, partial(load, each.name))
        for each in workbook.sheets_metadata
        if each.typ == SheetTypeEnum.WorkSheet
    ]


def _calamine_rows(sheet: Any) -> Iterator[list[Any]]:
    if sheet.height:
        margin = [""] * sheet.start[1]
        for row in sheet.iter_rows(preserve_errors=True):
            yield margin + [cell.value if type(cell) is CellError else cell for cell in row]


def _xls_sheets(upload: Upload) -> list[Sheet]:
    """By xlrd. calamine would allocate what any record claims, and abort if that failed."""
    import xlrd  # type: ignore[import-untyped]  # only old workbooks need it

    size = upload.body.size
    rows = _XLS_EMPTY_ROWS + min(_XLS_ROW_GROWTH * size, _XLS_FULL_SHEET)
    upload.reserve(_XLS_CELL_GROWTH * size + rows)
    book = xlrd.open_workbook(
        file_contents=compound_file.workbook_stream(memoryview(upload.body).cast("B")),
        logfile=io.StringIO(),
        formatting_info=True,  # without which it skips merged ranges
        on_demand=True,
        ragged_rows=True,
    )

    def value(kind: int, stored: Any) -> Any:
        if kind == xlrd.XL_CELL_DATE and 0 <= stored < 2_958_466:  # the year 10000
            return xlrd.xldate_as_datetime(stored, book.datemode)
        if kind == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[stored]
        return bool(stored) if kind == xlrd.XL_CELL_BOOLEAN else stored

    def load(index: int) -> Cells:
        sheet = book.sheet_by_index(index)
        book.unload_sheet(index)
        rows = (
            list(map(value, sheet.row_types(at), sheet.row_values(at))) for at in range(sheet.nrows)
        )
        ranges = [
            ((top, left), (end - 1, right - 1)) for top, end, left, right in sheet.merged_cells
        ]
        return Cells(rows, ranges)

    sheets = []
    for index, name in enumerate(book.sheet_names()):
        upload.budget.checkpoint()
        sheets.append(Sheet(name, book.sheet_by_index(index).visibility == 0, partial(load, index)))
        book.unload_sheet(index)
    return sheets
