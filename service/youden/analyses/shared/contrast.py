"""The difference between two measurements, and the test that agrees with its interval."""

import math
from dataclasses import dataclass

import numpy as np

from youden.analyses.shared.inference import percentile, resampling
from youden.analyses.shared.measurement import Measurement
from youden.data.budget import Budget
from youden.schemas.options import Inferred
from youden.stats.arrays import Floats
from youden.stats.inference.bootstrap import bootstrap
from youden.stats.inference.difference import Alternative, difference_interval, significance
from youden.stats.inference.intervals import (
    Estimate,
    Interval,
    Widened,
    critical_value,
    standardised,
)
from youden.stats.inference.variance import Spread, shared_covariance, spread_of_rows


@dataclass(slots=True)
class Contrast:
    """NaN where a side is undefined, and None where no test was asked for."""

    difference: Estimate
    statistic: float | None
    p_value: float | None


def contrast(
    this: Measurement,
    baseline: Measurement | None,
    options: Inferred,
    budget: Budget,
    *,
    paired: bool,
    alternative: Alternative = "two_sided",
    margin: float = 0.0,
    joint: Spread | None = None,
) -> Contrast:
    """This minus the baseline. `joint` is the spread of a paired difference, if already known."""
    if baseline is None or this.measured is None or baseline.measured is None:
        return Contrast(Estimate(math.nan), math.nan, math.nan)
    first, second, method = this.measured, baseline.measured, options.ci_method
    value = first.value - second.value
    if method == "none" or not (this.tally.has_variance and baseline.tally.has_variance):
        return Contrast(Estimate(value), None, None)
    interval: Interval
    if method == "bootstrap":
        interval, error = percentile(value, _replicates(this, baseline, options, budget, paired))
    else:
        if paired and joint is None:
            by_row = this.row_influences() - baseline.row_influences()
            joint = spread_of_rows(first.tally, by_row, pooled=first.influence.pooled)
        interval, error = difference_interval(first, second, method, joint)
    slacks = first.binning_slack, second.binning_slack
    # Predictions are exact at the thresholds used, so they compare as they are if those are one.
    if this.threshold_used != baseline.threshold_used:
        slacks = this.moved_by, baseline.moved_by
    (below, above), (other_below, other_above) = slacks
    is_binned = bool(below + above + other_below + other_above)
    if is_binned:
        bounds = first.difference_bounds
        interval = Widened(interval, below + other_above, above + other_below, bounds)
    statistic, p_value = significance(interval, alternative, margin)
    # Far in the tail, a deviate can no longer be had from its interval.
    if (method == "delong" and not is_binned) or math.isinf(statistic):
        statistic = standardised(value + margin, error)
    difference = interval.estimate(critical_value(options.confidence_level), error)
    return Contrast(difference, statistic, p_value)


def _replicates(
    this: Measurement, baseline: Measurement, options: Inferred, budget: Budget, paired: bool
) -> Floats:
    assert this.measured is not None
    assert baseline.measured is not None
    plan = resampling(options, budget)
    first, second = this.measured, baseline.measured
    if paired or shared_covariance(first.tally, first.influence, second.tally, second.influence):
        return np.asarray(np.subtract(*bootstrap([first, second], plan)))
    if baseline.replicates is None:
        independent = resampling(options, budget, stream=1)
        baseline.replicates = bootstrap([second], independent)[0]
    return np.asarray(bootstrap([first], plan)[0] - baseline.replicates)
