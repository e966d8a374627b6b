"""The container of an .xls workbook, after Microsoft's specification [MS-CFB].

xlrd follows its chains and its directory with no bound, so a loop in either would use up all
memory. Here nothing can grow past the size of the file.
"""

import struct
from collections.abc import Sequence

from youden.errors import UnknownFormat

MAGIC = b"\xd0\xcf\x11\xe0"

_HEADER = struct.Struct("<30xH12xii8xi4xi4x109i")
_ENTRY = struct.Struct("<64sH2x3i36xiI4x")
_SMALL_STREAM, _SMALL_SECTOR = 4096, 64


def workbook_stream(data: memoryview) -> bytes:
    """The records of the workbook inside."""
    shift, n_tables, directory, small_table, more, *tables = _HEADER.unpack_from(data)
    size = 1 << shift
    if shift not in (9, 12) or not 0 <= n_tables <= len(data) // size:
        raise ValueError("its header is not valid")
    sectors = data[size:]
    while len(tables) < n_tables:
        *listed, more = _numbers(sectors[more * size :][:size])
        tables += listed or [-1]
    table = _numbers(b"".join(sectors[at * size :][:size] for at in tables[:n_tables]))
    entries = list(_ENTRY.iter_unpack(_chain(sectors, size, table, directory)))
    *_, first_child, small_start, _ = entries[0]
    streams, waiting, seen = {}, [first_child], {-1}
    while waiting:
        if (at := waiting.pop()) not in seen:
            seen.add(at)
            name, length, left, right, _, start, n_bytes = entries[at]
            streams[name[: length - 2].decode("utf-16-le", "replace").lower()] = start, n_bytes
            waiting += left, right
    if "encryptedpackage" in streams:
        raise UnknownFormat("The workbook is encrypted. Save it without a password.")
    if not (found := streams.get("workbook") or streams.get("book")):
        raise UnknownFormat("The file is an Office document, but not a workbook.")
    start, n_bytes = found
    if n_bytes < _SMALL_STREAM:
        small = memoryview(_chain(sectors, size, table, small_start))
        table = _numbers(_chain(sectors, size, table, small_table))
        sectors, size = small, _SMALL_SECTOR
    stream = _chain(sectors, size, table, start)[:n_bytes]
    if len(stream) < n_bytes or stream[:1] != b"\x09":  # the record that opens every workbook
        raise ValueError("its workbook is cut short or not valid")
    return stream


def _numbers(data: bytes | memoryview) -> Sequence[int]:
    return struct.unpack(f"<{len(data) // 4}i", data)


def _chain(sectors: memoryview, size: int, following: Sequence[int], at: int) -> bytes:
    pieces: list[memoryview] = []
    while at >= 0:
        if len(pieces) * size > len(sectors):
            raise ValueError("its sectors run in a loop")
        pieces.append(sectors[at * size :][:size])
        at = following[at]
    return b"".join(pieces)
