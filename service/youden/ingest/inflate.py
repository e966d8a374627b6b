"""Compressed request bodies, inflated piece by piece within the limit."""

import gzip
import io
import sys
import zlib
from collections.abc import Callable, Iterable
from typing import Any

import pyarrow as pa

from youden.data.budget import Budget
from youden.errors import UnknownFormat, Unparseable, quoted

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PIECE = 2**20
_OPENERS: dict[str, Callable[[Any], io.BufferedIOBase]] = {
    "gzip": lambda source: gzip.GzipFile(fileobj=source),
    "x-gzip": lambda source: gzip.GzipFile(fileobj=source),
    "zstd": zstd.ZstdFile,
}


def inflate(body: pa.Buffer, content_encoding: str, budget: Budget) -> pa.Buffer:
    encoding = content_encoding.strip().lower()
    if encoding in ("", "identity"):
        return body
    if encoding not in _OPENERS:
        raise UnknownFormat(
            f"The Content-Encoding {quoted(content_encoding)} is not supported. "
            "Use gzip or zstd, once, or send the body uncompressed."
        )
    try:
        with _OPENERS[encoding](pa.BufferReader(body)) as stream:
            pieces = iter(lambda: stream.read(PIECE), b"")
            return gather(pieces, budget, "The body is too large once inflated, in bytes")
    except (EOFError, OSError, zlib.error, zstd.ZstdError):
        raise Unparseable(
            f"The body is cut short, damaged or not {encoding} data as Content-Encoding says. "
            "Send the whole file with curl --data-binary, or leave that header out."
        ) from None


def gather(pieces: Iterable[bytes], budget: Budget, what: str) -> pa.Buffer:
    """Join pieces of unknown total size, reserving memory as it grows."""
    joined, reserved = bytearray(), PIECE
    for piece in pieces:
        size = len(joined) + len(piece)
        budget.check_bytes(size, what)
        if size > reserved:
            step = size - reserved + size // 4
            budget.reserve(step)
            reserved += step
        joined += piece
    return pa.py_buffer(joined)
