"""The sums behind a paired AUC straight from sorted rows, for thousands of short scores.

A tally for each would take three times as long, mostly in setting up.
"""

from typing import NamedTuple

import numpy as np

from youden.stats.arrays import Flags, Floats, Indices, Numbers
from youden.stats.kernels.compiler import Kernel
from youden.stats.kernels.sorting import order_rows

MOST_ROWS = 100_000
"""Past this a tally's set-up no longer counts. The sums stay far inside 64 bits."""


class PlacementSums(NamedTuple):
    """Over one class, of each row's *placement*: twice the other class's rows that outscore it,
    plus those that tie with it."""

    total: int
    squares: int
    squared_changes: int
    """From the reference's placements."""


def placement_sums(
    scores: Numbers, sign: int, positive: Flags, reference: Indices
) -> tuple[Indices, PlacementSums, PlacementSums]:
    """Each row's placement, and the positives' and the negatives' sums."""
    scores, positive = np.ascontiguousarray(scores, float), np.ascontiguousarray(positive)
    width = len(scores).bit_length()
    keys, placements = np.empty((2, len(scores)), np.int64)
    _pack(scores.view(np.int64), sign, width, keys)
    keys.sort()
    sums = _scan(keys, width, scores, positive, reference, placements)
    if sums[0] < 0:
        order, is_start = order_rows(scores, sign)
        keys = is_start.cumsum() << width | order
        sums = _scan(keys, width, scores, positive, reference, placements)
    return placements, PlacementSums(*map(int, sums[:3])), PlacementSums(*map(int, sums[3:]))


@Kernel
def _pack(bits: Indices, sign: int, width: int, out_keys: Indices) -> None:
    """Keys that put the most positive-looking score first, with the row in the last bits."""
    for row in range(len(bits)):
        size = bits[row] & 0x7FFF_FFFF_FFFF_FFFF
        level = size if (bits[row] < 0) == (sign > 0) else -size
        out_keys[row] = level >> width << width | row


@Kernel
def _scan(
    keys: Indices,
    width: int,
    scores: Floats,
    positive: Flags,
    reference: Indices,
    out_placements: Indices,
) -> tuple[int, int, int, int, int, int]:
    """All are -1 if two scores differ only in the bits that their keys lack."""
    mask, start, positives = (1 << width) - 1, 0, 0
    total = squares = changes = all_total = all_squares = all_changes = 0
    while start < len(keys):
        first, stop = keys[start] & mask, start + 1
        tied = int(positive[first])
        while stop < len(keys) and keys[stop] | mask == keys[start] | mask:
            if scores[keys[stop] & mask] != scores[first]:
                return -1, -1, -1, -1, -1, -1
            tied += int(positive[keys[stop] & mask])
            stop += 1
        of_negative = 2 * positives + tied
        of_positive = start + stop - of_negative
        for place in range(start, stop):
            # Labels come in no order, so multiplying by them is quicker than branching on them.
            row = keys[place] & mask
            label = int(positive[row])
            placement = of_negative + label * (of_positive - of_negative)
            square, change = placement * placement, (placement - reference[row]) ** 2
            out_placements[row] = placement
            total, all_total = total + label * placement, all_total + placement
            squares, all_squares = squares + label * square, all_squares + square
            changes, all_changes = changes + label * change, all_changes + change
        start, positives = stop, positives + tied
    return total, squares, changes, all_total - total, all_squares - squares, all_changes - changes
