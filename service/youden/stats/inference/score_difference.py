"""A score test of a difference, and the interval that inverts it.

Wald's test, which for AUCs is DeLong's, divides by the variance at the estimate. This one divides
by the variance at the difference that is tested, as Miettinen and Nurminen (1985, Stat Med 4:213)
do for two proportions and Tango (1998, Stat Med 17:891) does for pairs.
"""

import math
from typing import NamedTuple

from youden.stats.inference.intervals import Interval, from_student, to_student
from youden.stats.roots import root_between

PRIOR_EVENTS = 0.3
"""So many events' worth of the two terms' common dispersion is added to each one's own, which
gives one to a term that has no error. Fewer lose size, and more lose power."""


class Term(NamedTuple):
    value: float
    variance: float
    one_row: float
    """As in `Measured`."""


class ScoreDifference(Interval):
    """First minus second, of which at least one has a variance above 0.

    `variance` and `df` are those of the difference, and `unseen` is added to its variance. The
    terms lie between 0 and `ceiling`; if that is infinite, their variances are taken as fixed.
    """

    __slots__ = ("ceiling", "df", "dispersions", "terms", "unseen", "value", "variance")

    def __init__(
        self,
        first: Term,
        second: Term,
        variance: float,
        df: float,
        unseen: float = 0.0,
        ceiling: float = 1.0,
    ) -> None:
        self.value, self.terms = first.value - second.value, (first, second)
        self.variance, self.df, self.unseen, self.ceiling = variance, df, unseen, ceiling
        self.dispersions = self._dispersions() if ceiling < math.inf else None

    def limits(self, z: float) -> tuple[float, float]:
        t = to_student(z, self.df)
        return self._limit(t, -1), self._limit(t, 1)

    def deviate(self, null: float) -> float:
        if abs(null) > self.ceiling:
            return math.copysign(math.inf, self.value - null)
        return from_student(math.copysign(self._statistic(null), self.value - null), self.df)

    def variance_at(self, null: float) -> float:
        """The difference's variance if its true value were this."""
        # A larger difference needs more rows on which the terms disagree, and each adds variance.
        nearest_zero = sorted((self.value, 0.0, null))[1]
        growth = max(self.terms[0].one_row, self.terms[1].one_row) * abs(null - nearest_zero)
        rescaled = self._rescaled(null)
        if growth:
            rescaled = max(rescaled, self._rescaled(nearest_zero) + growth)
        return rescaled + self.unseen

    def _rescaled(self, null: float) -> float:
        """The terms move to meet the null, the less certain most, and their variances follow."""
        if self.dispersions is None:
            return self.variance
        first, second = self.terms
        moved = first.value + (null - self.value) * first.one_row / (first.one_row + second.one_row)
        moved = min(max(moved, 0.0, null), self.ceiling, self.ceiling + null)
        total = 0.0
        for term, dispersion, value in zip(
            self.terms, self.dispersions, (moved, moved - null), strict=True
        ):
            change = self._binomial(value) - self._binomial(term.value)
            total += max(term.variance + dispersion * change, 0.0)
        return self.variance * (total / (first.variance + second.variance))

    def _binomial(self, value: float) -> float:
        return max(value * (1 - value / self.ceiling), 0.0)

    def _dispersions(self) -> list[float]:
        """Each term's variance for each unit of value x (1 - value)."""
        binomials = [self._binomial(term.value) for term in self.terms]
        common = sum(term.variance / term.one_row for term in self.terms)
        common /= sum(binomials) or math.inf
        return [
            (term.variance + PRIOR_EVENTS * term.one_row**2 * common)
            / (binomial + PRIOR_EVENTS * term.one_row)
            for term, binomial in zip(self.terms, binomials, strict=True)
        ]

    def _statistic(self, null: float) -> float:
        """Never less than on the way there, so that the intervals are nested."""
        distance, variance = abs(self.value - null), self.variance_at(null)
        if not variance:
            return math.inf if distance else 0.0
        statistic = distance / math.sqrt(variance)
        is_past_zero = null < 0 < self.value or self.value < 0 < null
        return max(statistic, self._statistic(0.0)) if is_past_zero else statistic

    def _limit(self, t: float, side: int) -> float:
        def excess(reach: float) -> float:
            return min(self._statistic(self.value + side * reach), 2 * t) - t

        room = self.ceiling - side * self.value
        one_row = max(self.terms[0].one_row, self.terms[1].one_row)
        near, far = 0.0, min(t * math.sqrt(self.variance + self.unseen) + t * t * one_row, room)
        if not far > 0:
            return self.value
        while excess(far) < 0:
            if far >= room:
                return side * self.ceiling
            near, far = far, min(2 * far, room)
        return self.value + side * root_between(excess, near, far, 1e-12 * far)
