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
from youden.ingest.formats.charsets import as_one_cell, pieces, utf8
from youden.ingest.formats.delimited_layout import Layout, find_layout, records
from youden.ingest.formats.headers import wanted_columns
from youden.ingest.formats.lines import LONGEST_LINE, count_lines, line_too_long
from youden.ingest.formats.upload import Table, Upload

_BLOCK = 2**20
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
    return _read(upload, ",")


def read_tsv(upload: Upload) -> Table:
    return _read(upload, "\t")


def _read(upload: Upload, delimiter: str) -> Table:
    text = utf8(upload)
    layout = find_layout(upload, text, delimiter)
    rows = text[layout.header.end :]
    locate: Callable[[int], str] = partial(_locate, text, layout)
    lines = count_lines(rows)
    has_quotes = any(b'"' in piece for piece in pieces(rows))
    upload.budget.check_rows(lines)
    has_text = not {"key", "time"}.isdisjoint(upload.wanted.values())
    upload.reserve(12 * lines * len(upload.wanted) + (rows.size if has_text else 0))
    if has_quotes:
        rows = _without_spaces_before_quotes(upload, rows, layout.delimiter)
        _refuse_open_quote(rows, layout)
    parse = partial(_parse, upload, layout, has_quotes)
    table = None
    with suppress(pa.ArrowInvalid):
        table = parse(rows, _TYPED)
    if table is None or _needs_second_look(table):
        upload.reserve(3 * rows.size)
        table = _parse_as_text(parse, _without_empty_rows(rows, layout.delimiter), locate)
    locate = locate if upload.is_whole else data_row
    read = {
        at: Column("", table[str(at)], locate, layout.decimal_comma)
        for at, _ in layout.places.values()
    }
    return Table(wanted_columns(upload, layout.names, layout.places, read))


def _without_spaces_before_quotes(upload: Upload, rows: pa.Buffer, delimiter: str) -> pa.Buffer:
    """Arrow takes a quote as one only at the very start of a cell, but people write `1, "a"`."""
    if delimiter == " " or f'{delimiter} "'.encode() not in rows[:_BLOCK].to_pybytes():
        return rows
    upload.reserve(2 * rows.size)
    mark = rf"\x{ord(delimiter):02x}"
    opening = rf'(^|[{mark}\r\n]) *("(?:[^"]|"")*")'
    return _replaced(rows, opening, r"\1\2")


def _replaced(text: pa.Buffer, pattern: str, replacement: str) -> pa.Buffer:
    whole = as_one_cell(text, pa.large_binary())
    result: pa.Buffer = pc.replace_substring_regex(whole, pattern, replacement)[0].as_buffer()
    return result


def _refuse_open_quote(rows: pa.Buffer, layout: Layout) -> None:
    """Arrow would take the rows after a quote that never closes as one cell, silently."""
    ends = rf"\x{ord(layout.delimiter):02x}\r\n"
    unquoted = rf'[^"{ends}][^{ends}]*'
    cell = rf'(?:"(?:[^"]|"")*" *|(?:"(?:[^"\r\n]|"")*")?{unquoted})?'
    whole = as_one_cell(rows, pa.large_binary())
    if not pc.match_substring_regex(whole, rf"^(?:{cell}[{ends}])*{cell}$")[0].as_py():
        rest = _replaced(rows, rf"^(?:{cell}[{ends}])*", "")
        row = count_lines(rows[: rows.size - rest.size + 1])
        raise Unparseable(
            f"A quote opens in {data_row(row - 1)} and does not close at the end of a cell: "
            f"{quoted(rest[:200].to_pybytes().decode(errors='ignore'))}. "
            "Close it, and double any quote inside a quoted cell."
        )


def _parse(
    upload: Upload,
    layout: Layout,
    has_quotes: bool,
    rows: pa.Buffer,
    types: dict[Kind, pa.DataType],
    on_ragged_row: Callable[[Any], Any] | None = None,
) -> pa.Table:
    column_types: dict[str, pa.DataType] = {}
    for name, (position, steps) in layout.places.items():
        kind = "key" if steps or str(position) in column_types else upload.kind(name)
        column_types[str(position)] = types[kind]
    source: Any = pa.BufferReader(rows if rows.size else b"\n")
    return csv.read_csv(
        source,
        csv.ReadOptions(
            column_names=[str(position) for position in range(len(layout.names))],
            use_threads=rows.size > _BLOCK and not on_ragged_row,  # threads lose row numbers
            block_size=LONGEST_LINE if on_ragged_row else _BLOCK,
        ),
        csv.ParseOptions(
            delimiter=layout.delimiter,
            newlines_in_values=has_quotes,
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


def _needs_second_look(table: pa.Table) -> bool:
    """Whether a row may be empty, or an integer may have been rounded."""
    numeric = [values for values in table.columns if pa.types.is_floating(values.type)]
    if any(map(may_be_rounded, numeric)):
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


def _without_empty_rows(rows: pa.Buffer, delimiter: str) -> pa.Buffer:
    """Spreadsheets write an empty row as its delimiters alone."""
    lines = pc.replace_substring(as_one_cell(rows, pa.large_binary()), "\r", "\n")
    empty = rf'(?m)^(?:[ \t\x1a]|(?:"")?\x{ord(delimiter):02x})+(?:"")?$'
    return _replaced(lines[0].as_buffer(), empty, "")


def _parse_as_text(
    parse: Callable[..., pa.Table], rows: pa.Buffer, locate: Callable[[int], str]
) -> pa.Table:
    ragged = []

    def stop(row: Any) -> str:
        ragged.append(row)
        return "error"

    try:
        return parse(rows, _AS_TEXT, stop)
    except pa.ArrowInvalid:
        if not ragged:
            raise line_too_long() from None
    row = ragged[0]
    raise Unparseable(
        f"The header has {row.expected_columns} cells but {locate(row.number - 1)} has "
        f"{row.actual_columns}: {quoted(row.text, 80)}. Give every row one cell for each column, "
        "quote cells that hold the delimiter, and remove notes below the table."
    )


def _locate(text: pa.Buffer, layout: Layout, index: int) -> str:
    """A row's number and, near enough to the top to count cheaply, its line in the file."""
    below = (row for row in records(text, layout.delimiter) if row.end > layout.header.end)
    record = next(islice(below, index, None), None) if index < 100_000 else None
    return f"{data_row(index)} (line {record.line})" if record else data_row(index)
