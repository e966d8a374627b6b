"""CSV and TSV."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from youden.errors import Unparseable, quoted
from youden.ingest.cells.numeric import may_be_rounded
from youden.ingest.columns import Column, Kind, data_row
from youden.ingest.formats.charsets import as_one_cell, refuse_undecoded, utf8, was_guessed
from youden.ingest.formats.delimited_layout import Header, Layout, find_layout, records
from youden.ingest.formats.headers import wanted_columns
from youden.ingest.formats.lines import LONGEST_LINE, count_lines, escaped, line_too_long, replaced
from youden.ingest.formats.quotes import Quoting
from youden.ingest.formats.upload import Table, Upload

_BLOCK = 2**20
_LONGEST_PATTERN = 2**16  # well within what RE2 compiles
_AS_TEXT: dict[Kind, pa.DataType] = {
    "number": pa.string(),
    "label": pa.dictionary(pa.int32(), pa.string()),
    "key": pa.string(),
    "time": pa.string(),
    "vector": pa.string(),
}
_TYPED: dict[Kind, pa.DataType] = {**_AS_TEXT, "number": pa.float64()}
_COMMON_MISSING = ["", "NA", "N/A", "#N/A", "NULL", "null"]  # others take the way through text


def read_csv(upload: Upload) -> Table:
    """Delimited text, most likely by commas."""
    return _read(upload, ",")


def read_tsv(upload: Upload) -> Table:
    """Delimited text, most likely by tabs."""
    return _read(upload, "\t")


def _read(upload: Upload, delimiter: str) -> Table:
    text = utf8(upload)
    layout = find_layout(upload, text, delimiter)
    rows, places = layout.rows, layout.places
    lines = count_lines(rows)
    upload.budget.check_rows(lines)
    kinds = _kinds(upload, layout)
    has_text = not {"number", "label"}.issuperset(kinds.values())
    upload.reserve(12 * lines * len(kinds) + (rows.size if has_text else 0))
    locate: Callable[[int], str] = partial(_locate, text, layout.header, layout.quoting)
    table = None
    with suppress(pa.ArrowInvalid):
        table = _parse(layout, rows, {at: _TYPED[kind] for at, kind in kinds.items()})
    if table is None or _needs_second_look(table, layout.names):
        upload.reserve(3 * rows.size)
        types = {at: _AS_TEXT[kind] for at, kind in kinds.items()}
        table = _parse_as_text(layout, _without_empty_rows(layout), types, locate)
    locate = locate if upload.is_whole else data_row
    read = {at: Column("", table[str(at)], locate, layout.decimal_comma) for at in kinds}
    columns = wanted_columns(upload, layout.names, places, read)
    if upload.wanted and was_guessed(upload, text):
        upload.reserve(rows.size)
        for column in columns.values():
            refuse_undecoded(column)
    return Table(columns, layout.notes)


def _kinds(upload: Upload, layout: Layout) -> dict[int, Kind]:
    """What to parse each position as. A key keeps its text, so it serves any other use."""
    # Another part may yet show that this one's 1.250 is 1250.
    is_unsettled = layout.decimal_comma is None and layout.header.delimiter != ","
    kinds: dict[int, Kind] = {}
    for name, (position, steps) in layout.places.items():
        keeps_text = steps or position in kinds or (is_unsettled and not upload.is_whole)
        kinds[position] = "key" if keeps_text else upload.kind(name)
    return kinds


def _parse(
    layout: Layout,
    rows: pa.Buffer,
    types: dict[int, pa.DataType],
    on_ragged_row: Callable[[Any], Any] | None = None,
) -> pa.Table:
    column_types = {str(position): kind for position, kind in types.items()}
    source: Any = pa.BufferReader(rows if rows.size else b"\n")
    return csv.read_csv(
        source,
        csv.ReadOptions(
            column_names=[str(position) for position in range(len(layout.names))],
            use_threads=rows.size > _BLOCK and not on_ragged_row,  # threads lose row numbers
            block_size=LONGEST_LINE if on_ragged_row else _BLOCK,
        ),
        csv.ParseOptions(
            delimiter=layout.header.delimiter,
            quote_char=False if layout.quoting is Quoting.NONE else '"',
            newlines_in_values=layout.quoting is Quoting.ACROSS_LINES,
            invalid_row_handler=on_ragged_row,
        ),
        csv.ConvertOptions(
            check_utf8=False,
            column_types=column_types,
            include_columns=list(column_types),
            null_values=_COMMON_MISSING,
            decimal_point="," if layout.decimal_comma else ".",
        ),
    )


def _needs_second_look(table: pa.Table, names: list[str]) -> bool:
    """Whether a row may be empty or the header again, or an integer may have been rounded."""
    numeric = [values for values in table.columns if pa.types.is_floating(values.type)]
    if any(map(may_be_rounded, numeric)):
        return True
    if not numeric and table.num_columns:  # in which a name would have failed to parse
        name = pa.array([names[int(table.column_names[0])]])
        if pc.any(pc.is_in(table.column(0), value_set=name)).as_py():
            return True
    if not all(values.null_count for values in numeric):
        return False
    empty = np.ones(len(table), bool)
    for values in table.columns:
        if pa.types.is_floating(values.type):
            empty &= np.asarray(values.is_null())
        else:
            empty &= np.asarray(pc.is_in(values, value_set=pa.array(["", " "])))
    return bool(empty.any())


def _without_empty_rows(layout: Layout) -> pa.Buffer:
    """Spreadsheets write an empty row as its delimiters alone. Joined files repeat the header."""
    mark = escaped(layout.header.delimiter)
    lines = pc.replace_substring(as_one_cell(layout.rows, pa.large_binary()), "\r", "\n")
    empty = rf'(?:[ \t\x1a]|(?:"")?{mark})+(?:"")?'
    names = mark.join(f'"?{escaped(name)}"?' for name in layout.header.cells)
    if len(names) < _LONGEST_PATTERN:
        empty += rf"|(?:\xef\xbb\xbf)?{names}"
    return replaced(lines[0].as_buffer(), f"(?m)^(?:{empty})$", "")


def _parse_as_text(
    layout: Layout, rows: pa.Buffer, types: dict[int, pa.DataType], locate: Callable[[int], str]
) -> pa.Table:
    ragged = []

    def stop(row: Any) -> str:
        ragged.append(row)
        return "error"

    try:
        return _parse(layout, rows, types, stop)
    except pa.ArrowInvalid:
        if not ragged:
            raise line_too_long() from None
    row = ragged[0]
    raise Unparseable(
        f"The header has {row.expected_columns} cells but {locate(row.number - 1)} has "
        f"{row.actual_columns}: {quoted(row.text, 80)}. Give every row one cell for each column, "
        "quote cells that hold the delimiter, and check that the file was not cut short."
    )


def _locate(text: pa.Buffer, header: Header, quoting: Quoting, index: int) -> str:
    """A row's number and, near enough to the top to count cheaply, its line in the file."""
    rows = records(text, header.delimiter, quoting is not Quoting.NONE)
    below = (row for row in rows if row.end > header.end)
    record = next(islice(below, index, None), None) if index < 100_000 else None
    return f"{data_row(index)} (line {record.line})" if record else data_row(index)
