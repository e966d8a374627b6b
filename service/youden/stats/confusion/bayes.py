"""Bayes' rule with intervals: from a prevalence and a likelihood ratio to a predictive value."""

import math
from collections.abc import Callable

from youden.stats.arrays import ratio
from youden.stats.inference.intervals import Estimate


def mapped(estimate: Estimate, change: Callable[[float], float]) -> Estimate:
    """The estimate of a monotone function of it."""
    assert estimate.value is not None
    value = change(estimate.value)
    if estimate.lower is None or estimate.upper is None:
        return Estimate(value)
    ends = value, change(estimate.lower), change(estimate.upper)
    return Estimate(value, min(ends), max(ends))


def post_test_odds(prevalence: Estimate, likelihood_ratio: Estimate) -> Estimate:
    """The odds of being positive after a result. Either factor may be known, or estimated."""
    factors = mapped(prevalence, lambda share: ratio(share, 1 - share)), likelihood_ratio
    (low, prior, high), (least, factor, most) = map(_span, factors)
    value = prior * factor
    if math.isnan(value) or all(one.lower is None for one in factors):
        return Estimate(value)
    # A product is NaN where a known 0 or infinity meets an open limit, and then the value stays.
    lower, upper = min(value, low * least), max(value, high * most)
    if not 0 < value < math.inf:
        return Estimate(value, lower, upper)
    # The two factors' errors add in quadrature on the log scale (Zou and Donner 2008).
    down = math.hypot(logarithm(low / prior), logarithm(least / factor))
    up = math.hypot(logarithm(high / prior), logarithm(most / factor))
    return Estimate(value, value * math.exp(-down), ratio(value, math.exp(-up)))


def predictive_value(odds: Estimate, *, of_positive: bool) -> Estimate:
    """The chance of being positive at these odds, or that of being negative."""
    if of_positive:
        return mapped(odds, lambda x: 1.0 if x == math.inf else x / (1 + x))
    return mapped(odds, lambda x: 1 / (1 + x))


def rates_of_ratios(if_positive: float, if_negative: float) -> tuple[float, float] | None:
    """The sensitivity and specificity with these likelihood ratios, if 1 lies between them."""
    if not min(if_positive, if_negative) < 1 < max(if_positive, if_negative):
        return None
    span = if_positive - if_negative
    return min(if_positive * (1 - if_negative) / span, 1.0), (if_positive - 1) / span


def logarithm(value: float) -> float:
    """Of a number that may be 0."""
    return math.log(value) if value else -math.inf


def _span(estimate: Estimate) -> tuple[float, float, float]:
    assert estimate.value is not None
    if estimate.lower is None or estimate.upper is None:
        return estimate.value, estimate.value, estimate.value
    return estimate.lower, estimate.value, estimate.upper
