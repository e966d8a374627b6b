"""How well probabilities match outcomes: every figure, from one pass over their tally."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from youden.stats.arrays import BLOCK, dot
from youden.stats.calibration.line import calibration_line
from youden.stats.calibration.losses import ClassSums, Losses
from youden.stats.calibration.reliability import Reliability, binned, equal_bins
from youden.stats.calibration.risks import Risks
from youden.stats.calibration.skill import normalized_entropy, scaled_brier
from youden.stats.calibration.smooth import Smooth, smooth_calibration
from youden.stats.inference.intervals import Estimate
from youden.stats.inference.measured import Measured

FINE_CELLS = 6000
"""Variances from so many runs of entries are those of all entries to about five digits."""
SMOOTHED_CELLS = 400
"""A curve through so many is that through all entries to about three decimals."""
_undefined = partial(Estimate, math.nan)


@dataclass(slots=True)
class Calibration:
    """What the data cannot give is NaN, or has no points."""

    brier: Estimate = field(default_factory=_undefined)
    scaled_brier: Estimate = field(default_factory=_undefined)
    log_loss: Estimate = field(default_factory=_undefined)
    normalized_entropy: Estimate = field(default_factory=_undefined)
    observed_expected: Estimate = field(default_factory=_undefined)
    intercept: Estimate = field(default_factory=_undefined)
    slope: Estimate = field(default_factory=_undefined)
    ece: float = math.nan
    curve: Reliability = field(default_factory=Reliability.empty)
    smooth: Smooth = field(default_factory=lambda: Smooth(Reliability.empty()))


def assess(
    risks: Risks, sums: ClassSums, bins: int, z: float, checkpoint: Callable[[], None]
) -> Calibration:
    """`sums` are those of the scores before they were binned, where they are known."""
    tally, mixture, fine = risks.tally, risks.mixture, risks.condensed(FINE_CELLS)
    if len(tally) > BLOCK and tally.peaks is None:
        losses = Losses(fine.tally, mixture.prevalence, risks.sums())
    else:
        losses = Losses(tally, mixture.prevalence, sums)
    brier, log_loss = losses.brier(), losses.log_loss()
    curve = binned(risks, equal_bins(risks, bins), z, checkpoint)
    found = Calibration(
        brier=_estimate(brier, z),
        log_loss=_estimate(log_loss, z),
        observed_expected=_estimate(losses.observed_expected(), z),
        ece=dot(curve.share, curve.errors),
        curve=curve,
    )
    if tally.has_both_classes:
        # Weights 1e200 apart leave no digits in a variance. The NaN that results gets its note.
        with np.errstate(over="ignore", invalid="ignore"):
            found.scaled_brier = scaled_brier(brier, mixture, z)
            found.normalized_entropy = normalized_entropy(log_loss, mixture, z)
            checkpoint()
            found.intercept, found.slope = calibration_line(risks, fine, z)
            found.smooth = smooth_calibration(fine.condensed(SMOOTHED_CELLS), z, checkpoint)
    return found


def _estimate(measured: Measured, z: float) -> Estimate:
    if not math.isfinite(measured.value):
        return Estimate(measured.value)
    return measured.with_binning(measured.default).estimate(z, measured.spread.standard_error)
