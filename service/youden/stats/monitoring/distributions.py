"""How far one distribution of scores lies from another."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import cython_special as special

from youden.caching import cached_property
from youden.stats.arrays import LARGEST, Floats, Indices
from youden.stats.core.counting import tally_rows
from youden.stats.core.sample import Sample
from youden.stats.core.tally import Tally, in_precision
from youden.stats.inference.intervals import from_student
from youden.stats.inference.variance import Influence, spread
from youden.stats.summary.binning import Precision

DECILES = np.arange(1, 10) / 10
EMPTY_BIN_ROWS = 0.5
"""Stands for none, whose logarithm is infinite."""
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Distribution:
    """Of increasing scores. Its tally has the direction `lower`, and every row as a negative."""

    tally: Tally
    precision: Precision
    """What scores are rounded to, so that float32's 0.7 is the other side's 0.7."""

    @property
    def size(self) -> float:
        return self.tally.negative.size

    @cached_property
    def edges(self) -> tuple[Floats, Floats]:
        """The least and the greatest score of each entry."""
        high = in_precision(self.tally.scores(slice(None)), self.precision)
        if self.tally.peaks is None:
            return high, high
        return in_precision(self.tally.peaks, self.precision), high

    @cached_property
    def passed(self) -> Floats:
        """The share of the mass that lies before each entry, and then 1."""
        mass = self.tally.negative.cumulative()
        return np.asarray(mass / mass[-1])

    def share_up_to(self, scores: Floats) -> Floats:
        """The distribution function. Inside a bin, it rises evenly."""
        low, high = self.edges
        whole = high.searchsorted(scores, "right")
        entry = np.minimum(whole, len(high) - 1)
        reach, width = scores / 2 - low[entry] / 2, high[entry] / 2 - low[entry] / 2
        is_inside = (whole < len(high)) & (reach > 0)
        part = np.divide(reach, width, out=np.zeros(len(scores)), where=is_inside)
        return np.asarray(self.passed[whole] + part * (self.passed[entry + 1] - self.passed[entry]))

    def entries_at(self, shares: Floats) -> Indices:
        """The distinct entries at which the distribution function first reaches these shares."""
        return np.unique(self.passed[1:].searchsorted(shares - _ROUNDING))

    @cached_property
    def deciles(self) -> Floats:
        """The upper ends of all but the last of up to ten bins. Tied scores stay together."""
        low, high = self.edges
        entries = self.entries_at(DECILES)
        if len(high) == 1:  # one score: the bins below it and above it are all that can change
            return np.array([math.nextafter(low[0], -LARGEST), high[0]])
        return np.asarray(high[np.unique(np.minimum(entries, len(high) - 2))])

    def shares(self, cuts: Floats) -> Floats:
        """Of the mass, in each of the bins that these cuts make."""
        return np.diff(np.concatenate(([0.0], self.share_up_to(cuts), [1.0])))

    @cached_property
    def sampling(self) -> tuple[float, float]:
        """How many independent rows would be as precise, and that number's degrees of freedom.

        It is the least of the rows' effective number and the one that the design leaves where the
        distribution function is least sure.
        """
        tally = self.tally
        if not tally.has_variance:
            return math.nan, math.nan
        if tally.is_plain or len(tally) == 1:
            return self.size, math.inf
        starts = np.union1d(0, np.minimum(self.entries_at(DECILES) + 1, len(tally) - 1))
        coarse, spreads = tally.merged(starts), []
        for cut, share in enumerate(self.passed[starts[1:]].tolist(), 1):
            own = ((np.arange(len(starts)) < cut) - share) / tally.negative.total
            spreads.append(spread(coarse, Influence(np.zeros(len(starts)), own)))
        widest = max(spreads, key=lambda found: found.variance)
        if math.isnan(widest.variance):
            return math.nan, math.nan
        shares = self.passed[starts[1:]]
        binomial = float((shares * (1 - shares)).max())
        size = min(self.size, binomial / widest.variance) if widest.variance else self.size
        return size, widest.df


def narrowest(precisions: Iterable[Precision]) -> Precision:
    """The one in which scores of all these precisions can be compared."""
    return min(precisions, key=lambda kind: np.dtype(kind).itemsize)


def pooled(tallies: Sequence[Tally]) -> Tally:
    """The masses of several distributions' tallies as one, each bin at its middle."""
    scores = np.concatenate([tally.centres() for tally in tallies])
    mass = np.concatenate([tally.negative.mass for tally in tallies], dtype=float)
    return tally_rows(Sample(np.zeros(len(scores), bool), scores, mass / mass.max()), -1)


def psi(shares: Floats, size: float, expected: Floats, expected_size: float) -> float:
    """The population stability index, which is Jeffreys's (1946) divergence between two binnings.

    The sizes are the effective numbers of rows behind each side's shares.
    """
    is_used = (shares > 0) | (expected > 0)
    own, other = (
        np.where(side > 0, side, EMPTY_BIN_ROWS / rows)[is_used]
        for side, rows in ((shares, size), (expected, expected_size))
    )
    return float((own - other) @ (np.log(own) - np.log(other)))


def ks_distance(this: Distribution, baseline: Distribution) -> float:
    """The largest gap between two distribution functions; with bins, the least that it can be."""
    (low, high), (baseline_low, baseline_high) = this.edges, baseline.edges
    ahead = this.passed[1:] - baseline.passed[baseline_low.searchsorted(high, "right")]
    behind = baseline.passed[baseline_high.searchsorted(low, "left")] - this.passed[:-1]
    return max(float(ahead.max()), float(behind.max()), 0.0)


def ks_p_value(distance: float, this: Distribution, baseline: Distribution) -> float:
    """By Smirnov's (1939) limit at the effective sizes. Ties make it cautious."""
    sides = this.sampling, baseline.sampling
    variance = sum(1 / size for size, _ in sides)
    if math.isnan(variance):
        return math.nan
    doubt = sum((1 / size / variance) ** 2 / df for size, df in sides)
    # Twice the statistic is the deviate at the median. Few clusters shrink it as they do a t.
    deviate = from_student(2 * distance / math.sqrt(variance), 1 / doubt if doubt else math.inf)
    return special.kolmogorov(deviate / 2)
