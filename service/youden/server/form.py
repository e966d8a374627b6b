"""A `multipart/form-data` body: its files are the parts of one table, and its fields options."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from multipart import MultipartError, MultipartSegment, PushMultipartParser  # type: ignore[import-untyped]

from youden.data.budget import Budget
from youden.errors import TooLarge, Unparseable, Unusable, quoted
from youden.ingest.formats.media_types import MEDIA_TYPES, by_suffix
from youden.ingest.sources import File, Part
from youden.server.query import Pairs

FILE_FIELD = "file"
"""A part of this name is a file even if it has no file name."""
MOST_PARTS = 20_000
LONGEST_FIELD = 4096
"""In bytes, well past the longest option."""
_STEP = 256 * 1024
"""The parser takes bytes, so the body is copied for it in steps that stay in the CPU's cache."""
_ALIGNMENT = 16
"""Arrow's arrays are used where they lie. A part's head is longer than this, which leaves room."""


def read_form(body: pa.Buffer, boundary: str, budget: Budget) -> tuple[list[Part], Pairs]:
    """The files, which share the body's memory and overwrite it, and the other fields."""
    files: list[Part] = []
    fields: Pairs = []
    try:
        for head, content in _parts(body, boundary, budget):
            if head.filename or head.name == FILE_FIELD:
                # A browser sends a file input that was left empty as a file with no name.
                if head.filename or content.size:
                    files.append(_file(head, content))
            else:
                fields.append((head.name or "", _text(head, content)))
    except MultipartError:
        raise Unparseable(
            "The form is cut short or malformed, or does not have the boundary that Content-Type "
            "names. Let the client write that header, as curl -F file=@FILE does."
        ) from None
    if not files:
        raise Unusable("The form holds no file. Attach the table, as curl -F file=@FILE does.")
    return files, fields


def _parts(
    body: pa.Buffer, boundary: str, budget: Budget
) -> Iterator[tuple[MultipartSegment, pa.Buffer]]:
    """Each part's content is moved down within the body, behind what the parser has yet to read."""
    memory = np.require(np.frombuffer(memoryview(body), np.uint8), requirements="W").data
    start = end = count = 0
    with PushMultipartParser(boundary) as parser:
        for offset in range(0, len(memory), _STEP):
            budget.checkpoint()
            for event in parser.parse(bytes(memory[offset : offset + _STEP])):
                if isinstance(event, MultipartSegment):
                    head, count = event, count + 1
                    start = end = end + -end % _ALIGNMENT
                elif event:
                    memory[end : end + len(event)] = event
                    end += len(event)
                elif count > MOST_PARTS:
                    raise TooLarge(f"The form has over {MOST_PARTS:,} parts. Join some of them.")
                else:
                    yield head, pa.py_buffer(memory[start:end])
            if parser.closed:
                break


def _file(head: MultipartSegment, content: pa.Buffer) -> File:
    """Clients mostly guess a part's type from its name, so it counts only if that tells none."""
    is_telling = by_suffix(head.filename) is None and head.content_type in MEDIA_TYPES
    media_type = head.content_type if is_telling else None
    return File(content, media_type, head.charset, name=head.filename or None)


def _text(head: MultipartSegment, content: pa.Buffer) -> str:
    if content.size > LONGEST_FIELD:
        raise Unusable(
            f"The form field {quoted(head.name)} is too long for an option. "
            f"If it is the table, give it a file name, or call the field `{FILE_FIELD}`."
        )
    try:
        return content.to_pybytes().decode()
    except UnicodeDecodeError:
        raise Unparseable(
            f"The form field {quoted(head.name)} is not UTF-8. Encode it so."
        ) from None
