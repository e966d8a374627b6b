"""A smooth calibration curve, and its distance from the diagonal.

The curve is a logistic regression on a restricted cubic spline in the score's logit (Harrell 2015,
Regression Modeling Strategies, 2.4.5). ICI and E90 are Austin and Steyerberg's (2019, Stat Med
38:4051).
"""

import math
from collections.abc import Callable
from dataclasses import astuple, dataclass
from itertools import combinations, pairwise

import numpy as np
from scipy.special import expit, logit

from youden.stats.arrays import Floats, changes, dot
from youden.stats.calibration.logistic import Fit, expected_covariance, fit_logistic, sandwich
from youden.stats.calibration.reliability import Reliability, binned
from youden.stats.calibration.risks import Risks
from youden.stats.inference.intervals import to_student
from youden.stats.inference.mixture import Terms
from youden.stats.kernels import spline

FOUR_KNOTS = np.array([0.05, 0.35, 0.65, 0.95])
FIVE_KNOTS = np.array([0.05, 0.275, 0.5, 0.725, 0.95])
FIVE_KNOTS_FROM = 100
"""Distinct scores in each class. The quantiles and this size are Harrell's."""
CLOSEST_KNOTS = 1e-3
"""As a share of their range. Closer ones, which ties give, would make the fit singular."""
FEW_SCORES = 5
"""A spline could pass through so many, so each gets its own observed rate."""
EVEN_POINTS = 40
CROWDED_POINTS = np.arange(0.05, 1, 0.1)
"""The curve is read at even steps, and at these quantiles, since skewed risks crowd into a step."""
MOST_POINTS = EVEN_POINTS + len(CROWDED_POINTS) + 2
"""With the scores 0 and 1."""
FIRTH_ROUNDS = 3
"""Of finding leverages and refitting. More move the band by little beside its width."""
FIRTH_TOLERANCE = 1e-3
MOST_UNPENALISED_STEPS = 25
"""From Firth's fit, a maximum that takes more is as good as infinite."""
TRACE = 0.02
"""Of the penalty, which then keeps the curve finite, and all but 0 or 1 where a class is absent."""
_NINE_TENTHS = np.array([0.9])


@dataclass(slots=True)
class Smooth:
    curve: Reliability
    ici: float = math.nan
    """The mean distance between a row's score and the curve."""
    e90: float = math.nan
    """The distance that 90% of rows do not pass."""


def smooth_calibration(risks: Risks, z: float, checkpoint: Callable[[], None]) -> Smooth:
    """Needs both classes, and at most some hundreds of entries.

    Scores of 0 and 1 have no logit, and are points of their own.
    """
    inner = risks.uncertain
    if inner.stop - inner.start <= FEW_SCORES:
        curve = binned(risks, np.flatnonzero(changes(risks.scores)), z, checkpoint)
        return Smooth(curve, *_distances(curve.errors, curve.share))
    found = _spline(risks, z, checkpoint)
    if found is None:
        return Smooth(Reliability.empty())
    curve, fitted = found
    errors, mass = np.abs(fitted - risks.scores[inner]), risks.mass[inner]
    if len(fitted) < len(risks):
        starts = np.unique([0, inner.start, inner.stop % len(risks)])
        ends = np.array(astuple(binned(risks, starts, z, checkpoint)))
        zero, one = ends[:, : int(inner.stop < len(risks))], ends[:, ends.shape[1] - 1 :]
        one = one[:, : min(inner.start, 1)]
        curve = Reliability(*np.hstack((zero, np.array(astuple(curve)), one)))
        certain = Reliability(*np.hstack((zero, one)))
        errors, mass = np.append(errors, certain.errors), np.append(mass, certain.share)
    return Smooth(curve, *_distances(errors, mass))


def knots_of(risks: Risks) -> Floats:
    """At quantiles of the logits with both classes counting equally, so each span has both."""
    logits, (hits, misses), shares = risks.logits, risks.shares, risks.mixture.class_shares
    is_large = min(np.count_nonzero(hits), np.count_nonzero(misses)) >= FIVE_KNOTS_FROM
    balanced = hits / shares[0] + misses / shares[1]
    knots = _quantiles(logits, balanced, FIVE_KNOTS if is_large else FOUR_KNOTS).tolist()
    if knots[0] == knots[-1]:
        return np.array([logits[-1], max(logits[0], logits[-1] + CLOSEST_KNOTS)])
    closest = CLOSEST_KNOTS * (knots[-1] - knots[0])
    return np.array([knots[0], *(high for low, high in pairwise(knots) if high - low > closest)])


