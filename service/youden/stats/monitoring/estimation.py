"""What unlabelled scores would achieve if each still means what it did in a labelled baseline.

Each row counts as positive by the share of positives among the baseline's rows of like score
(Kivimaki et al. 2025, arXiv:2505.05295). Binning keeps that linear in the baseline's labels, so
their error has an influence function like any other.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from youden.caching import cached_property
from youden.stats.arrays import Flags, Floats, Indices, changes
from youden.stats.core.tally import Tally, in_precision
from youden.stats.inference.intervals import Interval, Widened, Wilson
from youden.stats.inference.variance import Influence, spread
from youden.stats.summary.binning import Precision

MOST_CELLS = 512
FEWEST_ROWS = 10
"""In a cell. Cells halve towards each end, down to this, since a shift moves rows there."""

Slopes: TypeAlias = tuple[float, Floats, Floats]
"""A value, and its derivatives by each cell's share of positives and of negatives."""
Formula: TypeAlias = Callable[["Expectation", Floats, Floats], Slopes]


@dataclass(frozen=True)
class Calibrated:
    """A labelled baseline, in cells of increasing score."""

    cells: Tally
    precision: Precision

    @classmethod
    def of(cls, tally: Tally, precision: Precision) -> "Calibrated":
        """From a tally with the direction `lower`."""
        mass = np.add(tally.positive.mass, tally.negative.mass, dtype=float)
        rows = tally.positive.size + tally.negative.size
        # With root n cells, the bias from their width falls faster than the standard error does.
        count = max(min(round(math.sqrt(rows)), MOST_CELLS, int(rows / FEWEST_ROWS)), 2)
        halvings = int(math.log2(max(rows / count / FEWEST_ROWS, 1)))
        ends = 0.5 ** np.arange(1, halvings + 1) / count
        shares = np.concatenate((np.arange(count) / count, ends, 1 - ends))
        middles = (mass.cumsum() - mass / 2) / mass.sum()
        starts = np.unique(middles.searchsorted(shares))
        return cls(tally.merged(starts[starts < len(tally)]), precision)

    @cached_property
    def mass(self) -> Floats:
        return np.add(self.cells.positive.mass, self.cells.negative.mass, dtype=float)

    @cached_property
    def rates(self) -> Floats:
        return np.asarray(self.cells.positive.mass / self.mass)

    @cached_property
    def one_row(self) -> Floats:
        """How far one row moves each cell's rate."""
        positive, negative = self.cells.positive.squared, self.cells.negative.squared
        if positive is None or negative is None:
            return np.full(len(self.mass), math.nan)
        return np.asarray(np.add(positive, negative, dtype=float) / self.mass / self.mass)

    @cached_property
    def cuts(self) -> Floats:
        """The least score, those halfway between cells, and what lies just past the greatest."""
        assert self.cells.peaks is not None
        low = in_precision(self.cells.peaks, self.precision).astype(float)
        high = in_precision(self.cells.scores(slice(None)), self.precision).astype(float)
        between = np.maximum(low[1:] / 2 + high[:-1] / 2, np.nextafter(high[:-1], math.inf))
        return np.concatenate((low[:1], between, [math.nextafter(high[-1], math.inf)]))


