"""How a delimited file is written: its delimiter, header, quotes, footer and decimal mark."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import pyarrow as pa

from youden.errors import Remedy, Unparseable
from youden.ingest.cells.numeric import writes_decimal_commas
from youden.ingest.formats import margins
from youden.ingest.formats.headers import EmptyFile, Place, find_places
from youden.ingest.formats.lines import escaped, has, matches
from youden.ingest.formats.quotes import Quoting, check_quotes, standard_quotes
from youden.ingest.formats.upload import Upload
from youden.schemas.results import Note

_LINE = re.compile(rb"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_RULER = re.compile(rb"[\r\n]*[-=+|:;,\t ]*(?:---|===)[-=+|:;,\t ]*[\r\n]")  # psql's, Markdown's
_SIGNS_OF_NOTES = (b" ", b":", b"otal", b"OTAL")
_SPLIT_NUMBER = re.compile(r"\d,\d")
# Numbers whose mark cannot be one of thousands.
_PLAINLY_COMMA = r"\d[\d.]*,(?:\d\d?|\d{4,})|(?:0|\d{4,}|\d+(?:\.\d{3})+),\d+"
_PLAINLY_POINT = r"\d+\.(?:\d\d?|\d{4,})|(?:0|\d{4,})\.\d+"
_HEAD_BYTES = 2**22
_TAIL_BYTES = 2**13
_DELIMITERS = "\t;|, "  # of two that fit as well, the later is likelier to be part of a cell


class Record(NamedTuple):
    """A row that is not empty."""

    cells: list[str]
    line: int
    end: int
    """The offset of the byte after it."""


class Header(NamedTuple):
    """The row of names, and where the rows under it start."""

    delimiter: str
    cells: list[str]
    end: int


class _Fit(NamedTuple):
    """How well one delimiter suits a file."""

    header: Record
    named: int
    evenness: float
    """From 0, if it does not split the header, to 1, if it splits every row as it does that."""

    @property
    def rank(self) -> tuple[int, float]:
        return self.named if self.evenness else 0, self.evenness


@dataclass(frozen=True, slots=True)
class Layout:
    """All that Arrow's parser needs to know, and the rows to give it."""

    header: Header
    rows: pa.Buffer
    quoting: Quoting
    names: list[str]
    """One for each cell of a row."""
    places: dict[str, Place]
    decimal_comma: bool | None
    notes: list[Note]


def find_layout(upload: Upload, text: pa.Buffer, delimiter: str) -> Layout:
    """`delimiter` is the media type's, which holds unless another fits the file better."""
    header = find_header(upload, text, delimiter)
    delimiter = header.delimiter
    rows, notes = _without_footer(text[header.end :], delimiter)
    rows, quoting = standard_quotes(upload, rows, delimiter)
    if quoting is Quoting.ACROSS_LINES:
        numeric = margins.numeric_columns(_sample(rows, delimiter, quoting))
        try:
            check_quotes(upload, rows, delimiter, len(header.cells), numeric)
        except Unparseable:
            # The standard for TSV has no quoting, and many programs write text as it is.
            if delimiter != "\t" or has(text[: header.end], b'"'):
                raise
            quoting = Quoting.NONE
    sample = _sample(rows, delimiter, quoting)
    names = _aligned(header, sample, starts_quoted=rows[:1].to_pybytes() == b'"')
    places = find_places(upload, names)
    numeric = [
        at for name, (at, steps) in places.items() if upload.kind(name) == "number" and not steps
    ]
    mark = writes_decimal_commas(
        row[at] for row in sample if len(row) == len(names) for at in numeric
    )
    if mark is None and (numeric or not upload.wanted):
        mark = _shows_decimal_commas(rows, delimiter, quoting)
    return Layout(header, rows, quoting, names, places, mark, notes)


def find_header(upload: Upload, text: pa.Buffer, delimiter: str) -> Header:
    """Under the delimiter that finds the most wanted names, and splits the rows most evenly."""
    rows = list(islice(records(text, delimiter), 2))
    if not rows:
        raise EmptyFile
    if len(rows) == 1 and not re.search(rb"[\r\n]", text[:_HEAD_BYTES].to_pybytes()):
        raise Unparseable("The file is one line, with no rows under a header.", Remedy.WHOLE_FILE)
    first, second = rows[0].cells, rows[-1].cells
    is_plain = (
        1 < len(first) == len(second)
        and margins.count_named(upload, first) == len(upload.required) > 0
        and margins.count_named(upload, second) < len(upload.required)
    )
    header = rows[0]
    if not is_plain:
        fits = {each: _fit(upload, text, each) for each in _DELIMITERS}
        best = max(fits, key=lambda each: fits[each].rank)
        if fits[best].evenness and fits[best].named >= fits[delimiter].named:
            delimiter = best
        header = fits[delimiter].header
    ruler = _RULER.match(text[header.end : header.end + _TAIL_BYTES].to_pybytes())
    return Header(delimiter, header.cells, header.end + (ruler.end() if ruler else 0))


