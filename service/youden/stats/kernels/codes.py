"""Counting rows by a code, and putting them in its order, on every core."""

import numpy as np

from youden.stats.arrays import Indices, Numbers
from youden.stats.kernels.compiler import Kernel
from youden.stats.kernels.parallel import CHUNK, chunks, on_each

FEW_CODES = CHUNK // 16
"""Up to here each chunk can have its own counts. With more, they would outweigh its rows."""


def count_codes(codes: Numbers, size: int) -> Indices:
    """How many rows have each code from 0 to `size`."""
    return np.asarray(_by_part(codes, size)[1].sum(0))


def order_by_code(codes: Numbers, size: int) -> Indices:
    """The rows by their codes, and within a code in their first order: a counting sort."""
    parts, counts = _by_part(codes, size)
    places = first_places(counts)
    order = np.empty(len(codes), np.intp)

    def deal(index: int) -> None:
        _deal(codes[parts[index]].astype(np.int32), parts[index].start, places[index], order)

    on_each(deal, range(len(parts)), len(codes))
    return order


def first_places(counts: Indices) -> Indices:
    """Where each part's rows of each code start, from their counts: by code, and then by part."""
    return np.ascontiguousarray(counts.T.cumsum().reshape(counts.T.shape).T - counts)


def _by_part(codes: Numbers, size: int) -> tuple[list[slice], Indices]:
    parts = chunks(len(codes)) if size <= FEW_CODES else [slice(0, len(codes))]
    counts = on_each(lambda part: np.bincount(codes[part], minlength=size), parts, len(codes))
    return parts, np.array(counts)


@Kernel
def _deal(codes: Numbers, first: int, out_places: Indices, out_order: Indices) -> None:
    for row in range(len(codes)):
        code = np.uintp(codes[row])
        out_order[np.uintp(out_places[code])] = first + row
        out_places[code] += 1
