"""A loss as a share of the loss of predicting the prevalence for everyone."""

import math

from youden.stats.calibration.losses import LARGE_LOSS, Dispersed
from youden.stats.inference.intervals import Estimate, Widened, doubt
from youden.stats.inference.measured import Measured
from youden.stats.inference.mixture import Mixture
from youden.stats.inference.scales import POSITIVE
from youden.stats.inference.variance import Influence, spread


def scaled_brier(brier: Measured, mixture: Mixture, z: float) -> Estimate:
    """1 is perfect, and 0 no better than the prevalence (Steyerberg et al. 2010)."""
    positive, negative = mixture.class_shares
    share = _share_of_null(brier, mixture, (negative**2, positive**2), 1.0, z)
    negated = share.rescaled(-1, 1)
    return Estimate(negated.value, negated.upper, negated.lower, share.standard_error)


def normalized_entropy(log_loss: Measured, mixture: Mixture, z: float) -> Estimate:
    """0 is perfect, and 1 no better than the prevalence (He et al. 2014)."""
    positive, negative = mixture.class_shares
    null = math.log1p(negative / positive), math.log1p(positive / negative)
    return _share_of_null(log_loss, mixture, null, LARGE_LOSS, z)


def _share_of_null(
    loss: Measured, mixture: Mixture, null: tuple[float, float], large: float, z: float
) -> Estimate:
    """`null` is what the prevalence loses on a positive and on a negative, and `large` what a
    confident mistake does. The prevalence minimises that mean, so its own error adds nothing."""
    divisor = mixture.class_shares[0] * null[0] + mixture.class_shares[1] * null[1]
    value = loss.value / divisor
    if not math.isfinite(value):
        return Estimate(value)
    variation, own = loss.spread, loss.influence
    if mixture.prevalence is None:
        shifts = [value * (side - divisor) * mixture.scales[0] for side in null]
        influence = Influence(own.positive - shifts[0], own.negative - shifts[1], pooled=True)
        variation = spread(loss.tally, influence)
    error = variation.standard_error / divisor
    # As for the loss itself, the variance is a cautious one until mistakes accumulate.
    observed = error * error / value if value and error >= 0 else 0.0
    cautious = large / mixture.units(variation.sizes) / divisor
    weight = doubt(mixture.events(loss.value / large, variation))
    interval = Dispersed(value, observed + weight * max(cautious - observed, 0), variation.df)
    below, above = loss.binning_slack
    return Widened(interval, below / divisor, above / divisor, POSITIVE).estimate(z, error)
