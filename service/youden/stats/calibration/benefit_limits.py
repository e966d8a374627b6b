"""The interval of net benefit, at any number of thresholds in one pass.

Net benefit is one proportion less a multiple of another. Each gets Agresti and Coull's (1998, Am
Stat 52:119) limits at its effective size, and these are combined with the proportions' correlation
(Zou and Donner 2008, Stat Med 27:1693).
"""

import math
from dataclasses import dataclass

import numpy as np

from youden.caching import cached_property
from youden.stats.arrays import Floats, Indices
from youden.stats.core.tally import Tally
from youden.stats.inference.intervals import Interval, doubt, to_student
from youden.stats.inference.mixture import Mixture
from youden.stats.inference.variance import Influence, spread, unbiased
from youden.stats.kernels.benefit import benefit_limits
from youden.stats.kernels.crossings import cluster_products

MOST_ANCHORS = 9
"""What estimated weights save takes a pass over the rows for each threshold. It changes slowly, so
it is found at so many and interpolated between them."""
EVENTS_FOR_TRUST = 4
"""Uneven weights make a variance unsure, so so many events count as one, as for any proportion."""
_OWN_CLASS = np.array([[1.0, 0, 1, 0], [0, 1, 0, 1]])
_FLAGGED = np.eye(4)[:2]
"""For the positives and for the negatives, which of the cells TP, FP, FN and TN count."""
_TINY = 1e-300


