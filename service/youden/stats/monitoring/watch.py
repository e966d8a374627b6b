"""One segment's series, from its baseline to a verdict on each later window."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from youden.stats.arrays import Flags, Floats
from youden.stats.inference.intervals import Estimate, Wald, critical_value
from youden.stats.inference.measured import AREA_STEP
from youden.stats.inference.scales import Bounds
from youden.stats.monitoring.cusum import Cusum, persistence
from youden.stats.monitoring.variation import Variation

FEWEST_BASELINE = 20
"""Fewer windows tell too little of their spread and their autocorrelation to hold a risk."""


@dataclass(frozen=True, slots=True)
class Series:
    """The windows that have a value, in order of time."""

    values: Floats
    noise: Floats
    """In proportion to each one's sampling variance, such as one over its rows."""
    n_baseline: int
    bounds: Bounds
    is_squared_distance: bool = False
    """Whether noise alone raises it, as it does the PSI."""


@dataclass(frozen=True, slots=True)
class Policy:
    signs: tuple[int, ...]
    """Which ways are worse: 1 for higher, -1 for lower."""
    margin: float
    risk: float
    """Of any false alarm from this segment, in so many `windows`."""
    windows: int
    level: float
    """Of the normal range, and of the baseline's interval."""


@dataclass(frozen=True, slots=True)
class Verdicts:
    baseline: Estimate
    lower: Floats
    upper: Floats
    evidence: Floats
    alarms: Flags


def watch(series: Series, policy: Policy) -> Verdicts:
    """Needs `FEWEST_BASELINE` windows. No verdict depends on a later window."""
    size, noise = series.n_baseline, series.noise
    values = np.where(np.isinf(series.values), _highest(series.values[:size]), series.values)
    scaled: Callable[[Floats], Floats] = _root if series.is_squared_distance else np.asarray
    centre = 0.0 if series.is_squared_distance else None
    variation = Variation.of(scaled(values[:size]), noise[:size], centre)
    steps = AREA_STEP * noise * min(series.bounds[1] - series.bounds[0], 1)

    usual = variation.deviates(scaled(values[:size]), noise[:size], steps[:size], 1)
    factor = persistence(usual)
    cusum = Cusum.with_risk(policy.risk / len(policy.signs), policy.windows, size, factor)
    evidence, alarms = np.zeros(len(values)), np.zeros(len(values), bool)
    for sign in policy.signs:
        forgiven = scaled(values[size:] - sign * policy.margin)
        own, is_on = cusum.follow(variation.deviates(forgiven, noise[size:], steps[size:], sign))
        evidence[size:] = np.maximum(evidence[size:], own)
        alarms[size:] |= is_on

    lower, upper = variation.normal_range(noise, policy.level)
    if series.is_squared_distance:
        lower, upper = lower**2, upper**2
    baseline = _mean(values[:size], noise[:size], factor, series.bounds, policy.level)
    return Verdicts(
        baseline, lower.clip(*series.bounds), upper.clip(*series.bounds), evidence, alarms
    )


def _highest(values: Floats) -> float:
    """Stands for an infinite loss, which is as bad as any that the baseline had."""
    return float(values[np.isfinite(values)].max(initial=0))


def _root(values: Floats) -> Floats:
    return np.sqrt(np.maximum(values, 0))


def _mean(values: Floats, noise: Floats, factor: float, bounds: Bounds, level: float) -> Estimate:
    """Of windows weighted by their volumes, with an interval from the spread between them."""
    shares = noise.min() / noise
    shares /= shares.sum()
    mean = min(max(float(shares @ values), float(values.min())), float(values.max()))
    units = 1 / float(shares @ shares)
    scatter = math.hypot(*(shares * (values - mean)).tolist())
    error = scatter * math.sqrt(factor * units / max(units - 1, 1e-9))
    interval = Wald(mean, error, max(units / factor - 1, 1), bounds=bounds)
    return interval.estimate(critical_value(level), error)
