"""A bounded, mergeable stand-in for any number of rows."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import cycle
from typing import TypeAlias

import numpy as np

from youden.stats.arrays import Floats, Numbers, changes
from youden.stats.core.tally import ClassCounts, Tally, tally_bins
from youden.stats.discrimination.binormal import Normal, moments
from youden.stats.summary.binning import (
    MOST_SHIFT,
    UPPER_BRANCH_FROM,
    Keys,
    coarsened,
    exact_keys,
    extent,
)
from youden.stats.summary.varints import packed_size

MOST_BINS = 8192
MOST_PACKED_BYTES = 42_000
"""Of keys and counts, so that a summary without weights is under 64,000 characters."""

Sums: TypeAlias = tuple[Fraction, Fraction, Fraction]
"""A class's mass, and its sums of scores and of their squares. Exact, so they add in any order."""


@dataclass(frozen=True, slots=True)
class Branch:
    keys: Keys
    columns: list[Numbers]
    """Positive and negative counts; with weights, then each class's mass and each squared mass."""

    def coarsened(self, shift: int) -> "Branch":
        if not shift or not len(self.keys):
            return self
        keys = coarsened(self.keys, shift)
        starts = np.flatnonzero(changes(keys))
        return Branch(keys[starts], [np.add.reduceat(column, starts) for column in self.columns])

    def gaps(self) -> Numbers:
        """Keys as the format stores them: differences from the last, wrapping at 64 bits."""
        return np.diff(self.keys, prepend=0).view(np.uint64)


@dataclass(frozen=True, slots=True)
class Summary:
    shift: int
    branches: tuple[Branch, Branch]
    sums: tuple[Sums, Sums] | None
    """None if the scores' squares overflowed."""

    @property
    def weighted(self) -> bool:
        return len(self.branches[0].columns) > 2

    def tally(self, sign: int) -> Tally:
        extents = [extent(branch.keys, i, self.shift) for i, branch in enumerate(self.branches)]
        low, high = (np.concatenate(edges) for edges in zip(*extents, strict=True))
        pairs = zip(*(branch.columns for branch in self.branches), strict=True)
        columns = [np.concatenate(pair) for pair in pairs]
        positive, negative = (
            ClassCounts(columns[i + 2], columns[i + 4], columns[i])
            if self.weighted
            else ClassCounts.of_counts(columns[i])
            for i in (0, 1)
        )
        return tally_bins(low, high, positive, negative, sign)

    def moments(self) -> tuple[Normal, Normal]:
        def normal(mass: Fraction, first: Fraction, second: Fraction) -> Normal:
            try:
                return Normal(float(first / mass), math.sqrt(second / mass - (first / mass) ** 2))
            except (ArithmeticError, ValueError):  # an empty class, or sums that no scores have
                return Normal(math.nan, math.nan)

        positive, negative = self.sums or ((Fraction(),) * 3,) * 2
        return normal(*positive), normal(*negative)


def summarise(tally: Tally) -> Summary:
    """From a tally of rows whose direction is `lower`, so that its scores increase."""
    scores, sides = tally.scores(slice(None)), (tally.positive, tally.negative)
    columns = [side.count for side in sides]
    if tally.positive.weighted:
        columns += [side.mass for side in sides] + [side.squared for side in sides]
    split = int(np.searchsorted(scores, UPPER_BRANCH_FROM))
    lower, upper = (
        Branch(exact_keys(scores[part], index), [c[part] for c in columns if c is not None])
        for index, part in enumerate((slice(split), slice(split, None)))
    )
    positive, negative = (_sums(side, scores) for side in sides)
    return Summary(*_fitted(0, (lower, upper)), positive and negative and (positive, negative))


def merge(summaries: Iterable[Summary]) -> Summary:
    """The summary of all their rows, holding only a few of them in memory at a time."""
    pending: list[Summary] = []
    for summary in summaries:
        pending.append(summary)
        if len(pending) == 64:
            pending = [_merged(pending)]
    return pending[0] if len(pending) == 1 else _merged(pending)


