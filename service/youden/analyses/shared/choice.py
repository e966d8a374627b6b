"""What a sample leaves in doubt about the threshold that a criterion chooses."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from youden.stats.arrays import Indices
from youden.stats.core.curve import Curve
from youden.stats.core.tally import Tally
from youden.stats.discrimination.threshold_limits import (
    optimum_limits,
    ppv_limits,
    scores_enclosing,
)
from youden.stats.discrimination.thresholds import Criterion, merits
from youden.stats.discrimination.tradeoff import Tradeoff
from youden.stats.inference.intervals import Estimate
from youden.stats.measures.targets import measure_at_target

_INSIDE_THE_DATA = "youden", "closest_top_left"
"""Calling all rows alike is never their optimum, so their limits stop at the scores seen."""


class Doubt(NamedTuple):
    thresholds: tuple[float, float] | None
    """Limits for the population's best threshold, if one was chosen and there are intervals."""
    at_target: Estimate | None


def doubt_of(tally: Tally, curve: Curve, criterion: Criterion, best: Indices, z: float) -> Doubt:
    """`best` are the points that were chosen, if any. Needs both classes."""
    at_target, points = None, (0, len(tally))
    if criterion.is_constrained:
        tradeoff = Tradeoff.of(tally, curve, mirrored=criterion.name == "min_sensitivity")
        at_target, points = (_at_ppv if criterion.name == "min_ppv" else _at_rate)(
            tradeoff, criterion, z
        )
    elif tally.has_variance:
        points = optimum_limits(tally, curve, criterion, int(best[len(best) // 2]), z)
    if not (len(best) and tally.has_variance):
        return Doubt(None, at_target)
    first, last = min(points[0], int(best[0])), max(points[1], int(best[-1]))
    if criterion.name in _INSIDE_THE_DATA:
        first, last = max(first, 1), min(last, len(tally) - 1)
    lower, upper = scores_enclosing(tally, first, last)
    chosen = tally.thresholds(best[[0, -1]]).tolist()
    return Doubt((min(lower, *chosen), max(upper, *chosen)), at_target)


def _at_rate(
    tradeoff: Tradeoff, criterion: Criterion, z: float
) -> tuple[Estimate, tuple[int, int]]:
    measured, tally = measure_at_target(tradeoff, criterion.target), tradeoff.tally
    if not tally.has_variance:
        return Estimate(measured.value), (0, len(tally))
    estimate = measured.with_binning(measured.default).estimate(z, measured.spread.standard_error)
    errors = np.array([1 - criterion.target])
    sizes = tradeoff.sizes(tradeoff.last_within(errors))
    ends = np.concatenate([tradeoff.farthest(errors, sizes, z, side) for side in (-1, 1)])
    # Of thresholds that gain as much, the one that errs least is the one chosen.
    ends[0] = np.searchsorted(tradeoff.free, tradeoff.free[ends[0]])
    first, last = sorted(tradeoff.on_curve(ends).tolist())
    return estimate, (first, last)


def _at_ppv(tradeoff: Tradeoff, criterion: Criterion, z: float) -> tuple[Estimate, tuple[int, int]]:
    tally = tradeoff.tally
    # The point that just meets the target; the first, which finds no one, if none does.
    point = int(merits(tradeoff.curve, replace(criterion, assurance=0)).argmax())
    value = float(tradeoff.free[point])
    if not tally.has_variance:
        return Estimate(value), (0, len(tally))
    points, (lower, upper) = ppv_limits(tradeoff, criterion, point, z)
    upper += float(tradeoff.binning_slack(np.array([point]))[0])
    return Estimate(value, min(lower, value), min(max(upper, value), 1.0)), points
