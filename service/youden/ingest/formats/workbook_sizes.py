"""What a workbook will take once loaded, measured before calamine sees it.

calamine allocates a sheet's whole rectangle and copies a shared string into each cell that uses
it. When that fails, the process aborts.
"""

import io
import re
import zipfile
from collections import Counter
from dataclasses import dataclass, field
from typing import TypeAlias
from xml.parsers import expat

from youden.errors import UnknownFormat
from youden.ingest.formats.upload import Upload
from youden.ingest.inflate import PIECE

Range: TypeAlias = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of the first cell and of the last, counted from 0."""

TOO_LARGE = "The workbook is too large once inflated, in bytes"
_CELL_BYTES = 32
_COMPRESSIONS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ODS_PARTS = ("mimetype", "content.xml", "META-INF/manifest.xml")
_XML_PART = re.compile(r"(?!customXml/).*\.(?:xml|rels)", re.IGNORECASE)
_REFERENCE = re.compile(r"([A-Z]{1,7})([0-9]{1,10})")


@dataclass(slots=True)
class _Part:
    """Follows the elements of one XML part, whether it is a sheet or the shared strings."""

    row: int = 0
    column: int = 0
    height: int = 0
    width: int = 0
    announced_strings: int = 0
    string_lengths: list[int] = field(default_factory=list)
    string_uses: Counter[int] = field(default_factory=Counter)
    shared_index: str | None = None

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self.column += 1
            if "r" in attributes:
                self._move_to(attributes["r"])
            self.shared_index = "" if attributes.get("t") == "s" else None
        elif tag in ("v", "is"):  # a cell that is only styled takes no room
            self.height, self.width = max(self.height, self.row), max(self.width, self.column)
            self.shared_index = self.shared_index and ""
        elif tag == "row":
            self.row, self.column = abs(int(attributes.get("r", self.row + 1))), 0
        elif tag == "si":
            self.string_lengths.append(0)
        elif tag == "sst":
            self.announced_strings += abs(int(attributes.get("uniqueCount", 0)))

    def text(self, text: str) -> None:
        if self.shared_index is not None and text.strip().isdecimal():
            self.shared_index += text.strip()
            self.string_uses[int(self.shared_index)] += 1
        elif self.string_lengths:
            self.string_lengths[-1] += len(text.encode())

    def _move_to(self, reference: str) -> None:
        if found := _REFERENCE.fullmatch(reference.upper()):
            self.row, self.column = int(found[2]), 0
            for letter in found[1]:
                self.column = 26 * self.column + ord(letter) - ord("A") + 1
        else:
            raise ValueError("a cell has an invalid reference")


@dataclass(slots=True)
class _OdsContent:
    """Follows an OpenDocument's one part with all its sheets, where rows and cells repeat."""

    merged: dict[str, list[Range]] = field(default_factory=dict)
    """By sheet, since calamine does not give them for this format."""
    size: int = 0
    sheet: str = ""
    row: int = 0
    column: int = 0
    height: int = 0
    width: int = 0
    row_repeats: int = 0
    cell_repeats: int = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        def count(name: str) -> int:
            return abs(int(attributes.get(name, 1)))

        if tag == "table:table":
            if self.sheet:
                raise ValueError("it has a table inside a cell")
            self.sheet = attributes.get("table:name") or " "
            self.row = self.height = self.width = 0
        elif tag == "table:table-row":
            self.row_repeats, self.column = max(count("table:number-rows-repeated"), 1), 0
            self.row += self.row_repeats
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self.cell_repeats = count("table:number-columns-repeated")
            top, left = self.row - 1, self.column
            self.column += self.cell_repeats
            if any(name.startswith("office:") or name == "table:formula" for name in attributes):
                self._grow()
                self.text("".join(attributes.values()))
            rows, columns = (
                count("table:number-rows-spanned"),
                count("table:number-columns-spanned"),
            )
            if rows * columns > 1:
                corner = top + rows - 1, left + columns - 1
                self.merged.setdefault(self.sheet, []).append(((top, left), corner))
        elif tag.startswith("text:"):  # a line break, or a run of spaces
            self.size += count("text:c") * self.row_repeats * self.cell_repeats

    def end(self, tag: str) -> None:
        if tag == "table:table":
            self.sheet = ""

    def text(self, text: str) -> None:
        self.size += len(text.encode()) * self.row_repeats * self.cell_repeats

    def _grow(self) -> None:
        before = self.height * self.width
        self.height, self.width = self.row, max(self.width, self.column)
        self.size += 2 * _CELL_BYTES * (self.height * self.width - before)  # values and formulas


def measured_copy(upload: Upload) -> tuple[io.BytesIO, dict[str, list[Range]] | None]:
    """The workbook's XML parts, uncompressed, so that what is loaded is what was measured.

    With them, for an OpenDocument, each sheet's merged ranges.
    """
    source = zipfile.ZipFile(io.BytesIO(memoryview(upload.body)))
    content = _OdsContent() if {*_ODS_PARTS} <= {*source.namelist()} else None
    is_used = _XML_PART.fullmatch if content is None else _ODS_PARTS.__contains__
    members = [item for item in source.infolist() if is_used(item.filename)]
    if content is None and not any("workbook.xml" in item.filename.lower() for item in members):
        raise UnknownFormat(
            "The file is a zip archive, but no .xlsx, .xlsm or .ods workbook. "
            "Use the table inside it, or save it as one of those."
        )
    if any(item.compress_type not in _COMPRESSIONS for item in members):
        raise ValueError("it is compressed in a way that spreadsheets do not use")
    inflated = sum(item.file_size for item in members)
    upload.budget.check_bytes(inflated, TOO_LARGE)
    upload.reserve(upload.body.size + 3 * inflated)
    copy, parts = io.BytesIO(), []
    with source, zipfile.ZipFile(copy, "w") as target:
        for item in members:
            parser = expat.ParserCreate()
            parser.buffer_text = True
            parser.StartDoctypeDeclHandler = _refuse_doctype
            if content is None:
                parts.append(part := _Part())
                parser.StartElementHandler, parser.CharacterDataHandler = part.start, part.text
            else:
                parser.StartElementHandler, parser.EndElementHandler = content.start, content.end
                parser.CharacterDataHandler = content.text
            with source.open(item) as reader, target.open(item.filename, "w") as writer:
                while piece := reader.read(PIECE):  # never past the size that the zip declares
                    upload.budget.checkpoint()
                    if content is None or item.filename == "content.xml":
                        parser.Parse(piece)
                    writer.write(piece)
    loaded = _loaded_size(parts) if content is None else content.size
    upload.budget.check_bytes(loaded, f"{TOO_LARGE}, counting empty cells up to the last one")
    upload.reserve(2 * loaded)
    copy.seek(0)
    return copy, None if content is None else content.merged


def _loaded_size(parts: list[_Part]) -> int:
    """Sheets are loaded one at a time, so the largest counts."""
    tables = [part.string_lengths for part in parts if part.string_lengths]
    if len(tables) > 1:
        raise ValueError("it has two tables of shared strings")
    lengths = tables[0] if tables else []
    return max(
        (
            _CELL_BYTES * (part.height * part.width + part.announced_strings)
            + sum(lengths[at] * uses for at, uses in part.string_uses.items() if at < len(lengths))
            for part in parts
        ),
        default=0,
    )


def _refuse_doctype(*_: object) -> None:
    raise ValueError("a part declares its own entities")
