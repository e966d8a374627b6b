"""A bounded, mergeable stand-in for any number of rows."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from youden.stats.arrays import Floats, Numbers, changes
from youden.stats.core.tally import ClassCounts, Tally, tally_bins
from youden.stats.discrimination.binormal import Normal
from youden.stats.summary.binning import Keys, Precision, coarsened, extent, narrowed
from youden.stats.summary.sums import Sums

MOST_WEIGHTS = 16
"""Up to so many distinct weights, counting each one's rows takes less room than two doubles."""
VARIOUS = 0.0
"""The weight of a stratum whose rows have many."""


class Label(IntEnum):
    POSITIVE = 0
    NEGATIVE = 1
    UNKNOWN = 2


class Stratum(NamedTuple):
    """The rows of one label and one weight."""

    label: Label
    weight: float


class Weighed(NamedTuple):
    """The sums of weights, and of their squares, in the shape of the counts."""

    mass: Floats
    squared: Floats


@dataclass(frozen=True, slots=True)
class Summary:
    shift: int
    keys: Keys
    """Of the bins that hold a row: increasing in the lower branch, and then in the upper."""
    split: int
    """How many bins the lower branch has."""
    strata: tuple[Stratum, ...]
    """Those that hold a row, sorted."""
    counts: Numbers
    """Rows in each stratum (first axis) and bin."""
    weighed: Weighed | None
    """Only past `MOST_WEIGHTS` weights, where a stratum is all the rows of a label."""
    is_weighted: bool
    precision: Precision
    sums: tuple[Sums | None, ...]
    """For each `Label`. None where a score was infinite."""

    @property
    def branches(self) -> tuple[Keys, Keys]:
        return self.keys[: self.split], self.keys[self.split :]

    @property
    def nbytes(self) -> int:
        return self.keys.nbytes + self.counts.nbytes + sum(x.nbytes for x in self.weighed or ())

    @property
    def has_labels(self) -> bool:
        return any(stratum.label != Label.UNKNOWN for stratum in self.strata)

    def extents(self) -> tuple[Floats, Floats]:
        """The least and the greatest score that each bin can hold."""
        lower, upper = (extent(keys, i, self.shift) for i, keys in enumerate(self.branches))
        low, high = np.concatenate((lower[0], upper[0])), np.concatenate((lower[1], upper[1]))
        return narrowed(low, high, self.precision) if self.shift else (low, high)

    def side(self, label: Label) -> ClassCounts:
        """The rows of one label in each bin."""
        chosen = [row for row, stratum in enumerate(self.strata) if stratum.label == label]
        count = self.counts[chosen].sum(0, dtype=np.int64)
        if not self.is_weighted:
            return ClassCounts.of_counts(count)
        mass, squared = self.weight_sums()
        return ClassCounts(mass[chosen].sum(0), squared[chosen].sum(0), count)

    def weight_sums(self) -> Weighed:
        if self.weighed is not None:
            return self.weighed
        weights = np.array([stratum.weight for stratum in self.strata])[:, None]
        mass = self.counts * weights
        return Weighed(mass, mass * weights)

    def tally(self, sign: int) -> Tally:
        """Of the labelled rows."""
        sides = self.side(Label.POSITIVE), self.side(Label.NEGATIVE)
        tally = tally_bins(*self.extents(), *sides, sign)
        tally.precision = self.precision
        return tally

    def labelling(self) -> Tally:
        """Counts of rows, those with a label as positives and the others as negatives."""
        is_known = np.array([stratum.label != Label.UNKNOWN for stratum in self.strata], bool)
        counts = (self.counts[rows].sum(0, dtype=np.int64) for rows in (is_known, ~is_known))
        known, unknown = map(ClassCounts.of_counts, counts)
        return tally_bins(*self.extents(), known, unknown, 1)

    def without_labels(self) -> "Summary":
        """Every row as a negative: to be tallied, and not stored, since its strata repeat."""
        strata = tuple(Stratum(Label.NEGATIVE, stratum.weight) for stratum in self.strata)
        return replace(self, strata=strata, sums=(None,) * len(Label))

    def moments(self) -> tuple[Normal, Normal]:
        """Of the positives' and the negatives' scores before they were binned."""
        positive, negative = (sums or Sums() for sums in self.sums[: Label.UNKNOWN])
        return positive.normal(), negative.normal()

    def coarsened(self, bits: int) -> "Summary":
        """The same rows, with `bits` more dropped from each key."""
        keys = coarsened(self.keys, bits)
        is_start = changes(keys)
        is_start[self.split : self.split + 1] = True
        starts = np.flatnonzero(is_start)
        weighed = self.weighed and Weighed(*(np.add.reduceat(x, starts, 1) for x in self.weighed))
        return replace(
            self,
            shift=self.shift + bits,
            keys=keys[starts],
            split=int(starts.searchsorted(self.split)),
            counts=np.add.reduceat(self.counts, starts, 1, np.int64),
            weighed=weighed,
        )

    def chance_of_repeat(self) -> float:
        """About how likely another batch of as many rows is to give the same counts.

        It is the multinomial chance of these counts at their own shares, by Stirling's formula.
        """
        occupied = self.counts[self.counts > 0].astype(float)
        if not len(occupied):
            return 1.0
        spreads = np.log(2 * np.pi * occupied).sum() - np.log(2 * np.pi * occupied.sum())
        return float(np.exp(-spreads / 2))
