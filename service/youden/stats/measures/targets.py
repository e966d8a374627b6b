"""One rate where the other meets a target, as measures. The threshold is estimated too."""

from dataclasses import dataclass

import numpy as np

from youden.stats.arrays import Floats, Indices
from youden.stats.core.curve import Curve
from youden.stats.core.tally import Tally
from youden.stats.discrimination.tradeoff import ROUNDING, Sizes, Tradeoff
from youden.stats.inference.intervals import Interval
from youden.stats.inference.measured import MOST_CELLS, Measured
from youden.stats.inference.variance import Influence, spread
from youden.stats.measures.definition import Measure, Setting


@dataclass(slots=True)
class _AtTarget(Interval):
    value: float
    tradeoff: Tradeoff
    errors: Floats
    sizes: Sizes

    def limits(self, z: float) -> tuple[float, float]:
        if not z:
            return self.value, self.value
        lower = float(self.tradeoff.limit(self.errors, self.sizes, z, -1)[0])
        upper = float(self.tradeoff.limit(self.errors, self.sizes, z, 1)[0])
        return min(lower, self.value), max(upper, self.value)


def measure_at_target(tradeoff: Tradeoff, target: float) -> Measured:
    """The highest sensitivity at this specificity or more; or, mirrored, the reverse."""
    tally, errors = tradeoff.tally, np.array([1 - target])
    points = tradeoff.last_within(errors)
    point, sizes = int(points[0]), tradeoff.sizes(points)
    value = float(tradeoff.free[point])

    slope = tradeoff.slope(1 - target, float(sizes.held[0])) if tally.has_variance else 0.0
    # With no row past the threshold, the first that is short of it stands for the doubt.
    doubted = max(point, int(tradeoff.last_within(np.zeros(1))[0]) + 1)
    order = -1 if tradeoff.mirrored else 1
    free, held = (tally.positive, tally.negative)[::order]
    by_free = np.full(len(tally), -value / free.total)
    by_free[:point] += 1 / free.total
    by_held = np.full(len(tally), slope * tradeoff.held[doubted] / held.total)
    by_held[:doubted] -= slope / held.total
    by_positive, by_negative = (by_free[::order], by_held[::order])[::order]
    influence = Influence(by_positive, by_negative)

    def statistic(positive: Floats, negative: Floats) -> Floats:
        gained, lost = (mass[..., ::order].cumsum(-1) for mass in (positive, negative)[::order])
        is_within = lost <= (1 - target + ROUNDING) * lost[..., -1:]
        return np.asarray((gained * is_within).max(-1) / gained[..., -1] * (lost[..., -1] > 0))

    def cells() -> Indices:
        return tradeoff.curve.around(int(tradeoff.on_curve(points)[0]), MOST_CELLS // 2)

    bounds = None
    if tally.peaks is not None:
        bounds = value, value + float(tradeoff.binning_slack(points)[0])
    interval = _AtTarget(value, tradeoff, errors, sizes)
    variation = spread(tally, influence)
    one_row = 1 / variation.sizes[::order][0]
    measured = Measured(tally, value, influence, variation, interval, statistic, one_row, bounds)
    measured.cells, measured.recovered_from = cells, interval
    return measured


def _compute(tally: Tally, setting: Setting, *, mirrored: bool) -> Measured:
    assert setting.target is not None
    return measure_at_target(Tradeoff.of(tally, Curve.of(tally), mirrored=mirrored), setting.target)


SENSITIVITY_AT_SPECIFICITY = Measure(
    name="sensitivity_at_specificity",
    title="sensitivity at a specificity",
    compute=lambda tally, setting: _compute(tally, setting, mirrored=False),
    reads="ranks",
    takes=("target",),
    curve="roc",
)
SPECIFICITY_AT_SENSITIVITY = Measure(
    name="specificity_at_sensitivity",
    title="specificity at a sensitivity",
    compute=lambda tally, setting: _compute(tally, setting, mirrored=True),
    reads="ranks",
    takes=("target",),
    curve="roc",
)
