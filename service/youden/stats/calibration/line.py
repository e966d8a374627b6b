"""The calibration intercept and slope (Cox 1958, Biometrika 45:562)."""

import math

import numpy as np

from youden.stats.arrays import Floats, blocks, dot
from youden.stats.calibration.logistic import Fit, fit_logistic, standard_error
from youden.stats.calibration.risks import Risks
from youden.stats.inference.intervals import Estimate, Wald
from youden.stats.kernels.parallel import on_each

SMALL_STEP = 1e-4
"""After a relative step under this, Newton's next would be under its square."""


def calibration_line(whole: Risks, fine: Risks, z: float) -> tuple[Estimate, Estimate]:
    """The intercept with the slope held at 1, and the slope. `fine` is a close copy of `whole`."""
    inner, tally = whole.uncertain, whole.tally
    present = [side.mass[inner] > 0 for side in (tally.positive, tally.negative)]
    if whole.is_certain_and_wrong or not (present[0].any() and present[1].any()):
        return Estimate(math.nan), Estimate(math.nan)
    intercept = _coefficient(whole, fine, z, is_slope=False)
    firsts = [flags.argmax() for flags in present]
    lasts = [len(flags) - 1 - flags[::-1].argmax() for flags in present]
    if lasts[0] <= firsts[1] or lasts[1] <= firsts[0]:
        return intercept, Estimate(math.nan)  # separated classes have no finite slope
    return intercept, _coefficient(whole, fine, z, is_slope=True)


def _coefficient(whole: Risks, fine: Risks, z: float, *, is_slope: bool) -> Estimate:
    """Fitted to the copy and finished by one step on every entry, unless that is not enough."""
    logits = fine.logits
    centre = logits[len(logits) // 2]  # the same slope, better conditioned
    if is_slope:
        basis = np.ones((len(logits), 2))
        basis[:, 1] = logits - centre
        fit = fit_logistic(basis, fine.shares, np.zeros(2))
    else:
        fit = fit_logistic(np.ones((len(logits), 1)), fine.shares, np.zeros(1), logits)
    if fine is not whole and not (fit and _finish(whole, fit, centre if is_slope else None)):
        return _coefficient(whole, whole, z, is_slope=is_slope)
    if fit is None:
        return Estimate(math.nan)
    error, df = standard_error(fine, fit)
    return Wald(float(fit.coefficients[-1]), error, df).estimate(z, error)


def _finish(whole: Risks, fit: Fit, centre: float | None) -> bool:
    """Take one more step, by the exact gradient; whether it was small. A slope has a `centre`."""
    inner, scales, logits = whole.uncertain, whole.mixture.scales, whole.logits
    hits, mass = whole.tally.positive.mass[inner], whole.mass[inner]
    level, slope = fit.coefficients[0], 1.0 if centre is None else fit.coefficients[1]

    def gradient(block: slice) -> tuple[float, float]:
        x = logits[block] if centre is None else logits[block] - centre
        work: Floats = x * -slope
        work -= level
        np.exp(np.minimum(work, 700, out=work), out=work)
        work += 1
        residuals = hits[block] * scales[0]
        residuals -= np.divide(mass[block], work, out=work)
        return residuals.sum(), dot(residuals, x)

    sums = np.sum(on_each(gradient, blocks(len(logits)), len(logits)), axis=0)
    step = fit.inverse @ sums[: len(fit.coefficients)]
    fit.coefficients += step
    return bool((abs(step) <= SMALL_STEP * (1 + abs(fit.coefficients))).all())