def _merged(summaries: list[Summary]) -> Summary:
    shift = max(summary.shift for summary in summaries)
    weighted = any(summary.weighted for summary in summaries)

    def branch(index: int) -> Branch:
        keys = [coarsened(s.branches[index].keys, shift - s.shift) for s in summaries]
        distinct, slots_of = _union(keys)
        kinds = [np.int64] * 2 + [np.float64] * (4 * weighted)
        columns: list[Numbers] = [np.zeros(len(distinct), kind) for kind in kinds]
        for summary, own_keys in zip(summaries, keys, strict=True):
            # A row without a weight weighs 1, so its counts stand for its masses too.
            slots = slots_of(own_keys)
            for total, values in zip(columns, cycle(summary.branches[index].columns)):
                np.add.at(total, slots, values)
        if max(column.sum(dtype=float) for column in columns[:2]) > 2**53:
            raise OverflowError("too many rows to count exactly")
        occupied = np.flatnonzero(columns[0] + columns[1])
        return Branch(distinct[occupied], [column[occupied] for column in columns])

    sums: tuple[Sums, Sums] | None = None
    known = [summary.sums for summary in summaries if summary.sums]
    if len(known) == len(summaries):
        positive, negative = (
            [sum((pair[side][power] for pair in known), Fraction()) for power in range(3)]
            for side in (0, 1)
        )
        sums = (positive[0], positive[1], positive[2]), (negative[0], negative[1], negative[2])
    return Summary(*_fitted(shift, (branch(0), branch(1))), sums)


def _union(keys: list[Keys]) -> tuple[Keys, Callable[[Keys], Numbers]]:
    """Increasing keys that include all of these, and a way to find a key's place among them."""
    ends = [int(part[end]) for part in keys if len(part) for end in (0, -1)]
    if ends and max(ends) - (first := min(ends)) < 2 * sum(map(len, keys)):
        return np.arange(first, max(ends) + 1), lambda own: own - first
    distinct = np.sort(np.concatenate(keys))
    distinct = distinct[changes(distinct)]
    return distinct, distinct.searchsorted


def _fitted(shift: int, branches: tuple[Branch, Branch]) -> tuple[int, tuple[Branch, Branch]]:
    """The least shift that fits. More rows never fit where fewer did not, so order is moot."""
    while True:
        extra = _shift_for_count([branch.keys for branch in branches])
        if not extra:
            packed = (packed_size(v) for b in branches for v in (b.gaps(), *b.columns[:2]))
            if shift >= MOST_SHIFT or sum(packed) <= MOST_PACKED_BYTES:
                return shift, branches
        extra = min(max(extra, 1), MOST_SHIFT - shift)
        shift, branches = (
            shift + extra,
            (branches[0].coarsened(extra), branches[1].coarsened(extra)),
        )


def _shift_for_count(keys: list[Keys]) -> int:
    """A shift that is surely needed to leave few enough bins, judged on a sample of the keys."""
    if sum(map(len, keys)) <= MOST_BINS:
        return 0
    samples = [branch[:: max(len(branch) // (4 * MOST_BINS), 1)] for branch in keys]
    low, high = 1, MOST_SHIFT
    while low < high:
        middle = (low + high) // 2
        bins = sum(np.count_nonzero(changes(coarsened(sample, middle))) for sample in samples)
        low, high = (low, middle) if bins <= MOST_BINS else (middle + 1, high)
    return low


def _sums(side: ClassCounts, scores: Floats) -> Sums | None:
    if not side.total:
        return Fraction(), Fraction(), Fraction()
    normal = moments(side, scores)
    if not math.isfinite(normal.mean + normal.sd):
        return None
    mass, mean, sd = Fraction(side.total), Fraction(normal.mean), Fraction(normal.sd)
    return mass, mass * mean, mass * (sd * sd + mean * mean)
