"""Confidence intervals, each with the test that agrees with it.

An interval here is a whole nested family: `limits(z)` gives the one that reaches z normal
deviates each way, and `deviate(null)` the z at which it just touches a value.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import cython_special as special

from youden.stats.arrays import Floats
from youden.stats.roots import root_between

FARTHEST_DEVIATE = 37.0
"""Past this, a normal tail is no longer a normal double."""
_ROOT_TWO = math.sqrt(2)


@dataclass(slots=True)
class Estimate:
    """NaN and infinity are results, which get a note. None means that nothing was asked or owed."""

    value: float | None
    lower: float | None = None
    upper: float | None = None
    standard_error: float | None = None

    def rescaled(self, factor: float, offset: float = 0.0) -> "Estimate":
        """The estimate of offset + factor x this, for a positive factor."""
        value, lower, upper, error = self.value, self.lower, self.upper, self.standard_error
        return Estimate(
            None if value is None else offset + factor * value,
            None if lower is None else offset + factor * lower,
            None if upper is None else offset + factor * upper,
            None if error is None else factor * error,
        )


@lru_cache(maxsize=64)
def critical_value(confidence_level: float) -> float:
    return -special.ndtri((1 - confidence_level) / 2)


def normal_tail(z: float) -> float:
    return math.erfc(z / _ROOT_TWO) / 2


def to_student(z: float, df: float) -> float:
    """The t quantile with the same tail as z."""
    if df == math.inf or z == 0:
        return z
    # SciPy's quantile is 0 near the median at 4 and 6 degrees of freedom, and t is never under z.
    t = abs(special.stdtrit(float(df), normal_tail(z)))
    return z if t < z else 1e150 if t > 1e150 else t


def size_after_df(size: float, z: float, df: float) -> float:
    """Few degrees of freedom cost a proportion some of its size (Korn and Graubard 1998)."""
    return size * (z / to_student(z, df)) ** 2 if z else size


def from_student(t: float, df: float) -> float:
    if df == math.inf:
        return t
    return math.copysign(special.ndtri(special.stdtr(float(df), -abs(t))), t)


def standardised(distance: float, standard_error: float) -> float:
    if standard_error:
        return distance / standard_error
    return math.copysign(math.inf, distance) if distance else 0.0


class Interval(ABC):
    __slots__ = ()
    value: float

    @abstractmethod
    def limits(self, z: float) -> tuple[float, float]: ...

    def deviate(self, null: float) -> float:
        """Positive when the estimate lies above `null`."""
        side, sign = (0, 1.0) if self.value > null else (1, -1.0)

        def gap(z: float) -> float:
            return sign * (self.limits(z)[side] - null)

        nearest = gap(0.0)
        if not nearest > 0:
            return math.nan if math.isnan(nearest) else 0.0
        for reach in (3.0, 8.0, FARTHEST_DEVIATE):
            if (left := gap(reach)) < 0:
                return sign * root_between(gap, 0.0, reach, 1e-10)
        return math.nan if math.isnan(left) else sign * math.inf

    def estimate(self, z: float, standard_error: float | None = None) -> Estimate:
        lower, upper = self.limits(z)
        return Estimate(self.value, lower, upper, standard_error)


@dataclass(slots=True)
class Wald(Interval):
    value: float
    standard_error: float
    df: float = math.inf
    bounds: tuple[float, float] = (-math.inf, math.inf)

    def limits(self, z: float) -> tuple[float, float]:
        reach = to_student(z, self.df) * self.standard_error
        # The estimate comes first so that a NaN survives the clipping.
        return max(self.value - reach, self.bounds[0]), min(self.value + reach, self.bounds[1])

    def deviate(self, null: float) -> float:
        return from_student(standardised(self.value - null, self.standard_error), self.df)


@dataclass(slots=True)
class Wilson(Interval):
    """The score interval of a proportion of `size` trials (Wilson 1927, JASA 22:209)."""

    value: float
    size: float
    df: float = math.inf

    def limits(self, z: float) -> tuple[float, float]:
        p = self.value
        pull = to_student(z, self.df) ** 2 / self.size
        if pull == 0:
            return p, p
        reach = pull / 2 + math.sqrt(pull) * math.sqrt(p * (1 - p) + pull / 4)
        # The roots in product form, which is exact at 0 and 1.
        lower, upper = p * p / (p + reach), 1 - (1 - p) ** 2 / (1 - p + reach)
        return p if lower > p else lower, p if upper < p else upper

    def deviate(self, null: float) -> float:
        error = math.sqrt(null * (1 - null) / self.size)
        return from_student(standardised(self.value - null, error), self.df)


@dataclass(slots=True)
class Percentile(Interval):
    """The percentiles of Efron's (1979) bootstrap."""

    value: float
    replicates: Floats

    def limits(self, z: float) -> tuple[float, float]:
        if not len(self.replicates):
            return math.nan, math.nan
        tails = [normal_tail(z), normal_tail(-z)]
        lower, upper = np.quantile(self.replicates, tails, method="weibull")
        return min(float(lower), self.value), max(float(upper), self.value)

    def deviate(self, null: float) -> float:
        ordered, count = np.sort(self.replicates), len(self.replicates)
        if not count:
            return math.nan
        # The inverse of the quantiles above; a p-value is never finer than the replicates allow.
        below = np.interp(null, ordered, np.arange(1, count + 1)) / (count + 1)
        above = np.interp(-null, -ordered[::-1], np.arange(1, count + 1)) / (count + 1)
        if min(below, above) >= 0.5 or ordered[0] == null == ordered[-1]:
            return 0.0
        found = -special.ndtri(float(below)) if below < above else special.ndtri(float(above))
        return found if found * (self.value - null) > 0 else 0.0  # every interval holds the value


