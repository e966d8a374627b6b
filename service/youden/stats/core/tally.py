"""The tally: each class's mass at each distinct score or bin. Every statistic reads it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from youden.stats.arrays import LARGEST, Flags, Floats, Indices, Numbers, dot, ratio
from youden.stats.core.sample import Sample
from youden.stats.kernels.runs import running_sums


def _sum(values: Numbers) -> float:
    """Counting ones is quicker than adding them."""
    return np.count_nonzero(values) if values.itemsize == 1 else np.add.reduce(values)  # type: ignore[return-value]


class ClassCounts:
    """One class. Without weights, `mass`, `squared` and `count` are one array.

    Counts take one byte only in a tally whose every entry is one row.
    """

    __slots__ = (
        "_squared", "count", "has_squares", "is_lone", "mass", "rows", "size", "total", "weighted",
    )  # fmt: skip

    def __init__(
        self,
        mass: Numbers,
        squared: Numbers | None,
        count: Numbers | None,
        total: float | None = None,
    ) -> None:
        self.mass, self._squared, self.count = mass, squared, count
        self.is_lone = count is not None and count.itemsize == 1
        """Whether each entry is one row. Its squared weight then need not be given."""
        self.weighted = count is not mass
        self.total = self.size = float(_sum(mass) if total is None else total)
        """The size is the effective number of rows (Kish 1965)."""
        self.has_squares = self.is_lone or squared is not None
        self.rows: int | None = int(self.total)
        if self.weighted:
            self.rows = None if count is None else int(_sum(count))
            if self.has_squares and self.total:
                squares = dot(mass, mass) if squared is None else float(squared.sum())
                self.size = self.total * ratio(self.total, squares)

    @property
    def squared(self) -> Numbers | None:
        """Sums of squared weights; None when unknown, which rules out intervals."""
        if self._squared is None and self.is_lone:
            self._squared = self.mass * self.mass
        return self._squared

    @classmethod
    def of_counts(cls, count: Numbers, total: int | None = None) -> "ClassCounts":
        return cls(count, count, count, total)

    def map(self, change: Callable[[Numbers], Numbers]) -> "ClassCounts":
        """Select, reorder or add up entries, in the same way in each array."""
        if not self.weighted:
            return ClassCounts.of_counts(change(self.mass))
        squared, count = (None if x is None else change(x) for x in (self.squared, self.count))
        return ClassCounts(change(self.mass), squared, count)

    def merged(self, starts: Indices) -> "ClassCounts":
        """Add up the entries from each start to the next."""
        return self.map(lambda values: np.add.reduceat(values, starts))

    def cumulative(self) -> Numbers:
        """The mass predicted positive at each point of the curve, starting with none."""
        return running_sums(self.mass)


@dataclass(slots=True)
class RowIndex:
    """The way back from entries to rows, kept only for clusters and pairing."""

    sample: Sample
    entry: Indices
    cluster: Indices | None
    """Codes from 0, few of them unused."""


@dataclass(slots=True)
class Tally:
    """Entries run from the most positive-looking score to the least.

    Point k of the curve predicts the first k entries positive.
    """

    positive: ClassCounts
    negative: ClassCounts
    sign: int
    """1 when higher scores look positive, -1 when lower ones do."""
    scores: Callable[[Indices | slice], Floats]
    """Reads the entries' scores; for a bin, the least positive-looking score that it can hold."""
    peaks: Floats | None = None
    """For bins, the most positive-looking score that each can hold."""
    rows: RowIndex | None = None
    precision: type[np.floating[Any]] = np.float64
    """The type that the scores came in, to which a threshold is rounded."""

    def __len__(self) -> int:
        return len(self.positive.mass)

    @property
    def is_empty(self) -> bool:
        return not self.positive.total + self.negative.total

    @property
    def has_both_classes(self) -> bool:
        return self.positive.total > 0 and self.negative.total > 0

    @property
    def has_variance(self) -> bool:
        return self.positive.has_squares and self.negative.has_squares

    @property
    def prevalence(self) -> float:
        return ratio(self.positive.total, self.positive.total + self.negative.total)

    def reversed(self) -> "Tally":
        """The same bins in the other direction."""
        assert self.peaks is not None
        positive, negative = (s.map(lambda x: x[::-1]) for s in (self.positive, self.negative))
        peaks = self.scores(slice(None))[::-1]
        scores = self.peaks[::-1].__getitem__
        return Tally(positive, negative, -self.sign, scores, peaks, precision=self.precision)

    def merged(self, starts: Indices) -> "Tally":
        """One entry for each run of entries from a start to the next."""
        ends = np.append(starts[1:], len(self))
        rows = self.rows
        if rows is not None:
            new_entry = np.arange(len(starts)).repeat(ends - starts)
            rows = RowIndex(rows.sample, new_entry[rows.entry], rows.cluster)
        peaks = self.scores(starts) if self.peaks is None else self.peaks[starts]
        sides = self.positive.merged(starts), self.negative.merged(starts)
        return Tally(
            *sides, self.sign, self.scores(ends - 1).__getitem__, peaks, rows, self.precision
        )

    @property
    def is_plain(self) -> bool:
        """Whether masses count unweighted, independent rows."""
        return not (self.positive.weighted or self.negative.weighted or self.is_clustered)

    @property
    def is_clustered(self) -> bool:
        return self.rows is not None and self.rows.cluster is not None

    def unresolved(self) -> Flags:
        """Which entries may hold different scores, whose order is lost."""
        if self.peaks is None:
            return np.zeros(len(self), bool)
        return np.not_equal(self.peaks, self.scores(slice(None)))

    def centres(self) -> Floats:
        """One score for each entry: a bin's middle, or its one edge if it is open-ended."""
        scores = self.scores(slice(None))
        if self.peaks is None:
            return scores
        closed = np.where(np.abs(self.peaks) == LARGEST, scores, self.peaks)
        return np.where(np.abs(scores) == LARGEST, closed, scores / 2 + closed / 2)

    def thresholds(self, points: Indices) -> Floats:
        """A finite threshold that reproduces each point."""
        thresholds = self.scores(np.maximum(points - 1, 0))
        if np.count_nonzero(points) < len(points):
            top = self.scores(slice(1)) if self.peaks is None else self.peaks[:1]
            thresholds[points == 0] = self._just_past(top)
        return thresholds

    def _just_past(self, scores: Floats) -> Floats:
        """The nearest finite thresholds that these scores do not reach."""
        as_doubles = np.nextafter(scores, self.sign * LARGEST)
        if self.precision is np.float64:
            return as_doubles
        with np.errstate(over="ignore"):
            past = np.nextafter(scores.astype(self.precision), self.precision(self.sign * math.inf))
        return np.where(np.isinf(past), as_doubles, past)

    def locate(self, thresholds: Floats) -> tuple[Indices, Floats]:
        """Each threshold's point, and the threshold used: inside a bin, its nearer edge."""
        scores = self.scores(slice(None))
        rounded = in_precision(thresholds, self.precision)
        points = (scores * -self.sign).searchsorted(rounded * -self.sign, "right")
        if self.peaks is None or not len(self):
            return points, thresholds
        entry = np.minimum(points, len(self) - 1)
        inside = (points < len(self)) & (rounded * self.sign <= self.peaks[entry] * self.sign)
        including = scores[entry]
        excluding = self._just_past(self.peaks[entry])
        include = abs(thresholds / 2 - including / 2) <= abs(thresholds / 2 - excluding / 2)
        used = np.where(inside, np.where(include, including, excluding), thresholds)
        return points + (inside & include), used


def in_precision(thresholds: Floats, precision: type[np.floating[Any]]) -> Floats:
    """Rounded as the scores were, so that a float32 score of 0.7 reaches a threshold of 0.7."""
    if precision is np.float64:
        return thresholds
    with np.errstate(over="ignore"):
        rounded = thresholds.astype(precision)
    return np.where(np.isinf(rounded), thresholds, rounded)


def tally_bins(
    low: Floats, high: Floats, positive: ClassCounts, negative: ClassCounts, sign: int
) -> Tally:
    """From increasing bins, each holding scores from `low` to `high` inclusive."""
    occupied = np.flatnonzero((positive.mass > 0) | (negative.mass > 0))[::-sign]
    scores, peaks = (low, high)[::sign]
    positive, negative = (side.map(lambda x: x[occupied]) for side in (positive, negative))
    return Tally(positive, negative, sign, scores[occupied].__getitem__, peaks[occupied])


def tally_confusion(
    positive: ClassCounts, negative: ClassCounts, rows: RowIndex | None = None
) -> Tally:
    """From each class's (predicted positive, predicted negative): point 1 is the matrix."""
    return Tally(positive, negative, 1, np.array([1.0, 0.0]).__getitem__, rows=rows)
