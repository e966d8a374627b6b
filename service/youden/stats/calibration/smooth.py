"""A smooth calibration curve, and its distance from the diagonal.

The curve is a logistic regression on a restricted cubic spline in the score's logit (Harrell 2015,
Regression Modeling Strategies, 2.4.5). ICI and E90 are Austin and Steyerberg's (2019, Stat Med
38:4051).
"""

import math
from collections.abc import Callable
from dataclasses import astuple, dataclass
from itertools import combinations

import numpy as np
from scipy.special import expit, logit

from youden.stats.arrays import Floats, changes, dot
from youden.stats.calibration.logistic import Fit, expected_covariance, fit_logistic, sandwich
from youden.stats.calibration.reliability import Reliability, binned
from youden.stats.calibration.risks import Risks
from youden.stats.inference.intervals import to_student
from youden.stats.inference.mixture import Terms

FOUR_KNOTS = np.array([0.05, 0.35, 0.65, 0.95])
FIVE_KNOTS = np.array([0.05, 0.275, 0.5, 0.725, 0.95])
FIVE_KNOTS_FROM = 100
"""Distinct scores in each class. The quantiles and this size are Harrell's."""
CLOSEST_KNOTS = 1e-3
"""As a share of their range. Closer ones, which ties give, would make the fit singular."""
FEW_SCORES = 5
"""A spline could pass through so many, so each gets its own observed rate."""
EVEN_POINTS = np.linspace(0, 1, 40)
CROWDED_POINTS = np.arange(0.05, 1, 0.1)
"""The curve is read at even steps, and at these quantiles, since skewed risks crowd into a step."""
MOST_POINTS = len(EVEN_POINTS) + len(CROWDED_POINTS) + 2
"""With the scores 0 and 1."""
FIRTH_ROUNDS = 3
"""Of finding leverages and refitting. More move the band by little beside its width."""
FIRTH_TOLERANCE = 1e-3
MOST_UNPENALISED_STEPS = 25
"""From Firth's fit, a maximum that takes more is as good as infinite."""
TRACE = 0.02
"""Of the penalty, which then keeps the curve finite, and all but 0 or 1 where a class is absent."""
_ROUNDING = 1e-9
"""Keeps a quantile that falls just on a step from hanging on the last digit of a sum."""


@dataclass(frozen=True, slots=True)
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


def spline_basis(x: Floats, knots: Floats) -> Floats:
    """Columns whose coefficients are a natural cubic spline's values at its increasing knots."""
    places = (np.concatenate((knots, x)) - knots[0]) / (knots[-1] - knots[0])
    ticks = places[: len(knots)]
    inside = np.minimum(places, 1)[:, np.newaxis]
    # Past the last knot each cubic goes on as its tangent, and nothing large has to cancel.
    past = np.maximum(inside - ticks[:-1], 0)
    cubics = past * past * (past + 3 * (places[:, np.newaxis] - inside)) / (1 - ticks[:-1])
    columns = np.ones((len(places), len(knots)))
    columns[:, 1], columns[:, 2:] = places, cubics[:, :-1] - cubics[:, -1:]
    return np.asarray(columns[len(knots) :] @ np.linalg.inv(columns[: len(knots)]))


def knots_of(risks: Risks) -> Floats:
    """At quantiles of the logits with both classes counting equally, so each span has both."""
    logits, (hits, misses) = risks.logits[::-1], risks.shares
    is_large = min(np.count_nonzero(hits), np.count_nonzero(misses)) >= FIVE_KNOTS_FROM
    shares = risks.mixture.class_shares
    balanced = (hits / shares[0] + misses / shares[1])[::-1]
    knots = _quantiles(logits, balanced, FIVE_KNOTS if is_large else FOUR_KNOTS)
    if knots[0] == knots[-1]:
        return np.array([logits[0], max(logits[-1], logits[0] + CLOSEST_KNOTS)])
    is_apart = knots[1:] - knots[:-1] > CLOSEST_KNOTS * (knots[-1] - knots[0])
    return np.concatenate((knots[:1], knots[1:][is_apart]))