def _spline(
    risks: Risks, z: float, checkpoint: Callable[[], None]
) -> tuple[Reliability, Floats] | None:
    """The curve over the uncertain entries, and its value at each of them."""
    scores, mass = np.ascontiguousarray(risks.scores[risks.uncertain]), risks.mass[risks.uncertain]
    crowded, predicted = _quantiles(scores, mass, CROWDED_POINTS), np.empty(MOST_POINTS)
    predicted = predicted[: spline.reading_points(scores, crowded, EVEN_POINTS, predicted)]
    knots, at, logits = knots_of(risks), logit(predicted), risks.logits
    basis = np.empty((len(logits) + len(at), len(knots)))
    spline.natural_basis(np.concatenate((logits, at)), knots, basis)
    basis, read = basis[: len(logits)], basis[len(logits) :]
    penalised, padded = _firth(risks, basis)
    if penalised is None:
        return None
    start, (hits, misses) = penalised.coefficients, risks.shares
    best = fit_logistic(basis, risks.shares, start, most_steps=MOST_UNPENALISED_STEPS)
    if best is None:
        nearly = hits + TRACE * (padded[0] - hits), misses + TRACE * (padded[1] - misses)
        best = fit_logistic(basis, nearly, start) or penalised

    variance = _variances(read, expected_covariance(risks, penalised))
    deviates: Floats | float = z
    if not risks.is_plain:
        covariance, effects, dfs = _sandwich_covariance(risks, penalised, checkpoint)
        seen = _variances(read, covariance)
        variance = np.maximum(seen, variance * np.interp(at, knots, effects))
        deviates = np.interp(at, knots, [to_student(z, df) for df in dfs])
    # Where a class is scarce the penalty pulls towards a half, so the band goes round both fits.
    found, reach = np.zeros((4, len(at))), deviates * np.sqrt(np.maximum(variance, 0.0))
    spline.band(read, best.coefficients, start, reach, found)
    observed, lower, upper, share = found
    # As for a proportion of 0, nothing rules out a risk of 0 below the last positive.
    of_hits, of_misses = logits[hits > 0], logits[misses > 0]
    lower[at < (of_hits[-1] - spline.ROUNDING if len(of_hits) else np.inf)] = 0
    upper[at > (of_misses[0] + spline.ROUNDING if len(of_misses) else -np.inf)] = 1
    spline.add_to_nearest(scores, mass, predicted, share)
    fitted = expit(basis.dot(best.coefficients))
    return Reliability(predicted, observed, lower, upper, share), fitted


def _firth(risks: Risks, basis: Floats) -> tuple[Fit | None, Terms]:
    """The fit with Firth's (1993) penalty, which is always finite, and the shares that it fits.

    Each entry gains half its leverage in rows of each class (Heinze and Schemper 2002, Stat Med
    21:2409). Wald's band around the unpenalised fit would be 0 to 1 wherever a class is absent.
    """
    seen, rows, shares = risks.shares, risks.row_shares, np.empty((2, len(basis)))
    padded = shares[0], shares[1]
    shares[:] = seen[0] + seen[1]  # the first leverages are those of a flat curve
    fit = fit_logistic(basis, padded, np.zeros(basis.shape[1]))
    for _ in range(FIRTH_ROUNDS):
        if fit is None:
            break
        spline.add_leverages(basis, fit.inverse, fit.fitted, *seen, *rows, shares)
        fit = fit_logistic(basis, padded, fit.coefficients, tolerance=FIRTH_TOLERANCE)
    return fit, padded


def _variances(basis: Floats, covariance: Floats) -> Floats:
    found = np.empty(len(basis))
    spline.variances_at(basis, np.ascontiguousarray(covariance), found)
    return found


def _sandwich_covariance(
    risks: Risks, fit: Fit, checkpoint: Callable[[], None]
) -> tuple[Floats, list[float], list[float]]:
    """From the variances of the coefficients and of their sums; and each one's design effect and
    degrees of freedom."""
    axes = np.eye(len(fit.coefficients))
    own = [sandwich(risks, fit, axis) for axis in axes]
    covariance = np.diag([one.variance for one in own])
    for i, j in combinations(range(len(axes)), 2):
        checkpoint()
        both = sandwich(risks, fit, axes[i] + axes[j]).variance
        covariance[i, j] = covariance[j, i] = (both - own[i].variance - own[j].variance) / 2
    return covariance, [one.design_effect for one in own], [one.df for one in own]


def _distances(errors: Floats, mass: Floats) -> tuple[float, float]:
    order = errors.argsort()[::-1]
    return dot(mass, errors), _quantiles(errors[order], mass[order], _NINE_TENTHS).item()


def _quantiles(decreasing: Floats, mass: Floats, shares: Floats) -> Floats:
    found = np.empty(len(shares))
    spline.quantiles(decreasing, mass, shares, found)
    return found
