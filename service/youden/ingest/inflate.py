"""Compressed data, inflated piece by piece within the limit."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
from zlib_ng import gzip_ng, zlib_ng

from youden.data.budget import Budget
from youden.errors import Remedy, UnknownFormat, Unparseable, quoted

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PIECE = 2**20
_MAGIC = {b"\x1f\x8b\x08": "gzip", b"\x28\xb5\x2f\xfd": "zstd"}
_OPENERS: dict[str, Callable[[Any], io.BufferedIOBase]] = {
    "gzip": gzip_ng.open,  # several times quicker than the standard library's
    "x-gzip": gzip_ng.open,
    "zstd": zstd.ZstdFile,
}
_DAMAGE: tuple[Any, ...] = EOFError, gzip_ng.BadGzipFile, zlib_ng.error, zstd.ZstdError


def unpacked(body: pa.Buffer, content_encoding: str, budget: Budget) -> pa.Buffer:
    """A file's contents. It may be compressed in itself, whatever was done to it on the way."""
    body = inflate(body, content_encoding, budget)
    return inflate(body, _compression(body), budget)


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    """A file's contents as a stream, inflated as they are read."""
    with path.open("rb") as file:
        encoding = _compression(pa.py_buffer(file.peek(4)))
        try:
            yield _OPENERS[encoding](file) if encoding else file
        except _DAMAGE:
            message = f"The data is cut short, damaged or not {encoding} data."
            raise Unparseable(message, Remedy.WHOLE_FILE) from None


def _compression(body: pa.Buffer) -> str:
    start = body[:4].to_pybytes()
    return next((name for magic, name in _MAGIC.items() if start.startswith(magic)), "")


def inflate(body: pa.Buffer, content_encoding: str, budget: Budget) -> pa.Buffer:
    """The bytes without the compression that they are said to have."""
    encoding = content_encoding.strip().lower()
    if encoding in ("", "identity"):
        return body
    if encoding not in _OPENERS:
        raise UnknownFormat(
            f"The compression {quoted(content_encoding)} is not supported. "
            "Use gzip or zstd, once, or none."
        )
    try:
        with _OPENERS[encoding](pa.BufferReader(body)) as stream:
            pieces = iter(lambda: stream.read(PIECE), b"")
            return gather(pieces, budget, "The data is too large once inflated, in bytes")
    except (*_DAMAGE, OSError):
        raise Unparseable(
            f"The data is cut short, damaged or not {encoding} data.",
            Remedy.WHOLE_FILE if _compression(body) == encoding else Remedy.COMPRESSION,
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