class Expectation:
    """Unlabelled rows in a baseline's cells, each cell split where the threshold falls."""

    def __init__(self, baseline: Calibrated, tally: Tally, sign: int, threshold: float | None):
        """`tally` has the direction `lower`, and every row as a negative."""
        scores = tally.centres()
        places = baseline.cuts.searchsorted(in_precision(scores, baseline.precision), "right") - 1
        is_flagged = np.zeros(len(tally), bool)
        if threshold is not None:
            is_flagged = sign * scores >= sign * in_precision(np.array(threshold), tally.precision)
        starts = np.flatnonzero(changes(places) | changes(is_flagged))
        self.baseline, self.sign, self.tally = baseline, sign, tally.merged(starts)
        self.is_flagged: Flags = is_flagged[starts]
        self.cell: Indices = places[starts].clip(0, len(baseline.mass) - 1)
        self.is_outside: Flags = self.cell != places[starts]
        self.shares: Floats = self.tally.negative.mass / self.tally.negative.total
        self.rates: Floats = baseline.rates[self.cell]
        # Past the baseline's scores, the rate lies between its last one and certainty.
        is_high_risk = (places[starts] > 0) == (sign == 1)
        self.extremes = [
            np.where(self.is_outside & (is_high_risk == certainty), float(certainty), self.rates)
            for certainty in (False, True)
        ]

    @property
    def share_outside(self) -> float:
        """Of the mass, at scores past all of the baseline's."""
        return float(self.shares[self.is_outside].sum())

    def auc(self, positive: Floats, negative: Floats) -> Slopes:
        step = self.sign
        beaten = (negative[::step].cumsum() - negative[::step] / 2)[::step] / negative.sum()
        beating = 1 - (positive[::step].cumsum() - positive[::step] / 2)[::step] / positive.sum()
        value = float(positive @ beaten / positive.sum())
        return value, (beaten - value) / positive.sum(), (beating - value) / negative.sum()

    def prevalence(self, positive: Floats, negative: Floats) -> Slopes:
        return self._share(positive, negative, (1, 1, 0, 0), (1, 1, 1, 1))

    def sensitivity(self, positive: Floats, negative: Floats) -> Slopes:
        return self._share(positive, negative, (1, 0, 0, 0), (1, 1, 0, 0))

    def specificity(self, positive: Floats, negative: Floats) -> Slopes:
        return self._share(positive, negative, (0, 0, 0, 1), (0, 0, 1, 1))

    def ppv(self, positive: Floats, negative: Floats) -> Slopes:
        return self._share(positive, negative, (1, 0, 0, 0), (1, 0, 1, 0))

    def _share(
        self, positive: Floats, negative: Floats, part: tuple[int, ...], whole: tuple[int, ...]
    ) -> Slopes:
        """`part` and `whole` mark which of TP, FN, FP and TN they add up."""
        top, bottom = (
            np.where(self.is_flagged, *np.reshape(cells, (2, 2)).T[:, :, None])
            for cells in (part, whole)
        )
        masses = np.array([positive, negative])
        total = (bottom * masses).sum()
        value = float((top * masses).sum() / total)
        slopes = (top - value * bottom) / total
        return value, slopes[0], slopes[1]

    def estimate(self, formula: Formula) -> tuple[Interval, float] | None:
        """Its interval and standard error; None where it would be 0 / 0."""
        with np.errstate(all="ignore"):
            (value, by_positive, by_negative), *extremes = (
                formula(self, self.shares * rates, self.shares * (1 - rates))
                for rates in (self.rates, *self.extremes)
            )
        if not np.isfinite([by_positive, by_negative]).all():
            return None
        value = min(max(value, 0.0), 1.0)
        variance, df, unseen = self._variance(by_positive, by_negative)
        size = max(value * (1 - value), math.sqrt(unseen)) / (variance + unseen or math.nan)
        if variance == unseen == 0:  # every row, or none, is flagged
            size = self.tally.negative.size
        others = [value, *(found[0] for found in extremes if math.isfinite(found[0]))]
        below, above = value - min(others), max(others) - value
        return Widened(Wilson(value, size, df), below, above, (0.0, 1.0)), math.sqrt(variance)

    def _variance(self, by_positive: Floats, by_negative: Floats) -> tuple[float, float, float]:
        """The variance and its degrees of freedom; and what one more surprising label would add.

        It has three parts: the baseline's labels, which rows came, and their own labels.
        """
        baseline, rows, by_label = self.baseline, self.tally.negative, by_positive - by_negative
        by_rate = np.bincount(self.cell, self.shares * by_label, len(baseline.mass))
        lever = by_rate / baseline.mass
        influence = Influence(lever * (1 - baseline.rates), -lever * baseline.rates, pooled=True)
        learnt = spread(baseline.cells, influence)
        by_row = (by_negative + self.rates * by_label) / rows.total
        drawn = spread(self.tally, Influence(np.zeros(len(by_row)), by_row))
        if rows.squared is None:
            return math.nan, math.nan, math.nan
        squares = rows.squared * (by_label / rows.total) ** 2
        labels = float(squares @ (self.rates * (1 - self.rates))) * learnt.design_effect
        variance = learnt.variance + drawn.variance + labels
        doubt = learnt.variance**2 / learnt.df + drawn.variance**2 / drawn.df
        df = variance**2 / doubt if doubt > 0 else math.inf
        return variance, df, float(np.square(by_rate * baseline.one_row).max()) / 4