class Rescaled(Interval):
    """The interval of a positive multiple of a statistic."""

    __slots__ = ("factor", "inner", "value")

    def __init__(self, inner: Interval, factor: float) -> None:
        self.value, self.inner, self.factor = factor * inner.value, inner, factor

    def limits(self, z: float) -> tuple[float, float]:
        lower, upper = self.inner.limits(z)
        return self.factor * lower, self.factor * upper

    def deviate(self, null: float) -> float:
        return self.inner.deviate(null / self.factor)


class Widened(Interval):
    """An interval with a known bias each way added to it, such as that of binning."""

    __slots__ = ("above", "below", "bounds", "inner", "value")

    def __init__(
        self, inner: Interval, below: float, above: float, bounds: tuple[float, float] = (0, 1)
    ) -> None:
        self.value, self.inner, self.bounds = inner.value, inner, bounds
        self.below, self.above = below, above

    def limits(self, z: float) -> tuple[float, float]:
        lower, upper = self.inner.limits(z)
        return max(lower - self.below, self.bounds[0]), min(upper + self.above, self.bounds[1])

    def deviate(self, null: float) -> float:
        if self.value > null:
            return self.inner.deviate(min(null + self.below, self.value))
        return self.inner.deviate(max(null - self.above, self.value))


TRUSTED_EVENTS = 2.0
"""With this many events, the data's own variance and the cautious one count equally."""


def doubt(events: float) -> float:
    """The weight of a cautious variance beside the observed one: 1 with no events, then less."""
    trust = events / TRUSTED_EVENTS
    return 1 / (1 + trust * trust)


def effective_size(value: float, variance: float, cautious: float, events: float) -> float:
    """How many Bernoulli trials a statistic between 0 and 1 is worth.

    A sample that has seen few errors understates its variance, and most of all when it flatters
    the test. So the observed size (Korn and Graubard 1998, Survey Methodology 24:193) replaces a
    cautious one only as events accumulate. The blend is youden's own, tuned by simulation.
    """
    bernoulli = value * (1 - value)
    if not (bernoulli > 0 and variance >= 0):
        return cautious
    observed = variance / bernoulli
    excess = 1 / cautious - observed
    return 1 / (observed if excess < 0 else observed + doubt(events) * excess)
