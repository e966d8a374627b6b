"""What a workbook will take once loaded, measured before calamine sees it.

calamine allocates a sheet's whole rectangle and copies a shared string into each cell that uses
it. When that fails, the process aborts.
"""

import io
import re
import zipfile
from collections import Counter
from dataclasses import dataclass, field
from xml.parsers import expat

from youden.ingest.formats.upload import Upload
from youden.ingest.inflate import PIECE

TOO_LARGE = "The workbook is too large once inflated, in bytes"
_CELL_BYTES = 32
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


def measured_copy(upload: Upload) -> io.BytesIO:
    """The workbook's XML parts, uncompressed, so that what is loaded is what was measured."""
    copy, parts = io.BytesIO(), []
    source = zipfile.ZipFile(io.BytesIO(memoryview(upload.body)))
    members = [item for item in source.infolist() if _XML_PART.fullmatch(item.filename)]
    if any(
        item.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for item in members
    ):
        raise ValueError("it is compressed in a way that Excel does not use")
    inflated = sum(item.file_size for item in members)
    upload.budget.check_bytes(inflated, TOO_LARGE)
    upload.reserve(upload.body.size + 3 * inflated)
    with source, zipfile.ZipFile(copy, "w") as target:
        for item in members:
            parts.append(part := _Part())
            parser = expat.ParserCreate()
            parser.buffer_text = True
            parser.StartElementHandler, parser.CharacterDataHandler = part.start, part.text
            parser.StartDoctypeDeclHandler = _refuse_doctype
            with source.open(item) as reader, target.open(item.filename, "w") as writer:
                while piece := reader.read(PIECE):  # never past the size that the zip declares
                    parser.Parse(piece)
                    writer.write(piece)
    loaded = _loaded_size(parts)
    upload.budget.check_bytes(loaded, f"{TOO_LARGE}, counting empty cells up to the last one")
    upload.reserve(2 * loaded)
    copy.seek(0)
    return copy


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
