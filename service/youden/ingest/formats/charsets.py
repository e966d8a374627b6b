"""Text files as UTF-8."""

import codecs
import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from youden.errors import Remedy, UnknownFormat, Unparseable, quoted
from youden.ingest.columns import Column
from youden.ingest.formats.upload import Upload
from youden.ingest.inflate import PIECE, gather

_NOT_CHARSETS = {"idna", "punycode", "raw-unicode-escape", "unicode-escape", "undefined"}
_PIECE_GROWTH = 16  # a piece as a string, as an array and back, at up to 4 bytes a character
_ESCAPED = 0xDC80  # where Python's surrogateescape puts the byte 0x80
_HIGH_HALF = bytes(range(128, 256)).decode("cp1252", errors="replace")
_WINDOWS_1252 = np.frombuffer(_HIGH_HALF.encode("utf-32-le"), "<u4")


def utf8(upload: Upload) -> pa.Buffer:
    """The file in UTF-8 with no byte-order mark; not copied if it already is UTF-8.

    With no charset named, each byte that is not part of UTF-8 is read as Windows-1252. That reads
    both, and a mix of the two, and keeps the cells of any other encoding that extends ASCII apart.
    """
    text = upload.body
    encoding = _codec(upload.charset or "utf-8")
    if encoding == "utf-8":
        encoding = wide_encoding(text[:4].to_pybytes()) or encoding
    if encoding != "utf-8" or not _is_utf8(text):
        what = "The file is too large as UTF-8, in bytes"
        upload.reserve(_PIECE_GROWTH * min(text.size, PIECE))
        text = gather(_recoded(upload, encoding), upload.budget, what)
        if b"\0" in text[:1024].to_pybytes():
            raise UnknownFormat("The file is neither text nor a table in a known format.")
    return text[3:] if text[:3].to_pybytes() == codecs.BOM_UTF8 else text


def wide_encoding(start: bytes) -> str | None:
    """UTF-16 or UTF-32, which a byte-order mark or the zeros in the first bytes give away."""
    encoding = json.detect_encoding(start)
    return None if encoding.startswith("utf-8") else encoding


def refuse_undecoded(column: Column) -> None:
    """Names with a byte that even Windows-1252 lacks could be taken for one another."""
    if pa.types.is_floating(column.values.type) or pa.types.is_list(column.values.type):
        return
    text: Any = column.values.cast(pa.large_string())
    row = pc.index(pc.match_substring(text, "\N{REPLACEMENT CHARACTER}"), True).as_py()
    if row >= 0:
        raise Unparseable(
            f"{column.title} is not text in UTF-8 or Windows-1252 in {column.locate(row)}. "
            "Save the file as UTF-8.",
            Remedy.CHARSET,
        )


def was_guessed(upload: Upload, text: pa.Buffer) -> bool:
    """Whether `utf8` took some bytes for Windows-1252 to make this text."""
    is_named = _codec(upload.charset or "utf-8") != "utf-8"
    is_wide = wide_encoding(upload.body[:4].to_pybytes()) is not None
    is_copy = not 0 <= text.address - upload.body.address <= len(codecs.BOM_UTF8)
    return is_copy and not (is_named or is_wide)


def as_one_cell(text: pa.Buffer, kind: pa.DataType) -> Any:
    """A whole file as an array of one large string or binary, for Arrow's kernels."""
    offsets = pa.py_buffer(np.array([0, text.size], np.int64).tobytes())
    return pa.Array.from_buffers(kind, 1, [None, offsets, text])


def pieces(text: pa.Buffer) -> Iterator[bytes]:
    """The bytes, a megabyte at a time."""
    return (text[start : start + PIECE].to_pybytes() for start in range(0, text.size, PIECE))


def _is_utf8(text: pa.Buffer) -> bool:
    try:
        as_one_cell(text, pa.large_string()).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _codec(charset: str) -> str:
    try:
        name = codecs.lookup(charset).name
        if name not in _NOT_CHARSETS and "a".encode(name):
            return name
    except (LookupError, ValueError):
        pass
    raise UnknownFormat(f"The charset {quoted(charset)} is unknown. Use UTF-8.")


def _recoded(upload: Upload, encoding: str) -> Iterator[bytes]:
    errors = "surrogateescape" if encoding == "utf-8" else "strict"
    try:
        for piece in codecs.iterdecode(pieces(upload.body), encoding, errors):
            upload.budget.checkpoint()
            yield (_with_escapes_read(piece) if encoding == "utf-8" else piece).encode()
    except UnicodeError:
        message = f"The file is not text in {encoding}. Save it as UTF-8."
        raise Unparseable(message, Remedy.CHARSET) from None


def _with_escapes_read(text: str) -> str:
    """As `str.translate` would do it, many times faster."""
    if text.isascii():
        return text
    characters = np.array([text]).view(np.uint32)
    escaped = np.flatnonzero((characters >= _ESCAPED) & (characters < _ESCAPED + 128))
    characters[escaped] = _WINDOWS_1252[characters[escaped] - _ESCAPED]
    return characters.astype("<u4").tobytes().decode("utf-32-le")
