"""Where a delimited file's table is: its delimiter, its header and its first row."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import pyarrow as pa

from youden.errors import Remedy, Unparseable
from youden.ingest.cells.numeric import writes_decimal_commas
from youden.ingest.formats.headers import (
    MOST_ROWS_ABOVE_HEADER,
    EmptyFile,
    Place,
    find_header_row,
    find_places,
)
from youden.ingest.formats.members import folded
from youden.ingest.formats.upload import Upload

_LINE = re.compile(rb"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_SPLIT_NUMBER = re.compile(r"\d,\d")
_HEAD_BYTES = 2**22
_SNIFFED_CHARACTERS = 2**13
_SAMPLE_ROWS = 12
_DELIMITERS = [",", ";", "\t", "|", " "]


class Record(NamedTuple):
    cells: list[str]
    line: int
    end: int
    """The offset of the byte after it."""


@dataclass(frozen=True, slots=True)
class Layout:
    delimiter: str
    header: Record
    names: list[str]
    places: dict[str, Place]
    decimal_comma: bool | None


def find_layout(upload: Upload, text: pa.Buffer, delimiter: str) -> Layout:
    """`delimiter` is the media type's, which holds when it splits the first line as wanted."""
    rows = list(islice(records(text, delimiter), _SAMPLE_ROWS + 1))
    if not rows or not {*map(folded, upload.wanted)} <= {*map(folded, rows[0].cells)}:
        delimiter = _sniff(upload, text) or delimiter
        rows = list(islice(records(text, delimiter), MOST_ROWS_ABOVE_HEADER + _SAMPLE_ROWS))
        rows = rows[find_header_row(upload, (row.cells for row in rows)) :]
    if len(rows) <= 1 and not re.search(rb"[\r\n]", text[:_HEAD_BYTES].to_pybytes()):
        raise Unparseable("The file is one line, with no rows under a header.", Remedy.WHOLE_FILE)
    if not rows:
        raise EmptyFile
    header, sample = rows[0], [row.cells for row in rows[1 : _SAMPLE_ROWS + 1]]
    names = _align(header.cells, sample, delimiter)
    places = find_places(upload, names)
    numeric = [at for name, (at, _) in places.items() if upload.kind(name) == "number"]
    numbers = (row[place] for row in sample if len(row) == len(names) for place in numeric)
    return Layout(delimiter, header, names, places, writes_decimal_commas(numbers))


def records(text: pa.Buffer, delimiter: str) -> Iterator[Record]:
    """The rows that are not empty in the first few megabytes."""
    end = 0

    def lines() -> Iterator[str]:
        nonlocal end
        for line in _LINE.finditer(memoryview(text[:_HEAD_BYTES])):
            end = line.end()
            if end < _HEAD_BYTES:
                yield line[0].decode()

    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=delimiter != " ")
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield Record(cells, line, end)
            line = reader.line_num + 1
    except csv.Error:  # a cell too long for this module, though not for Arrow
        return


def _sniff(upload: Upload, text: pa.Buffer) -> str | None:
    from clevercsv import Detector, Error  # slow to import, and a plain file never needs it

    head = text[: 8 * _SNIFFED_CHARACTERS].to_pybytes().decode(errors="ignore").replace("\0", "")
    lines = [line for line in head.splitlines() if line.strip()] or [""]
    sought = [folded(name) for name in upload.wanted]
    mentions = [
        sum(name in line for name in sought)
        for line in map(folded, lines[: MOST_ROWS_ABOVE_HEADER + 1])
    ]
    table = "\n".join(lines[mentions.index(max(mentions)) :][: 2 * _SAMPLE_ROWS])
    try:
        dialect = Detector().detect(table[:_SNIFFED_CHARACTERS], delimiters=_DELIMITERS)
    except Error:
        return None
    return dialect.delimiter if dialect else None


def _align(header: list[str], sample: list[list[str]], delimiter: str) -> list[str]:
    """The header with one name for each cell of a row, where the two differ for a known reason."""
    widths = {len(row) for row in sample}
    if len(widths) != 1 or len(header) in widths:
        return header
    (width,) = widths
    if not any(
        cell.strip() for row in [header, *sample] for cell in row[min(width, len(header)) :]
    ):
        return (header + [""] * width)[:width]  # delimiters at the ends of lines
    # R leaves its row names' column out of the header. An unquoted 0,5 adds a cell too.
    split_numbers = delimiter == "," and all(_SPLIT_NUMBER.search(",".join(row)) for row in sample)
    split_numbers &= not any(re.fullmatch(r"-?\d*\.\d+", cell) for row in sample for cell in row)
    distinct = len({row[0] for row in sample}) == len(sample)
    if width == len(header) + 1 and distinct and not split_numbers:
        return ["", *header]
    return header
