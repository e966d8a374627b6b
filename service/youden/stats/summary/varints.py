"""Unsigned LEB128 integers, stored plane by plane so that numpy can read them quickly.

First comes every value's lowest seven bits, then the next seven of each value that has more, and
so on. A byte's top bit says that its value goes on.
"""

import numpy as np

from youden.stats.arrays import Numbers


def pack(values: Numbers) -> bytes:
    planes: list[bytes] = []
    left: Numbers = values.astype(np.uint64)
    while len(left):
        goes_on = left > 0x7F
        planes.append(((left.astype(np.uint8) & 0x7F) | (goes_on.view(np.uint8) << 7)).tobytes())
        left = left[goes_on] >> 7
    return b"".join(planes)


def packed_size(values: Numbers) -> int:
    size = 0
    left: Numbers = values.astype(np.uint64)
    while len(left):
        size, left = size + len(left), left[left > 0x7F] >> 7
    return size


def unpack(data: bytes, offset: int, count: int, planes: int = 10) -> tuple[Numbers, int]:
    """The values, and the offset after them. Raises ValueError if the data ends too soon."""
    if not planes:
        raise ValueError("an integer is longer than 64 bits")
    plane = np.frombuffer(data, np.uint8, count, offset)
    values, offset = (plane & 0x7F).astype(np.uint64), offset + count
    goes_on = (plane > 0x7F).nonzero()[0]
    if len(goes_on):
        rest, offset = unpack(data, offset, len(goes_on), planes - 1)
        values[goes_on] |= rest << 7
    return values, offset
