"""The sums behind a paired AUC straight from the rows, for thousands of short scores.

A tally for each would take three times as long, mostly in setting up.
"""

from typing import NamedTuple

import numpy as np

from youden.stats.arrays import Flags, Indices, Numbers
from youden.stats.kernels.compiler import Kernel
from youden.stats.kernels.gaps import entries_among

MOST_ROWS = 100_000
"""Past this a tally's set-up no longer counts. The sums stay far inside 64 bits."""


class PlacementSums(NamedTuple):
    """Over one class, of each row's *placement*: twice the other class's rows that outscore it,
    plus those that tie with it."""

    total: int
    squares: int
    squared_changes: int
    """From the reference's placements."""


class Placer:
    """For any score of rows with these labels, of both classes. The first is the reference."""

    def __init__(self, positive: Flags, scores: Numbers, sign: int) -> None:
        self.classes = np.flatnonzero(positive), np.flatnonzero(~positive)
        self.rarer = min(self.classes, key=len)
        self.reference = np.zeros(len(positive), np.intp)
        self.reference, *self.reference_sums = self._place(scores, sign)

    def sums(self, scores: Numbers, sign: int) -> tuple[PlacementSums, PlacementSums]:
        """The positives', and the negatives'."""
        return self._place(scores, sign)[1:]

    def _place(self, scores: Numbers, sign: int) -> tuple[Indices, PlacementSums, PlacementSums]:
        scores = np.ascontiguousarray(scores if sign == 1 else -scores, float)
        marks = scores.take(self.rarer)
        marks.sort()
        entry, placements = entries_among(scores, marks), np.empty(len(scores), np.intp)
        found = np.empty(6, np.int64)
        _scan(entry, 2 * len(marks) + 1, *self.classes, self.reference, placements, found)
        sums = found.tolist()
        return placements, PlacementSums(*sums[:3]), PlacementSums(*sums[3:])


@Kernel
def _scan(
    entry: Indices,
    entries: int,
    positives: Indices,
    negatives: Indices,
    reference: Indices,
    out_placements: Indices,
    out_sums: Indices,
) -> None:
    """Both classes' sums. Placements too are listed class by class."""
    first = 0
    for side, (own, others) in enumerate(((positives, negatives), (negatives, positives))):
        placed, before = np.zeros(entries, np.int32), 0
        for row in others:
            placed[np.uintp(entry[np.uintp(row)])] += 1
        for column in range(entries):
            tied = int(placed[column])
            placed[column], before = 2 * before + tied, before + tied
        placements, earlier = out_placements[first:], reference[first:]
        total = squares = changes = 0
        for place in range(len(own)):
            placements[place] = placement = int(placed[np.uintp(entry[np.uintp(own[place])])])
            total, squares = total + placement, squares + placement * placement
            changes += (placement - earlier[place]) ** 2
        out_sums[3 * side], out_sums[3 * side + 1], out_sums[3 * side + 2] = total, squares, changes
        first = len(own)