def _spline(
    risks: Risks, z: float, checkpoint: Callable[[], None]
) -> tuple[Reliability, Floats] | None:
    """The curve over the uncertain entries, and its value at each of them."""
    scores, mass = risks.scores[risks.uncertain][::-1], risks.mass[risks.uncertain][::-1]
    even = np.minimum(scores[0] + (scores[-1] - scores[0]) * EVEN_POINTS, scores[-1])
    even[-1] = scores[-1]
    predicted = np.sort(np.concatenate((even, _quantiles(scores, mass, CROWDED_POINTS))))
    # A quantile can fall on an even step but for rounding.
    predicted = predicted[np.append(predicted[:-1] < predicted[1:] * (1 - _ROUNDING), True)]
    knots, at = knots_of(risks), logit(predicted)
    basis = spline_basis(np.concatenate((risks.logits, at)), knots)
    basis, read = basis[: len(scores)], basis[len(scores) :]
    penalised, added = _firth(risks, basis)
    if penalised is None:
        return None
    start, (hits, misses) = penalised.coefficients, risks.shares
    best = fit_logistic(basis, risks.shares, start, most_steps=MOST_UNPENALISED_STEPS)
    if best is None:
        nearly = hits + TRACE * added[0], misses + TRACE * added[1]
        best = fit_logistic(basis, nearly, start) or penalised

    variance = ((read @ expected_covariance(risks, penalised)) * read).sum(1)
    deviates: Floats | float = z
    if not risks.is_plain:
        covariance, effects, dfs = _sandwich_covariance(risks, penalised, checkpoint)
        seen = ((read @ covariance) * read).sum(1)
        variance = np.maximum(seen, variance * np.interp(at, knots, effects))
        deviates = np.interp(at, knots, [to_student(z, df) for df in dfs])
    centres, reach = (read @ start, read @ best.coefficients), deviates * np.sqrt(variance.clip(0))
    observed = expit(centres[1])
    # Where a class is scarce the penalty pulls towards a half, so the band goes round both fits.
    lower, upper = expit(np.minimum(*centres) - reach), expit(np.maximum(*centres) + reach)
    # As for a proportion of 0, nothing rules out a risk of 0 below the last positive.
    lower[at < risks.logits[hits > 0].min(initial=np.inf) - _ROUNDING] = 0
    upper[at > risks.logits[misses > 0].max(initial=-np.inf) + _ROUNDING] = 1
    nearest = (predicted[1:] + predicted[:-1]).searchsorted(2 * scores * (1 - _ROUNDING))
    share = np.bincount(nearest, mass, len(predicted)).astype(float, copy=False)
    return Reliability(predicted, observed, lower, upper, share), expit(basis @ best.coefficients)


def _firth(risks: Risks, basis: Floats) -> tuple[Fit | None, Terms]:
    """The fit with Firth's (1993) penalty, which is always finite, and the shares that it adds.

    Each entry gains half its leverage in rows of each class (Heinze and Schemper 2002, Stat Med
    21:2409). Wald's band around the unpenalised fit would be 0 to 1 wherever a class is absent.
    """
    (hits, misses), (positive, negative) = risks.shares, risks.row_shares
    # The first leverages are those of a flat curve.
    shares = added = hits + misses, hits + misses
    fit = fit_logistic(basis, shares, np.zeros(basis.shape[1]))
    for _ in range(FIRTH_ROUNDS):
        if fit is None:
            break
        weights = (shares[0] + shares[1]) * fit.fitted * (1 - fit.fitted)
        halves = (((basis @ fit.inverse) * basis).sum(1) * weights).clip(0, 1) / 2
        added = halves * positive, halves * negative
        shares = hits + added[0], misses + added[1]
        fit = fit_logistic(basis, shares, fit.coefficients, tolerance=FIRTH_TOLERANCE)
    return fit, added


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
    order = errors.argsort()
    return dot(mass, errors), float(_quantiles(errors[order], mass[order], np.array(0.9)))


def _quantiles(increasing: Floats, mass: Floats, shares: Floats) -> Floats:
    passed = mass.cumsum()
    return np.asarray(increasing[passed.searchsorted((shares - _ROUNDING) * passed[-1])])
