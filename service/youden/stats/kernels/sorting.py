"""Exact orderings at the price of one `np.sort`, which is several times faster than `argsort`.

Both functions let what a row must carry ride in the low bits of its score. Rows come out from
the most positive-looking score to the least.
"""

import math
from collections.abc import Callable

import numpy as np

from youden.stats.arrays import LARGEST, Flags, Floats, Indices, Numbers, blocks, changes
from youden.stats.kernels.parallel import gathered, on_both, on_halves, sort_in_place

FEW_ROWS = 1500
"""Below this, `argsort` costs less than building keys."""


def sort_labels(
    scores: Numbers, positive: Flags, sign: int
) -> tuple[Numbers, Flags, Callable[[Indices | slice], Floats]] | None:
    """Sorted 0/1 labels, where each run of tied scores starts, and a reader of sorted scores.

    Scaling by a power of two until every score is below 1 clears the top exponent bit, so the
    magnitude can shift left to make room for the label. None if that scaling would round, or
    a score is infinite.
    """
    extremes = on_both(lambda reduce: abs(reduce(scores)), np.max, np.min, len(scores))
    if math.isinf(max(extremes)):
        return None
    exponent = max(0, math.frexp(max(extremes))[1])
    factor = scores.dtype.type(math.ldexp(-sign, -exponent))
    keys = np.empty_like(scores)
    bits = keys.view(f"u{keys.itemsize}")
    magnitude = np.iinfo(bits.dtype).max >> 1

    def pack(half: slice) -> None:
        with np.errstate(under="raise"):
            for block in blocks(half.stop, half.start):
                np.multiply(scores[block], factor, out=keys[block])
                keys[block] += 0.0  # -0.0 becomes 0.0, its tie
                bits[block] += bits[block] & magnitude
                bits[block] += positive[block]

    try:
        on_halves(pack, len(keys))
    except FloatingPointError:
        return None
    sort_in_place(keys)
    labels = bits.astype(np.int8)
    labels &= 1
    is_start = _differs(bits, 1)

    def read_scores(rows: Indices | slice) -> Floats:
        packed = bits[rows]
        unpacked = np.empty(len(packed))
        for block in blocks(len(packed)):
            size = packed[block] & magnitude
            scaled = (packed[block] ^ size) | (size >> 1)
            np.add(scaled.view(keys.dtype) / factor, 0.0, out=unpacked[block])
        return unpacked

    return labels, is_start, read_scores


def order_rows(scores: Numbers, sign: int) -> tuple[Indices, Flags]:
    """The order of the rows, and where in it each run of tied scores starts."""
    if len(scores) < FEW_ROWS:
        order = scores.argsort()[::-sign]
        return order, changes(scores[order])

    index_mask = (1 << len(scores).bit_length()) - 1
    keys = np.empty(len(scores))
    order = keys.view(np.intp)

    def pack(half: slice) -> None:
        for block in blocks(half.stop, half.start):
            (np.subtract if sign == 1 else np.add)(0.0, scores[block], out=keys[block])
            keys[block].clip(-LARGEST, LARGEST, out=keys[block])  # or an index would make a NaN
            order[block] &= ~index_mask
            order[block] |= np.arange(block.start, block.stop)

    on_halves(pack, len(keys))
    sort_in_place(keys)
    is_start = _differs(keys.view(np.uint64), index_mask)
    order &= index_mask

    # Neighbours that agree in all the bits that were kept are settled by their whole scores.
    is_close = ~is_start
    is_close[:-1] |= is_close[1:]
    close = np.flatnonzero(is_close)
    whole = gathered(scores, order[close]) * -sign
    if (whole[1:] < whole[:-1]).any():
        repair = whole.argsort()
        order[close], whole = order[close[repair]], whole[repair]
    is_start[close] = changes(whole)
    return order, is_start


def _differs(bits: Numbers, ignored: int) -> Flags:
    """Where a key differs from the one before it in more than its low bits."""
    is_start = np.ones(len(bits), bool)

    def compare(half: slice) -> None:
        for block in blocks(half.stop, half.start):
            np.greater(bits[1:][block] ^ bits[block], ignored, out=is_start[1:][block])

    on_halves(compare, len(bits) - 1)
    return is_start


def ranks(values: Numbers) -> Indices:
    """Each row's place among the distinct values, from 0 for the least."""
    order, is_start = order_rows(values if values.dtype.kind == "f" else values.astype(float), -1)
    places = np.empty(len(values), np.intp)
    places[order] = is_start.cumsum() - 1
    return places
