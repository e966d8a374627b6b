"""Intervals for the ratio and the odds ratio of two proportions."""

import math
from collections.abc import Callable
from typing import Literal, TypeAlias

from scipy.optimize import brentq

from youden.stats.arrays import ratio
from youden.stats.confusion.proportions import Proportion, steadied
from youden.stats.inference.intervals import Estimate, size_after_df, to_student

RatioMethod: TypeAlias = Literal["score", "log"]
Score: TypeAlias = Callable[[float], float]
"""A score statistic as a function of the log of the ratio that it tests; it falls."""

FARTHEST_LOG = 200.0


def rate_ratio(top: Proportion, bottom: Proportion, method: RatioMethod, z: float) -> Estimate:
    """Koopman's (1984, Biometrics 40:513) score interval, or Katz's (1978) on the log scale."""
    value = ratio(top.value, bottom.value)
    if math.isnan(top.value + bottom.value) or top.size == math.inf:
        return Estimate(value)
    if method == "log":
        (p1, n1), (p0, n0) = _halves_added(top, bottom, when=not (top.value and bottom.value))
        errors = math.sqrt((1 - p1) / (p1 * n1)), math.sqrt((1 - p0) / (p0 * n0))
        return _log_interval(value, p1 / p0, errors, top, bottom, z)
    return _score_interval(value, _rate_score, top, bottom, z)


def odds_ratio(top: Proportion, bottom: Proportion, method: RatioMethod, z: float) -> Estimate:
    """Cornfield's (1956) score interval, or Woolf's (1955) on the log scale."""
    value = ratio(top.value * (1 - bottom.value), bottom.value * (1 - top.value))
    if math.isnan(top.value + bottom.value) or top.size == math.inf:
        return Estimate(value)
    if method == "log":
        (p1, n1), (p0, n0) = _halves_added(top, bottom, when=not 0 < value < math.inf)
        errors = (p1 * (1 - p1) * n1) ** -0.5, (p0 * (1 - p0) * n0) ** -0.5
        return _log_interval(value, p1 * (1 - p0) / (p0 * (1 - p1)), errors, top, bottom, z)
    return _score_interval(value, _odds_score, top, bottom, z)


def _halves_added(*proportions: Proportion, when: bool) -> list[tuple[float, float]]:
    """Haldane's (1956) half in every cell, for a table on which the log is undefined."""
    if not when:
        return [(p.value, p.size) for p in proportions]
    return [((p.value * p.size + 0.5) / (p.size + 1), p.size + 1) for p in proportions]


def _log_interval(
    value: float,
    centre: float,
    errors: tuple[float, float],
    top: Proportion,
    bottom: Proportion,
    z: float,
) -> Estimate:
    if math.isnan(value):
        return Estimate(value)
    first, second = errors
    variance = first**2 + second**2 - 2 * top.correlation(bottom) * first * second
    reach = to_student(z, min(top.df, bottom.df)) * math.sqrt(max(variance, 0))
    factor = math.exp(min(reach, FARTHEST_LOG))
    return Estimate(value, min(centre / factor, value), max(centre * factor, value))


def _score_interval(
    value: float,
    make_score: Callable[[float, float, float, float, float], Score],
    top: Proportion,
    bottom: Proportion,
    z: float,
) -> Estimate:
    if math.isnan(value):
        return Estimate(value)
    n1, n0 = (size_after_df(p.size, z, p.df) for p in (top, bottom))
    correlation = top.correlation(bottom)
    limits = []
    for side in (-1, 1):
        if value == (0 if side < 0 else math.inf):
            limits.append(value)
            continue
        p1, p0 = steadied(top.value, n1, side), steadied(bottom.value, n0, -side)
        limits.append(_solve(make_score(p1, n1, p0, n0, correlation), -side * z, value))
    return Estimate(value, min(limits[0], value), max(limits[1], value))


def _solve(score: Score, target: float, near: float) -> float:
    """The ratio at which the score meets the target, bracketed outward from the estimate."""
    start = min(max(math.log(near), -FARTHEST_LOG), FARTHEST_LOG) if 0 < near < math.inf else 0.0
    # The score is nearly a line, so its slope puts the first step just past the root.
    here = score(start)
    slope = (here - score(start + 1e-3)) / 1e-3
    step = math.copysign(min(ratio(1.3 * abs(here - target), abs(slope)), 2.0), here - target)
    if not abs(step) > 1e-15:
        return math.exp(start)
    while (score(start + step) > target) == (step > 0):
        start, step = start + step, step * 2
        if abs(start + step) > FARTHEST_LOG:
            return math.inf if step > 0 else 0.0
    return math.exp(brentq(lambda at: score(at) - target, start, start + step, xtol=1e-11))


def _rate_score(p1: float, n1: float, p0: float, n0: float, correlation: float) -> Score:
    w1, w0 = n1 / (n1 + n0), n0 / (n1 + n0)
    events = w1 * p1 + w0 * p0

    def score(log_ratio: float) -> float:
        tested = math.exp(log_ratio)
        # The maximum-likelihood rates that have this ratio: the smaller root of a quadratic.
        linear = tested * (w1 + w0 * p0) + w1 * p1 + w0
        fitted = 2 * events / (linear + math.sqrt(max(linear**2 - 4 * tested * events, 0)))
        first = math.sqrt(max(tested * fitted * (1 - tested * fitted), 0) / n1)
        second = tested * math.sqrt(max(fitted * (1 - fitted), 0) / n0)
        variance = first**2 + second**2 - 2 * correlation * first * second
        return (p1 - tested * p0) / math.sqrt(max(variance, 1e-300))

    return score


def _odds_score(p1: float, n1: float, p0: float, n0: float, correlation: float) -> Score:
    a, b, c, d = p1 * n1, (1 - p1) * n1, p0 * n0, (1 - p0) * n0

    def score(log_ratio: float) -> float:
        tested = math.exp(log_ratio)
        # The shift along the margins that gives this odds ratio: (a-x)(d-x) = tested (b+x)(c+x).
        linear, constant = a + d + tested * (b + c), a * d - tested * b * c
        root = math.sqrt(max(linear**2 - 4 * (1 - tested) * constant, 0))
        shift = 2 * constant / (linear + root)
        first = 1 / max(a - shift, 1e-300) + 1 / max(b + shift, 1e-300)
        second = 1 / max(c + shift, 1e-300) + 1 / max(d - shift, 1e-300)
        dependence = 1 - 2 * correlation * math.sqrt(first) * math.sqrt(second) / (first + second)
        return shift * math.sqrt((first + second) / max(dependence, 1e-9))

    return score
