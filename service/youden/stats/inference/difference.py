"""The difference between two statistics, and tests of it."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from youden.stats.arrays import Floats
from youden.stats.inference.intervals import Interval, Wald, normal_tail
from youden.stats.inference.measured import Analytic, Measured
from youden.stats.inference.variance import paired_spread

Alternative: TypeAlias = Literal["two_sided", "less", "greater"]


@dataclass(slots=True)
class Mover(Interval):
    """A difference's interval from those of its terms (Zou and Donner 2008, Stat Med 27:1693).

    It inherits their asymmetry near 0 and 1, which is what Wald's interval lacks.
    """

    value: float
    first: Interval
    second: Interval
    correlation: float = 0.0
    likeness: float = 0.0
    """Near 1 when the terms are close beside their own errors, and near 0 when far apart."""
    growth: float = 0.0
    """How much variance each further unit of difference brings."""
    bounds: tuple[float, float] = -1.0, 1.0

    def limits(self, z: float) -> tuple[float, float]:
        (low, high), (other_low, other_high) = self.first.limits(z), self.second.limits(z)
        first = self.first.value - low, high - self.first.value
        second = self.second.value - other_low, other_high - self.second.value
        down = self._outward(self._reach(first, second), -self.value, z)
        up = self._outward(self._reach(second, first), self.value, z)
        return max(self.value - down, self.bounds[0]), min(self.value + up, self.bounds[1])

    def _outward(self, reach: float, start: float, z: float) -> float:
        """A larger paired difference needs more pairs that disagree, and so varies more.

        As in Tango's (1998, Stat Med 17:891) interval, a limit takes the variance that holds at
        that limit, where it lies farther from 0 than the estimate.
        """
        free, pull = max(-2 * start, 0), z * z * self.growth
        if not reach > free:
            return reach
        return pull / 2 + math.sqrt(pull * pull / 4 + reach * reach - pull * free)

    def _reach(self, falling: tuple[float, float], rising: tuple[float, float]) -> float:
        """How far one term can fall below the other, from each one's reach down and up."""
        apart = falling[0] ** 2 + rising[1] ** 2
        if self.correlation <= 0:
            return math.sqrt(apart - 2 * self.correlation * falling[0] * rising[1])
        # Terms that are alike and move as one have one asymmetry, which cancels.
        # For symmetric intervals this is the paper's formula.
        cancelled = max(falling[0] - rising[0], rising[1] - falling[1], 0)
        together = cancelled + (1 - self.likeness) * max(abs(falling[0] - rising[1]) - cancelled, 0)
        return math.sqrt((1 - self.correlation) * apart + self.correlation * together**2)


def difference_interval(
    first: Measured, second: Measured, method: Analytic, *, paired: bool
) -> tuple[Interval, float]:
    """The interval of first minus second for sampling error, and the standard error."""
    variances = first.spread.variance, second.spread.variance
    variance = sum(variances)
    if paired:
        variance = paired_spread(
            first.tally, first.influence, second.tally, second.influence
        ).variance
    error = math.sqrt(variance)
    if method == "delong":
        df = math.inf if paired else _welch_df(first, second)
        return Wald(first.value - second.value, error, df, first.difference_bounds), error

    value, scale = first.value - second.value, 2 * math.sqrt(variances[0] * variances[1])
    interval = Mover(value, first.sampling_interval(method), second.sampling_interval(method))
    interval.bounds = first.difference_bounds
    if paired and scale > 0:
        # After Newcombe (1998, Stat Med 17:2635), a third of a pair more is taken to differ.
        # Without it, two scores that happen to agree on a sample would seem to agree for ever.
        covariance, unseen = sum(variances) - variance, first.one_row**2 / 3
        interval.correlation = min(min(covariance, max(covariance - unseen, 0)) / scale, 1.0)
        interval.likeness = scale / (scale + 4 * value * value)
        interval.growth = max(interval.correlation, 0) * first.one_row
    return interval, error


def _welch_df(first: Measured, second: Measured) -> float:
    """Welch's degrees of freedom on the two samples' sizes, as pROC's unpaired test has them."""
    terms = [m.spread.variance**2 / max(sum(m.spread.sizes) - 1, 1) for m in (first, second)]
    total = first.spread.variance + second.spread.variance
    return total**2 / sum(terms) if sum(terms) > 0 else math.inf


def significance(
    interval: Interval, alternative: Alternative, margin: float
) -> tuple[float, float]:
    """The normal deviate and the p-value of the test that agrees with the interval."""
    deviate = interval.deviate(-margin)
    if alternative == "two_sided":
        return deviate, 2 * normal_tail(abs(deviate))
    return deviate, normal_tail(deviate if alternative == "greater" else -deviate)


def holm(p_values: Floats) -> Floats:
    """Holm's (1979, Scand J Stat 6:65) adjustment. NaN is no test, and stays NaN."""
    tests = int(np.count_nonzero(~np.isnan(p_values)))
    order = np.argsort(p_values)[:tests]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(tests, 0, -1))
    return adjusted.clip(max=1.0)