class BenefitLimits:
    """Arrays have a row for each threshold, and a column for the true and the false positives.

    Each is a share of all rows, or of its own class when the prevalence is given.
    """

    def __init__(
        self, tally: Tally, points: Indices, thresholds: Floats, prevalence: float | None
    ) -> None:
        """Needs a row and its variance, and both classes if a prevalence is given."""
        self.tally, self.points, self.prevalence = tally, points, prevalence
        self.mixture = mixture = Mixture(tally, prevalence)
        self.odds = thresholds / (1 - thresholds)
        """What a false positive costs."""
        self.prices, self.shares, self.sizes = np.empty((3, len(points), 2))
        totals, prices = mixture.totals, mixture.class_shares
        if prevalence is None:
            totals, prices = (totals[0] + totals[1],) * 2, (1.0, 1.0)
        self.prices[:, 0], self.prices[:, 1] = prices[0], self.odds * prices[1]
        self.sizes[:] = self.totals = np.array(totals)
        self.shares[:, 0] = tally.positive.cumulative()[points] / totals[0]
        self.shares[:, 1] = tally.negative.cumulative()[points] / totals[1]
        np.minimum(self.shares, 1.0, out=self.shares)
        self.dfs = math.inf, math.inf
        self.correlation = np.zeros(len(points))
        if not tally.is_plain:
            self._allow_for_design()
        elif prevalence is None:
            odds = self.shares / np.maximum(1 - self.shares, _TINY)
            self.correlation -= np.sqrt(np.minimum(odds[:, 0] * odds[:, 1], 1.0))

    def around(self, values: Floats, z: float) -> tuple[Floats, Floats]:
        """The limits of these net benefits, at z normal deviates each way."""
        limits, tables = np.empty((2, len(values))), (self.shares, self.sizes, self.prices)
        deviates = to_student(z, self.dfs[0]), to_student(z, self.dfs[1])
        benefit_limits(values, *tables, self.correlation, *deviates, limits)
        return limits[0], limits[1]

    def _allow_for_design(self) -> None:
        tally, shares = self.tally, self.shares
        nothing = np.zeros(len(tally))
        units = np.array(spread(tally, Influence(nothing, nothing, pooled=True)).sizes)
        units[units == 0] = units.sum()  # a class not yet met is taken to be like the other
        self.dfs = max(units[0] - 1, 1), max(units[1] - 1, 1)
        within, cautious = _OWN_CLASS, units
        if self.prevalence is None:
            within = np.ones((2, 4))
            cautious = units / [share or 1 for share in self.mixture.class_shares]

        # Products are of shares of all the mass, which cannot overflow.
        whole = sum(self.mixture.totals)
        products, scales = self._products(whole), (whole / self.totals)[:, np.newaxis]
        slopes = (_FLAGGED - shares[:, :, np.newaxis] * within) * scales
        covariance = slopes @ products @ slopes.transpose(0, 2, 1)
        variances = np.maximum(covariance[:, (0, 1), (0, 1)], 0)
        variances *= self._saving(covariance)[:, np.newaxis]

        # As `effective_size` does, trust the variance that was seen as events accumulate.
        rest = np.maximum(1 - shares, 0)
        own = products[:, (0, 1), (0, 1)] * scales.T * scales.T
        hits = shares * shares / np.maximum(own, _TINY)
        events = np.minimum(hits, rest * cautious) / EVENTS_FOR_TRUST
        bernoulli = shares * rest
        observed = np.where(bernoulli > 1e-12 * shares, variances, 0) / np.maximum(bernoulli, _TINY)
        observed *= np.nan_to_num([unbiased(size) for size in units], nan=1)
        weight = doubt(events)
        self.sizes[:] = 1 / np.maximum(
            observed + weight * np.maximum(1 / cautious - observed, 0), 1e-30
        )
        # Only the part of each variance that was seen can be shared.
        seen = np.sqrt(np.minimum(observed * self.sizes, 1)).prod(1)
        errors = np.sqrt(np.maximum(covariance[:, (0, 1), (0, 1)], _TINY)).prod(1)
        self.correlation = covariance[:, 0, 1].clip(-errors, errors) / errors
        self.correlation *= np.where(self.correlation > 0, seen * (1 - 1 / (1 + units.min())), 1)

    def _products(self, whole: float) -> Floats:
        """At each threshold, the sum over independent units of each cell's share times each's."""
        tally, rows = self.tally, self.tally.rows
        if rows is not None and rows.cluster is not None:
            mass = rows.sample.mass() / whole
            found = cluster_products(
                rows.entry, rows.cluster, rows.sample.positive, mass, len(tally)
            )
            return found[self.points]
        products = np.zeros((len(self.points), 4, 4))
        for cell, side in enumerate((tally.positive, tally.negative)):
            assert side.squared is not None
            passed = np.append(0, side.squared.cumsum()) / whole / whole
            products[:, cell, cell] = passed[self.points]
            products[:, cell + 2, cell + 2] = passed[-1] - passed[self.points]
        return products

    def _saving(self, covariance: Floats) -> Floats:
        """The variance with weights that were estimated, over that with the same weights fixed."""
        tally, rows = self.tally, self.tally.rows
        if rows is None or rows.sample.study is None:
            return np.ones(len(self.points))
        signed = self.prices * (1, -1)
        fixed = np.einsum("ti,tij,tj->t", signed, covariance, signed)
        order = self.odds.argsort()
        order = order[fixed[order] > 1e-24]
        steps = np.linspace(0, len(order) - 1, min(len(order), MOST_ANCHORS)).round()
        places, ratios = [], []
        for anchor in order[steps.astype(np.intp)]:
            is_flagged = np.arange(len(tally)) < self.points[anchor]
            terms = is_flagged * 1.0, is_flagged * -self.odds[anchor]
            value = self.mixture.mean(terms)
            found = spread(tally, self.mixture.influence(terms[0] - value, terms[1] - value))
            if found.variance > 0:
                places.append(np.log1p(self.odds[anchor]))
                ratios.append(found.variance / fixed[anchor])
        return np.asarray(np.interp(np.log1p(self.odds), places or [0], ratios or [1]))


@dataclass
class BenefitInterval(Interval):
    """At one threshold, which flags the tally's first `point` entries."""

    value: float
    tally: Tally
    point: int
    threshold: float
    prevalence: float | None

    def limits(self, z: float) -> tuple[float, float]:
        if not z:
            return self.value, self.value
        if math.isnan(self.value) or not self.tally.has_variance:
            return math.nan, math.nan
        lower, upper = self._limits.around(np.array([self.value]), z)
        return float(lower[0]), float(upper[0])

    @cached_property
    def _limits(self) -> BenefitLimits:
        points, thresholds = np.array([self.point]), np.array([self.threshold])
        return BenefitLimits(self.tally, points, thresholds, self.prevalence)
