"""What Arrow IPC data will inflate to, read from its metadata before anything is inflated.

pyarrow does not tell, so this reads a few fields of the format's Message.fbs and File.fbs.
"""

import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

import pyarrow as pa

from youden.ingest.formats.damage import refuse_joined

_MESSAGE_HEADER = 2
_DICTIONARY_DATA = 1
_BATCH_BUFFERS, _BATCH_COMPRESSION = 2, 3
_FOOTER_DICTIONARIES, _FOOTER_BATCHES = 2, 3
_FILE_TRAILER = 10  # the footer's length, then ARROW1
_END_OF_STREAM = 8


class _FlatTable(NamedTuple):
    data: memoryview
    start: int

    def follow(self, field: int) -> "_FlatTable | None":
        """The table or vector that a field points to."""
        slots = self.start - self._read("<i", self.start)
        if 4 + 2 * field >= self._read("<H", slots):
            return None
        offset = self._read("<H", slots + 4 + 2 * field)
        return _pointed_to(self.data, self.start + offset) if offset else None

    def structs(self, field: int, layout: str) -> Iterator[tuple[Any, ...]]:
        if vector := self.follow(field):
            size = self._read("<I", vector.start) * struct.calcsize(layout)
            yield from struct.iter_unpack(layout, self.data[vector.start + 4 :][:size])

    def _read(self, layout: str, position: int) -> int:
        return int(struct.unpack_from(layout, self.data, position)[0])


def _pointed_to(data: memoryview, position: int) -> _FlatTable:
    return _FlatTable(data, position + struct.unpack_from("<I", data, position)[0])


def messages(body: pa.Buffer, is_file: bool) -> Iterator[pa.Message]:
    """The messages that a reader would load: for a file, those that its footer points to."""
    if not is_file:
        source = pa.BufferReader(body)
        yield from pa.ipc.MessageReader.open_stream(source)
        if source.read(8).strip(b"\0\r\n"):  # a reader would leave it out silently
            raise ValueError("more data follows the end of the stream; join them into one stream")
        return
    refuse_joined_files(body)
    for offset, _, _ in _blocks(memoryview(body))[0]:
        yield pa.ipc.read_message(body.slice(offset))


def refuse_joined_files(body: pa.Buffer) -> None:
    """Of files joined by `cat`, a reader would follow the last one's footer into the first."""
    data = memoryview(body).cast("B")
    blocks, footer_start = _blocks(data)
    if max(map(sum, blocks), default=0) + _END_OF_STREAM < footer_start:
        refuse_joined(data, b"ARROW1")


def _blocks(data: memoryview) -> tuple[list[tuple[int, ...]], int]:
    """Each message's offset and the lengths of its two halves; and the footer's offset."""
    (length,) = struct.unpack_from("<I", data, len(data) - _FILE_TRAILER)
    footer = _pointed_to(data[-_FILE_TRAILER - length :], 0)
    fields = _FOOTER_DICTIONARIES, _FOOTER_BATCHES
    blocks = [block for field in fields for block in footer.structs(field, "<qi4xq")]
    return blocks, len(data) - _FILE_TRAILER - length


def inflated_size(message: pa.Message) -> int | None:
    """The size of a message's buffers once inflated, or None if it is not compressed."""
    if message.type not in ("record batch", "dictionary"):
        return None
    batch = _pointed_to(memoryview(message.metadata), 0).follow(_MESSAGE_HEADER)
    if batch and message.type == "dictionary":
        batch = batch.follow(_DICTIONARY_DATA)
    if message.metadata_version < pa.ipc.MetadataVersion.V5 and (
        b"experimental_compression" in message.metadata.to_pybytes()
    ):
        raise pa.ArrowInvalid("the compression of Arrow 0.17 is not supported")
    if not batch or not batch.follow(_BATCH_COMPRESSION) or message.body is None:
        return None
    data = memoryview(message.body)
    return sum(  # each buffer starts with its inflated length, or -1 if it was left as it is
        max(struct.unpack_from("<q", data, offset)[0], length)
        for offset, length in batch.structs(_BATCH_BUFFERS, "<qq")
        if length
    )
