"""A score test of a difference, and the interval that inverts it.

Wald's test, which for AUCs is DeLong's, divides by the variance at the estimate. This one divides
by the variance at the difference that is tested, as Miettinen and Nurminen (1985, Stat Med 4:213)
do for two proportions and Tango (1998, Stat Med 17:891) does for pairs.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from youden.stats.inference.intervals import Interval, from_student, standardised, to_student
from youden.stats.roots import root_between

PRIOR_EVENTS = 0.3
"""Between samples of one size, each term's dispersion takes in so many events' worth of their
common one, which gives one to a term that has no error. A smaller sample takes in more, in
proportion. Fewer lose size, and more lose power."""
PRECISION = 1e-10
"""Of a limit, as a share of its distance from the estimate, or of the statistic there."""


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
        self.variance, self.df, self.ceiling = variance, df, ceiling
        self._one_row = max(first.one_row, second.one_row)
        # Rows that the sample lacks need add no more than if they made up half of the difference.
        self.unseen = min(unseen, self._one_row * abs(self.value) / 2)
        self._rescaled: Callable[[float], float] = lambda null: variance
        if ceiling < math.inf:
            self._rescaled = _rescaling(first, second, variance, ceiling)
        self._at_zero = self._rescaled(0.0)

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
        if null * self.value <= 0:
            grown = self._at_zero + self._one_row * abs(null)
        elif (farther := abs(null) - abs(self.value)) > 0:
            grown = self.variance + self._one_row * farther
        else:
            grown = 0.0
        return max(self._rescaled(null), grown) + self.unseen

    def _statistic(self, null: float) -> float:
        """Never less than at 0 when that is on the way, so that the intervals are nested."""
        statistic = standardised(abs(self.value - null), math.sqrt(self.variance_at(null)))
        if null * self.value >= 0:
            return statistic
        return max(statistic, standardised(abs(self.value), math.sqrt(self._at_zero + self.unseen)))

    def _limit(self, t: float, side: int) -> float:
        def excess(reach: float) -> float:
            found = self._statistic(self.value + side * reach) - t if reach else -t
            if abs(found) < PRECISION * t:
                return 0.0  # which ends the search without closing its bracket
            return t if found > t else found

        room, wald = self.ceiling - side * self.value, t * math.sqrt(self.variance + self.unseen)
        far = min(wald + t * t * self._one_row, room)
        if not far > 0:
            return self.value
        while math.isnan(reach := root_between(excess, 0.0, far, PRECISION * far)):
            if far >= room:
                return side * self.ceiling
            far = min(4 * far, room)
        return self.value + side * reach


def _rescaling(
    first: Term, second: Term, variance: float, ceiling: float
) -> Callable[[float], float]:
    """The difference's variance at a null, in proportion to the sum of its terms' there.

    The terms move to meet the null, the less certain most. The variance of each follows
    value x (1 - value), at a slope that is its dispersion.
    """
    binomial = max(first.value * (1 - first.value / ceiling), 0.0)
    other_binomial = max(second.value * (1 - second.value / ceiling), 0.0)
    step, other_step = first.one_row, second.one_row
    squares = first.variance / step / step + second.variance / other_step / other_step
    common = squares / (binomial / step + other_binomial / other_step or math.inf)
    start, slope = _line(first, binomial, other_step, common)
    other_start, other_slope = _line(second, other_binomial, step, common)
    share = first.one_row / (first.one_row + second.one_row)
    pooled = first.value - share * (first.value - second.value)
    factor = variance / (first.variance + second.variance)

    def rescaled(null: float) -> float:
        moved = pooled + share * null
        if not (0 <= moved <= ceiling and 0 <= moved - null <= ceiling):
            moved = min(max(moved, 0.0, null), ceiling, ceiling + null)
        other = moved - null
        own = start + slope * moved * (1 - moved / ceiling)
        others = other_start + other_slope * other * (1 - other / ceiling)
        return factor * ((own if own > 0 else 0.0) + (others if others > 0 else 0.0))

    return rescaled


def _line(term: Term, binomial: float, other_step: float, common: float) -> tuple[float, float]:
    """The intercept and the slope of a term's variance, by value x (1 - value)."""
    prior = PRIOR_EVENTS * term.one_row * (term.one_row / other_step)
    slope = (term.variance + prior * term.one_row * common) / (binomial + prior)
    return term.variance - slope * binomial, slope
