"""Confidence limits along the ROC curve, empirical or binormal."""

from typing import TypeAlias

import numpy as np

from youden.data.budget import Budget
from youden.schemas.endpoints.roc import Band
from youden.stats.arrays import Floats
from youden.stats.core.tally import Tally
from youden.stats.discrimination.auc import measure_auc
from youden.stats.discrimination.fit import Fit, joint_deviate
from youden.stats.discrimination.tradeoff import Tradeoff, simultaneous_deviate
from youden.stats.inference.intervals import critical_value

Limits: TypeAlias = tuple[Floats, Floats]
BLOCK = 4096
"""So many points at a time, since each takes a few hundred numbers of working memory."""


def empirical_limits(
    tradeoff: Tradeoff, rates: Floats, level: float, band: Band, budget: Budget, *, joined: bool
) -> Limits:
    """Of the TPR at each FPR; or, if the tradeoff is mirrored, of the FPR at each TPR.

    They are of the best rate that a threshold gives, or of the line that has the points `joined`.
    """
    z = critical_value(level)
    if band == "simultaneous":
        z = simultaneous_deviate(z, tradeoff.tally)
    errors = 1 - rates if tradeoff.mirrored else rates
    points = tradeoff.last_within(errors)
    sizes = tradeoff.sizes(points, budget.checkpoint)
    lower, upper = np.empty((2, len(rates)))
    for start in range(0, len(rates), BLOCK):
        budget.checkpoint()
        part = slice(start, start + BLOCK)
        lower[part] = tradeoff.limit(errors[part], sizes.at(part), z, -1, joined=joined)
        upper[part] = tradeoff.limit(errors[part], sizes.at(part), z, 1, joined=joined)
    if tradeoff.tally.peaks is not None and not joined:
        upper = np.minimum(upper + tradeoff.binning_slack(points), 1)
    return (1 - upper, 1 - lower) if tradeoff.mirrored else (lower, upper)


def fitted_limits(
    fit: Fit, tally: Tally, rates: Floats, level: float, band: Band, *, mirrored: bool = False
) -> Limits:
    """The same of a binormal fit. One to bins' middles is widened as its area's interval is."""
    z = critical_value(level)
    z = joint_deviate(z) if band == "simultaneous" else z
    lower, upper = fit.limits(rates, z, mirrored=mirrored)
    slack = max(measure_auc(tally).binning_slack) if fit.is_blurred else 0.0
    return np.maximum(lower - slack, 0), np.minimum(upper + slack, 1)


def holding(values: Floats, limits: Limits) -> Limits:
    """Where the curve rises straight up, one rate has several points, and its limits hold all."""
    return np.minimum(limits[0], values), np.maximum(limits[1], values)
