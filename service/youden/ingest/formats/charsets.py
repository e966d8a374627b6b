"""Text bodies as UTF-8."""

import codecs
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from charset_normalizer import from_bytes

from youden.errors import Remedy, UnknownFormat, Unparseable, quoted
from youden.ingest.formats.upload import Upload
from youden.ingest.inflate import PIECE, gather

_WITHOUT_CHARSET = ["cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_NOT_CHARSETS = {"idna", "punycode", "raw-unicode-escape", "unicode-escape", "undefined"}
_SAMPLE = 2**14


def utf8(upload: Upload) -> pa.Buffer:
    """The body in UTF-8 with no byte-order mark; not copied if it already is UTF-8."""
    text = upload.body
    encoding = _codec(upload.charset) if upload.charset else None
    if encoding not in (None, "utf-8") or not _is_utf8(text):
        what = "The file is too large as UTF-8, in bytes"
        text = gather(_recoded(text, encoding or _detect(text)), upload.budget, what)
    return text[3:] if text[:3].to_pybytes() == codecs.BOM_UTF8 else text


def as_one_cell(text: pa.Buffer, kind: pa.DataType) -> Any:
    """A whole body as an array of one large string or binary, for Arrow's kernels."""
    offsets = pa.py_buffer(np.array([0, text.size], np.int64).tobytes())
    return pa.Array.from_buffers(kind, 1, [None, offsets, text])


def pieces(text: pa.Buffer) -> Iterator[bytes]:
    return (text[start : start + PIECE].to_pybytes() for start in range(0, text.size, PIECE))


def _is_utf8(text: pa.Buffer) -> bool:
    try:
        as_one_cell(text, pa.large_string()).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return b"\0" not in text[:8].to_pybytes()  # UTF-16 of ASCII is valid UTF-8 too


def _codec(charset: str) -> str:
    try:
        name = codecs.lookup(charset).name
        if name not in _NOT_CHARSETS and "a".encode(name):
            return name
    except (LookupError, ValueError):
        pass
    raise UnknownFormat(f"The charset {quoted(charset)} is unknown. Send UTF-8.")


def _detect(text: pa.Buffer) -> str:
    best = from_bytes(
        text[:_SAMPLE].to_pybytes(), cp_isolation=_WITHOUT_CHARSET, threshold=1
    ).best()
    if best is None:
        raise _undecodable("UTF-8, UTF-16 or Windows-1252")
    return best.encoding


def _recoded(text: pa.Buffer, encoding: str) -> Iterator[bytes]:
    try:
        yield from (piece.encode() for piece in codecs.iterdecode(pieces(text), encoding))
    except UnicodeError:
        raise _undecodable(encoding) from None


def _undecodable(encoding: str) -> Unparseable:
    return Unparseable(f"The file is not text in {encoding}. Save it as UTF-8.", Remedy.CHARSET)
