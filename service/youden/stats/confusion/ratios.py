"""Intervals for the ratio and the odds ratio of two proportions."""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

from youden.stats.arrays import ratio
from youden.stats.confusion.proportions import Proportion
from youden.stats.inference.intervals import Estimate, size_after_df, to_student
from youden.stats.roots import root_near

RatioMethod: TypeAlias = Literal["score", "log"]

FARTHEST_LOG = 200.0
"""A factor this far from 1, in logs, stands for no limit at all; its square is still a double."""
FEW_EVENTS = 3.5
"""Up to here a count is too skewed for the score test alone (Brown, Cai and DasGupta 2001)."""
NEARLY_NONE = 1e-14
"""Of its class, the share that an empty cell is given, so that a fitted rate can leave 1."""


class Counts(NamedTuple):
    """One class's effective numbers of rows. Both are kept, as a rate near 1 would lose one."""

    hits: float
    misses: float

    @property
    def size(self) -> float:
        return self.hits + self.misses

    @property
    def rate(self) -> float:
        return ratio(self.hits, self.size)


class Rate(NamedTuple):
    """One class's share with a result, and its share without."""

    hit: Proportion
    miss: Proportion

    def counts(self, size: float) -> Counts:
        return Counts(self.hit.value * size, self.miss.value * size)

    def opposite(self) -> "Rate":
        return Rate(self.miss, self.hit)


LowerLimit: TypeAlias = Callable[[Counts, Counts, float, float], float]
"""From the two classes' counts, their correlation and z."""


def rate_ratio(top: Rate, bottom: Rate, method: RatioMethod, z: float) -> Estimate:
    """Koopman's (1984, Biometrics 40:513) score interval, or Katz's (1978) on the log scale."""
    value = ratio(top.hit.value, bottom.hit.value)
    if not _has_interval(value, top, bottom):
        return Estimate(value)
    if method == "score":
        return _score_interval(value, _lowest_rate_ratio, top, bottom, z)
    one, other = _halves_added(value, top, bottom)
    errors = [math.sqrt(side.misses / side.size / side.hits) for side in (one, other)]
    return _log_interval(value, one.rate / other.rate, errors, top.hit, bottom.hit, z)


def odds_ratio(top: Rate, bottom: Rate, method: RatioMethod, z: float) -> Estimate:
    """Cornfield's (1956) score interval, or Woolf's (1955) on the log scale."""
    value = ratio(top.hit.value * bottom.miss.value, bottom.hit.value * top.miss.value)
    if not _has_interval(value, top, bottom):
        return Estimate(value)
    if method == "score":
        return _score_interval(value, _lowest_odds_ratio, top, bottom, z)
    one, other = _halves_added(value, top, bottom)
    errors = [math.sqrt(1 / side.hits + 1 / side.misses) for side in (one, other)]
    centre = one.hits / one.misses * (other.misses / other.hits)
    return _log_interval(value, centre, errors, top.hit, bottom.hit, z)


def _has_interval(value: float, top: Rate, bottom: Rate) -> bool:
    return not math.isnan(value) and top.hit.size + bottom.hit.size < math.inf


def _halves_added(value: float, *rates: Rate) -> list[Counts]:
    """Haldane's (1956) half in every cell, for a ratio whose log is undefined."""
    half = 0.0 if 0 < value < math.inf else 0.5
    counts = (rate.counts(rate.hit.size) for rate in rates)
    return [Counts(hits + half, misses + half) for hits, misses in counts]


def _log_interval(
    value: float, centre: float, errors: list[float], top: Proportion, bottom: Proportion, z: float
) -> Estimate:
    first, second = errors
    variance = first * first + second * second - 2 * top.correlation(bottom) * first * second
    reach = to_student(z, min(top.df, bottom.df)) * math.sqrt(max(0.0, variance))
    factor = math.exp(min(reach, FARTHEST_LOG))
    return Estimate(value, min(value, centre / factor), max(value, centre * factor))


def _score_interval(
    value: float, lowest: LowerLimit, top: Rate, bottom: Rate, z: float
) -> Estimate:
    if z < NEARLY_NONE:
        return Estimate(value, value, value)
    correlation = top.hit.correlation(bottom.hit)
    one, other = (
        rate.counts(size_after_df(rate.hit.size, z, rate.hit.df)) for rate in (top, bottom)
    )

    def limit(high: Counts, low: Counts) -> float:
        return lowest(
            Counts(*_steadied(*high)), Counts(*_steadied(*low[::-1])[::-1]), correlation, z
        )

    # A ratio's upper limit is one over the lower limit of its inverse.
    lower = limit(one, other) if value else 0.0
    upper = ratio(1.0, limit(other, one)) if value < math.inf else math.inf
    return Estimate(value, min(value, lower), max(value, upper))


def _steadied(count: float, rest: float) -> tuple[float, float]:
    """Move a count of one to three up to half a row toward none. Tuned by simulation."""
    moved = min(count / 2, (FEW_EVENTS - count) / 5) if count < FEW_EVENTS else 0.0
    return count - moved, rest + moved


def _lowest_rate_ratio(top: Counts, bottom: Counts, correlation: float, z: float) -> float:
    """The likeliest rates with a lower ratio are those that moving hits downward would give."""
    size, other_size = top.size, bottom.size
    misses = max(top.misses, NEARLY_NONE * size)

    def variances(moved: float, left: float) -> tuple[float, float]:
        return ratio(misses / size, left), ratio(bottom.misses / other_size, bottom.hits + moved)

    moved, left = _shift(top.hits, variances, correlation, z)
    return ratio(ratio(left, left + misses) * (other_size + moved), bottom.hits + moved)


def _lowest_odds_ratio(top: Counts, bottom: Counts, correlation: float, z: float) -> float:
    """The likeliest table with a lower odds ratio has the same margins."""
    most = min(top.hits, bottom.misses)
    spare_hits, spare_misses = top.hits - most, bottom.misses - most

    def variances(moved: float, left: float) -> tuple[float, float]:
        return (
            ratio(1.0, spare_hits + left) + ratio(1.0, top.misses + moved),
            ratio(1.0, spare_misses + left) + ratio(1.0, bottom.hits + moved),
        )

    moved, left = _shift(most, variances, correlation, z)
    return ratio(spare_hits + left, top.misses + moved) * ratio(
        spare_misses + left, bottom.hits + moved
    )


def _shift(
    most: float,
    variances: Callable[[float, float], tuple[float, float]],
    correlation: float,
    z: float,
) -> tuple[float, float]:
    """How many of `most` rows must move for the score statistic to be z, and how many are left.

    The statistic is the number moved times the root of the two classes' `variances` on the log
    scale. Solving for the log of moved over left keeps both precise, however large the counts.
    """

    def excess(log_odds: float) -> float:
        odds = math.exp(log_odds)
        left = most / (1 + odds)
        moved = left * odds
        first, second = variances(moved, left)
        squared = moved * moved * (first + second) / (z * z)
        if correlation and 0 < first + second < math.inf:
            shared = 2 * correlation * math.sqrt(first) * math.sqrt(second) / (first + second)
            squared /= max(1 - shared, NEARLY_NONE)
        return math.log(squared) if squared > 0 else -math.inf

    # At z = 1 or so, about the root of the smallest count moves.
    guess = z * math.sqrt(ratio(1.0, sum(variances(z * z, most))))
    start = math.log(guess / most) if 0 < guess < math.inf and most else 0.0
    odds = math.exp(root_near(excess, start, 1.5, FARTHEST_LOG))
    left = most / (1 + odds)
    return left * odds, left
