"""Precision, and average precision as the step sum (Boyd, Eng and Page 2013, ECML PKDD)."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from youden.stats.arrays import Floats, ratio
from youden.stats.core.tally import Tally
from youden.stats.inference.intervals import Interval, Wilson, effective_size
from youden.stats.inference.measured import AREA_STEP, Measured
from youden.stats.inference.variance import ScannedInfluence, spread
from youden.stats.kernels.precisions import Precisions

UNSEEN_NEGATIVES = 2.5
"""The 95% lower limit allows for up to so many negatives that outscore the whole sample: for half
where a negative weighs as a positive does, since the sampling error then covers the rest."""
HEAVY_NEGATIVE = 2.0
"""Where a negative weighs more than so many positives, the sample's top scores bias the value."""


def precision_at(fpr: Floats, tpr: Floats, prevalence: float | Floats) -> Floats:
    """Bayes' rule; NaN where nothing is predicted positive."""
    hits = tpr * prevalence
    with np.errstate(invalid="ignore"):
        return hits / (hits + fpr * (1 - prevalence))


def measure_average_precision(tally: Tally, prevalence: float | None) -> Measured:
    """At the data's own prevalence when none is given. Needs both classes."""
    positive, negative = tally.positive, tally.negative
    negative_scale = 1.0
    if prevalence is not None:
        negative_scale = positive.total / negative.total * (1 - prevalence) / prevalence
    precisions = Precisions(positive.mass, negative.mass, negative_scale, prevalence is not None)
    value, influence = precisions.value, ScannedInfluence(precisions, pooled=prevalence is None)
    variation = spread(tally, influence)

    bounds = None
    if tally.peaks is not None:
        is_resolved = not positive.mass[tally.unresolved()].any()
        bounds = (value, value) if is_resolved else _binning_bounds(tally, negative_scale)
    one_negative = negative.total / variation.sizes[1]
    heaviness = one_negative * negative_scale / positive.total * variation.sizes[0]
    outscored = precisions.diluted(UNSEEN_NEGATIVES * heaviness / (1 + heaviness) * one_negative)
    events = positive.size * value * (1 - value) / variation.design_effect
    size = effective_size(value, variation.variance, variation.sizes[0], events)
    interval = _Guarded(value, Wilson(value, size, variation.df), ratio(value, outscored) - 1)
    statistic = partial(average_precision_of, prevalence=prevalence)
    one_row = AREA_STEP / variation.sizes[0]
    return Measured(
        tally,
        value,
        influence,
        variation,
        interval,
        statistic,
        one_row,
        bounds,
        recovered_from=interval if heaviness > HEAVY_NEGATIVE else None,
    )


def average_precision_of(positive: Floats, negative: Floats, prevalence: float | None) -> Floats:
    hits, alarms = positive.cumsum(-1), negative.cumsum(-1)
    if prevalence is not None:
        alarms *= hits[..., -1:] / alarms[..., -1:] * (1 - prevalence) / prevalence
    precision = hits / np.maximum(hits + alarms, 1e-300)
    return np.asarray((positive * precision).sum(-1) / hits[..., -1])


@dataclass(slots=True)
class _Guarded(Interval):
    """Wilson's interval, reaching lower because a sample's top scores flatter precision."""

    value: float
    sampling: Wilson
    dilution: float
    """The value divided by what the unseen negatives would leave of it, less 1."""

    def limits(self, z: float) -> tuple[float, float]:
        lower, upper = self.sampling.limits(z)
        if not lower > 0:
            return lower, upper
        # The two losses add in quadrature on the log scale, which keeps the limit above 0.
        guard = math.log1p(self.dilution * (z / 1.96) ** 2)
        return self.value * math.exp(-math.hypot(math.log(self.value / lower), guard)), upper


def _binning_bounds(tally: Tally, negative_scale: float) -> tuple[float, float]:
    """At best a bin's positives all come first; at worst they follow its negatives one by one."""
    steps, total = np.flatnonzero(tally.positive.mass), tally.positive.total
    gain, negatives = (
        tally.positive.mass[steps] / total,
        tally.negative.mass * (negative_scale / total),
    )
    hits, alarms, own_alarms = gain.cumsum(), negatives.cumsum()[steps], negatives[steps]
    unresolved = tally.unresolved()[steps]
    tied = gain * hits / (hits + alarms)
    best = gain * hits / (hits + np.maximum(alarms - own_alarms, 0))
    worst = gain - alarms * np.log1p(gain / np.maximum(hits - gain + alarms, 1e-300))
    lowest, highest = (float(np.where(unresolved, term, tied).sum()) for term in (worst, best))
    return max(lowest, 0.0), min(highest, 1.0)