def _fit(upload: Upload, text: pa.Buffer, delimiter: str) -> _Fit:
    upload.budget.checkpoint()
    rows = list(islice(records(text, delimiter), margins.HEAD_ROWS)) or [Record([], 1, 0)]
    at = margins.header_row(upload, [row.cells for row in rows])
    names, below = rows[at].cells, rows[at + 1 : at + 1 + margins.SAMPLE_ROWS]
    # Row names, or a delimiter at the end of each line, make a difference of one.
    fits = [
        {0: 1, 1: 0.9}.get(abs(len(row.cells) - len(names)), 0.1) * (len(row.cells) > 1)
        for row in below
    ]
    evenness = sum(fits) / len(fits) if fits else 0.05
    named = margins.count_named(upload, names)
    if delimiter == " ":  # which any sentence has, so it must fit the rows well, and better
        is_quoted = text[:1].to_pybytes() == b'"'  # as by R, whose escapes may split a cell here
        evenness = evenness / 2 if evenness > 0.5 or is_quoted or (named and not below) else 0
    return _Fit(rows[at], named, evenness if len(names) > 1 else 0)


def records(text: pa.Buffer, delimiter: str, has_quotes: bool = True) -> Iterator[Record]:
    """The rows that are not empty in the first few megabytes."""
    end = 0

    def lines() -> Iterator[str]:
        nonlocal end
        for line in _LINE.finditer(memoryview(text[:_HEAD_BYTES])):
            end = line.end()
            if end < _HEAD_BYTES:
                yield line[0].decode(errors="replace")

    reader = csv.reader(
        lines(),
        delimiter=delimiter,
        skipinitialspace=delimiter != " ",
        quoting=csv.QUOTE_MINIMAL if has_quotes else csv.QUOTE_NONE,
    )
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield Record(cells, line, end)
            line = reader.line_num + 1
    except csv.Error:  # a cell too long for this module, though not for Arrow
        return


def _sample(rows: pa.Buffer, delimiter: str, quoting: Quoting) -> list[list[str]]:
    found = records(rows, delimiter, quoting is not Quoting.NONE)
    return [row.cells for row in islice(found, margins.SAMPLE_ROWS)]


def _without_footer(rows: pa.Buffer, delimiter: str) -> tuple[pa.Buffer, list[Note]]:
    tail = rows[max(rows.size - _TAIL_BYTES, 0) :].to_pybytes()
    if not any(sign in tail for sign in _SIGNS_OF_NOTES):
        return rows, []
    lines = tail.replace(b"\r\r\n", b" \r\n").splitlines(keepends=True)[1:][-margins.TAIL_ROWS :]
    cells = [next(csv.reader([line.decode()], delimiter=delimiter), []) for line in lines]
    start = margins.footer_row(cells, _sample(rows, delimiter, Quoting.WITHIN_LINES))
    if start is None or (footer := b"".join(lines[start:])).count(b'"') % 2:  # a long cell's end
        return rows, []
    return rows[: rows.size - len(footer)], [margins.skipped(cells[start:])]


def _aligned(header: Header, sample: list[list[str]], *, starts_quoted: bool) -> list[str]:
    """The header with one name for each cell of a row, where the two differ for a known reason."""
    names, widths = header.cells, {len(row) for row in sample}
    if len(widths) != 1 or len(names) in widths:
        return names
    (width,) = widths
    if not any(cell.strip() for row in [names, *sample] for cell in row[min(width, len(names)) :]):
        return (names + [""] * width)[:width]  # delimiters at the ends of lines
    # R leaves its row names' column out of the header. An unquoted 0,5 adds a cell too.
    firsts = [row[0] for row in sample]
    may_be_split = (
        header.delimiter == ","
        and all(_SPLIT_NUMBER.search(",".join(row)) for row in sample)
        and not any(re.fullmatch(r"-?\d*\.\d+", cell) for row in sample for cell in row)
        and not (starts_quoted and firsts[0].isdecimal())
    )
    if width == len(names) + 1 and len(set(firsts)) == len(firsts) and not may_be_split:
        return ["", *names]
    return names


def _shows_decimal_commas(rows: pa.Buffer, delimiter: str, quoting: Quoting) -> bool | None:
    """What all of a file's cells tell of its decimal mark. It settles 1,250 and 1.250."""
    if not has(rows, b","):
        return None
    if delimiter == "," and (quoting is Quoting.NONE or not matches(rows, r'\d,[\d.]+%?"')):
        return None
    ends = rf"[{escaped(delimiter)}\r\n]"

    def has_cell(number: str, quote: str = '"?') -> bool:
        return matches(rows, rf"(?:^|{ends}) *{quote}[-+]?(?:{number})%?{quote} *(?:{ends}|$)")

    comma = has_cell(_PLAINLY_COMMA, '"' if delimiter == "," else '"?')
    point = has_cell(_PLAINLY_POINT)
    if delimiter == ";":  # which spreadsheets write because the comma is taken
        comma = comma or has_cell(r"\d+,\d+")
    return comma if comma != point else None
