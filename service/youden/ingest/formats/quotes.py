"""Quotes in delimited text, checked before Arrow parses it, since Arrow never objects to one."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from youden.errors import Unparseable, quoted
from youden.ingest.columns import data_row
from youden.ingest.formats.charsets import as_one_cell
from youden.ingest.formats.lines import count_lines, escaped, has, matches, replaced
from youden.ingest.formats.upload import Upload

_QUOTED = '"(?:[^"]|"")*"'
_QUOTED_ON_ONE_LINE = r'"(?:[^"\r\n]|"")*"'
_NOT_UTF8: Any = b"\xff"
_BYTES_PER_LINE = 16  # an offset, a count and a few flags


class Quoting(Enum):
    """What quotes do in a file's rows."""

    NONE = auto()
    """There are none, or they are characters like any other."""
    WITHIN_LINES = auto()
    ACROSS_LINES = auto()


def standard_quotes(upload: Upload, rows: pa.Buffer, delimiter: str) -> tuple[pa.Buffer, Quoting]:
    """The rows with their quotes written as RFC 4180 has them, where they follow another rule."""
    if not has(rows, b'"'):
        return rows, Quoting.NONE
    mark = escaped(delimiter)
    if delimiter != " " and f'{delimiter} "'.encode() in rows[: 2**20].to_pybytes():
        upload.reserve(2 * rows.size)  # people write 1, "a"
        rows = replaced(rows, rf"(^|[{mark}\r\n]) *({_QUOTED})", r"\1\2")
    if matches(rows, _all_cells(delimiter, _QUOTED_ON_ONE_LINE + " *")):
        return rows, Quoting.WITHIN_LINES
    standard = _all_cells(delimiter, _QUOTED + " *")
    if matches(rows, r'\\"') and not matches(rows, standard):
        upload.reserve(2 * rows.size)  # Spark and R's write.table write \" for ""
        doubled = replaced(rows, r'\\(?:(\\)|("))', r"\1\2\2")
        if matches(doubled, standard):
            rows = doubled
    return rows, Quoting.ACROSS_LINES


def check_quotes(
    upload: Upload, rows: pa.Buffer, delimiter: str, width: int, numeric: Sequence[int]
) -> None:
    """Refuse a quote that would take other rows into its cell.

    `numeric` are the positions at which the table has numbers.
    """
    ends = rf"{escaped(delimiter)}\r\n"
    closed = rf"{_QUOTED} *|{_QUOTED_ON_ONE_LINE}{_unquoted(delimiter)}"
    upload.reserve(5 * rows.size + _BYTES_PER_LINE * count_lines(rows))
    if not matches(rows, _all_cells(delimiter, closed)):
        rest = replaced(rows, rf"^(?:(?:{closed}|{_unquoted(delimiter)})?[{ends}])*", "")
        row = count_lines(rows[: rows.size - rest.size + 1]) - 1
        raise _bad_quote(row, "does not close at the end of a cell", rest[:200].to_pybytes())
    cell = f"(?:{closed}|{_unquoted(delimiter)})?"
    text = as_one_cell(replaced(rows, r"[\r\n]+", "\n"), pa.large_binary())
    record = rf"(?:{cell}{escaped(delimiter)})*{cell}\n"
    ended = pc.replace_substring_regex(text, record, b"\\0" + _NOT_UTF8)
    records: Any = pc.split_pattern(ended, _NOT_UTF8).values
    long = np.flatnonzero(_where(records, r"\n[^\n]"))
    split: Any = pc.split_pattern(records.take(long), "\n")
    lines, owners = split.values, long[np.asarray(split.value_parent_indices())]
    # A cell of several lines is one, unless over two thirds of its record's lines look like rows.
    is_row = np.asarray(pc.count_substring(lines, delimiter)) >= max(width - 1, 1)
    if numeric:
        is_row &= _where(lines, _row_with_numbers(delimiter, numeric)) & _where(lines, r"\d")
    swallows = np.flatnonzero(3 * np.bincount(owners, is_row) > 2 * np.bincount(owners))
    if len(swallows):
        at = int(swallows[0])
        row = at - (records[0].as_py() == b"\n")
        raise _bad_quote(row, "takes the rows after it into its cell", records[at].as_py())


def _unquoted(delimiter: str) -> str:
    ends = rf"{escaped(delimiter)}\r\n"
    return rf'[^"{ends}][^{ends}]*'


def _all_cells(delimiter: str, quoted_cell: str) -> str:
    cell = f"(?:{quoted_cell}|{_unquoted(delimiter)})?"
    return rf"^(?:{cell}[{escaped(delimiter)}\r\n])*{cell}$"


def _row_with_numbers(delimiter: str, numeric: Sequence[int]) -> str:
    mark = escaped(delimiter)
    anything = rf'(?:"[^"]*"|[^{mark}]*)'
    number = rf'[ "]*(?:[^{mark}a-zA-Z]*(?:\d[eE][-+]?\d+)?|(?i:n/?an?|null|none))[ "]*'
    cells = [number if position in numeric else anything for position in range(numeric[-1] + 1)]
    return f"^{mark.join(cells)}(?:{mark}|$)"


def _where(lines: Any, pattern: str) -> Any:
    return np.asarray(pc.match_substring_regex(lines, pattern))


def _bad_quote(row: int, problem: str, text: bytes) -> Unparseable:
    return Unparseable(
        f"A quote opens in {data_row(row)} and {problem}: "
        f"{quoted(text[:200].decode(errors='ignore'))}. "
        "Close it, and double any quote inside a quoted cell."
    )
