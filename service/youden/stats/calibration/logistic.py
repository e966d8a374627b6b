"""Logistic regression of tallied outcomes, and its coefficients' variance under the design."""

import math
from dataclasses import dataclass

import numpy as np

from youden.stats.arrays import Floats
from youden.stats.calibration.risks import Risks
from youden.stats.inference.variance import Spread, spread
from youden.stats.kernels.newton import maximise_likelihood

EXACT = 1e-10
"""The relative step at which a fit stops: its standard errors are then right to as many digits."""
MOST_STEPS = 200
"""Ten are usual. Scores of 1e-300, or classes that barely overlap, take some dozens."""


@dataclass(slots=True)
class Fit:
    basis: Floats
    """A row for each entry, and a column for each coefficient."""
    coefficients: Floats
    inverse: Floats
    """Of the information, with masses as shares of the population."""
    fitted: Floats


def fit_logistic(
    basis: Floats,
    shares: tuple[Floats, Floats],
    start: Floats,
    offsets: Floats | None = None,
    *,
    tolerance: float = EXACT,
    most_steps: int = MOST_STEPS,
) -> Fit | None:
    """By maximum likelihood, from each class's shares; None if there is no maximum."""
    rows, columns = basis.shape
    fit = Fit(basis, start.copy(), np.empty((columns, columns)), np.empty(rows))
    offsets = np.zeros(rows) if offsets is None else offsets
    outputs = fit.coefficients, fit.inverse, fit.fitted
    is_found = maximise_likelihood(basis, offsets, *shares, tolerance, most_steps, *outputs)
    return fit if is_found else None


def sandwich(risks: Risks, fit: Fit, combination: Floats) -> Spread:
    """The spread of a weighted sum of the coefficients, from the residuals that were seen."""
    lever = fit.basis @ (fit.inverse @ combination)
    positive, negative = np.zeros((2, len(risks)))
    positive[risks.uncertain] = lever * (1 - fit.fitted)
    negative[risks.uncertain] = -lever * fit.fitted
    return spread(risks.tally, risks.mixture.influence(positive, negative))


def expected_covariance(risks: Risks, fit: Fit) -> Floats:
    """The sandwich that the fitted model expects of independent rows; for plain ones, glm's.

    Small samples understate the sandwich that they see, so this is its floor.
    """
    positive, negative = risks.row_shares
    if risks.is_plain:
        return fit.inverse * positive
    chance, levers = fit.fitted, fit.basis @ fit.inverse
    weighted = levers.T * (risks.mass[risks.uncertain] * chance * (1 - chance))
    found = (weighted * ((1 - chance) * positive + chance * negative)) @ levers
    if risks.mixture.prevalence is not None:  # the class sizes add nothing
        means, tally = weighted.sum(1), risks.tally
        found -= np.outer(means, means) * (1 / tally.positive.size + 1 / tally.negative.size)
    return np.asarray(found)


def standard_error(risks: Risks, fit: Fit) -> tuple[float, float]:
    """Of the last coefficient, and its degrees of freedom."""
    expected = float(expected_covariance(risks, fit)[-1, -1])
    if risks.is_plain:
        return math.sqrt(expected), math.inf
    seen = sandwich(risks, fit, np.eye(len(fit.coefficients))[-1])
    return math.sqrt(max(seen.variance, expected * seen.design_effect)), seen.df
