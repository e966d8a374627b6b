"""A confusion matrix with its sampling design, and the proportions that it holds."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from youden.stats.arrays import Floats, Numbers, ratio
from youden.stats.confusion.exact import ClopperPearson
from youden.stats.core.tally import Tally
from youden.stats.inference.intervals import Wilson, effective_size
from youden.stats.inference.measured import Measured
from youden.stats.inference.variance import Influence, kish, spread, unbiased

TP, FP, FN, TN = range(4)
Cells: TypeAlias = tuple[int, ...]
ProportionMethod: TypeAlias = Literal["wilson", "exact"]
FEW_EVENTS = 3.5
"""Up to here a count is too skewed for the score test alone (Brown, Cai and DasGupta 2001)."""


@dataclass(slots=True)
class Proportion:
    value: float
    size: float = math.inf
    """The effective number of trials; infinite for a number that is known."""
    df: float = math.inf
    variance: float = 0.0
    by_cluster: Floats | None = None
    """Each cluster's influence on the value."""

    def interval(self, method: ProportionMethod = "wilson") -> Wilson | ClopperPearson:
        is_exact = method == "exact" and self.size < math.inf
        return (ClopperPearson if is_exact else Wilson)(self.value, self.size, self.df)

    def steady_limits(self, method: ProportionMethod, z: float) -> tuple[float, float]:
        """Limits for building other intervals on, without the dips in Wilson's coverage."""
        lower, upper = self.interval(method).limits(z)
        if method == "wilson" and min(self.value, 1 - self.value) * self.size < FEW_EVENTS:
            lower = Wilson(steadied(self.value, self.size, -1), self.size, self.df).limits(z)[0]
            upper = Wilson(steadied(self.value, self.size, 1), self.size, self.df).limits(z)[1]
        return lower, upper

    def correlation(self, other: "Proportion") -> float:
        """Only clusters can tie together proportions of different rows."""
        if self.by_cluster is None or other.by_cluster is None:
            return 0.0
        scale = float(np.linalg.norm(self.by_cluster) * np.linalg.norm(other.by_cluster))
        if not scale:
            return 0.0
        # Shrunk as far as each size was made cautious, since that added variance is not shared.
        shrink = math.prod(
            min(1.0, ratio(p.variance * p.size, p.value * (1 - p.value))) for p in (self, other)
        )
        return float(self.by_cluster @ other.by_cluster) / scale * math.sqrt(shrink)


@dataclass(slots=True)
class ConfusionTable:
    """Cells in the order TP, FP, FN, TN."""

    mass: list[float]
    squared: list[float] | None
    by_cluster: Floats | None = None
    is_plain: bool = True
    """Whether cells count independent, unweighted rows."""

    @classmethod
    def at(cls, tally: Tally, point: int, start: int = 0) -> "ConfusionTable":
        """The matrix when the entries from `start` up to `point` are predicted positive."""

        def cells(*sides: Numbers) -> list[float]:
            inside = [float(np.add.reduce(side[start:point])) for side in sides]
            after = [float(np.add.reduce(side[point:])) for side in sides]
            before = [float(np.add.reduce(side[:start])) if start else 0.0 for side in sides]
            return [*inside, before[0] + after[0], before[1] + after[1]]

        positive, negative = tally.positive, tally.negative
        mass = cells(positive.mass, negative.mass)
        if tally.is_plain:
            return cls(mass, mass)
        table = cls(mass, None, is_plain=False)
        if positive.squared is not None and negative.squared is not None:
            table.squared = cells(positive.squared, negative.squared)
        if (rows := tally.rows) and rows.cluster is not None and len(rows.cluster):
            is_outside = (rows.entry >= point) | (rows.entry < start)
            cell = 4 * rows.cluster + 2 * is_outside + ~rows.sample.positive
            totals = np.bincount(cell, rows.sample.mass(), 4 * (int(rows.cluster.max()) + 1))
            table.by_cluster = totals.reshape(-1, 4).T.astype(float, order="C")
        return table

    def proportion(self, hits: Cells, misses: Cells) -> Proportion:
        hit, miss = _sum(self.mass, hits), _sum(self.mass, misses)
        total = hit + miss
        if not total:
            return Proportion(math.nan, math.nan, variance=math.nan)
        value = hit / total
        if self.squared is None:
            return Proportion(value)
        if self.is_plain:
            return Proportion(value, total, variance=value * (1 - value) / total)

        hit_squared, miss_squared = _sum(self.squared, hits), _sum(self.squared, misses)
        variance = (hit_squared * (1 - value) ** 2 + miss_squared * value**2) / total / total
        cautious = total * ratio(total, hit_squared + miss_squared)
        events = 0.0
        if hit_squared and miss_squared:
            events = 1 / (hit_squared / hit / hit + miss_squared / miss / miss)
        df, influence = math.inf, None
        if self.by_cluster is not None:
            # The variance of a ratio of cluster totals (Rao and Scott 1992, Biometrics 48:577).
            totals = self.by_cluster[list(hits + misses)].sum(0)
            influence = (self.by_cluster[list(hits)].sum(0) - value * totals) / total
            clusters, independent = int(np.count_nonzero(totals)), variance
            variance = float(influence @ influence) * unbiased(clusters)
            cautious = kish(totals)
            events /= max(1.0, ratio(variance, independent))
            df = max(cautious - 1, 1)
        size = effective_size(value, variance, cautious, events / 4)
        return Proportion(value, size, df, variance, influence)


def steadied(rate: float, size: float, side: int) -> float:
    """Move a count of one to three part of the way toward none, when the limit lies that way."""
    count = size * (rate if side < 0 else 1 - rate)
    if not 0 < count < FEW_EVENTS:
        return rate
    return rate + side * min(count / 2, (FEW_EVENTS - count) / 5) / size


def _sum(cells: list[float], chosen: Cells) -> float:
    return sum([cells[cell] for cell in chosen])


def measure_rate(tally: Tally, point: int, *, of_positives: bool) -> Measured:
    """Sensitivity or specificity at a point, for comparisons. Needs that class."""
    rate = ConfusionTable.at(tally, point).proportion(
        *(((TP,), (FN,)) if of_positives else ((TN,), (FP,)))
    )
    is_right = (np.arange(len(tally)) < point) == of_positives
    side = tally.positive if of_positives else tally.negative
    own = (is_right - rate.value) / side.total
    other = np.zeros(len(tally))
    influence = Influence(own, other) if of_positives else Influence(other, own)

    def statistic(positive: Floats, negative: Floats) -> Floats:
        mass = positive if of_positives else negative
        return np.asarray(mass @ is_right / mass.sum(-1))

    variation = spread(tally, influence)
    interval = rate.interval()
    return Measured(tally, rate.value, influence, variation, interval, statistic, 1 / side.size)
