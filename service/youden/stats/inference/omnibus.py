"""One test that several statistics of the same rows are all equal."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np
from scipy.special import cython_special as special

from youden.stats.arrays import Floats
from youden.stats.inference.difference import score_difference
from youden.stats.inference.measured import Measured
from youden.stats.inference.score_difference import Term
from youden.stats.inference.variance import spread_of_rows

DF_PER_CONTRAST = 4
"""With fewer degrees of freedom for each contrast, their covariance is too rough to invert."""
SINGULAR = 1e-9
"""An eigenvalue of the contrasts' correlations under this is rounding: a score repeats others."""


@dataclass(frozen=True, slots=True)
class Omnibus:
    method: Literal["chi_squared", "hotelling", "simes"]
    statistic: float
    df: int | None
    p_value: float


def joint_test(
    scores: list[tuple[Term, Floats]],
    like: Measured,
    *,
    is_wald: bool,
    checkpoint: Callable[[], None],
) -> Omnibus | None:
    """From each score's term and its rows' influences; None if the rows are too few for it.

    `is_wald` gives the chi-squared of DeLong, DeLong and Clarke-Pearson (1988). Otherwise their
    covariance grows by the mean factor that the score test puts on a pair, and the statistic
    is referred to Hotelling's (1931) distribution, so that two scores get that very test.
    `like` is any one of the scores.
    """
    variances, pairs, repeats = np.zeros((len(scores), len(scores))), {}, set()
    for i, j in combinations(range(len(scores)), 2):
        checkpoint()
        (first, own), (second, other) = scores[i], scores[j]
        pairs[i, j] = joint = spread_of_rows(like.tally, own - other, pooled=like.influence.pooled)
        variances[i, j] = variances[j, i] = joint.variance
        if not (joint.variance > 0 and first.variance + second.variance > 0):
            repeats.add(j)
    pairs = {pair: joint for pair, joint in pairs.items() if repeats.isdisjoint(pair)}
    if not pairs or np.isnan(variances).any():
        return None
    # The covariance of the differences from the first score follows from all pairs' variances.
    covariance = (variances[0, 1:, np.newaxis] + variances[0, 1:] - variances[1:, 1:]) / 2
    contrasts = np.array([term.value - scores[0][0].value for term, _ in scores[1:]])
    statistic, rank = _quadratic_form(contrasts, covariance)
    if math.isnan(statistic):
        return None
    if is_wald:
        return Omnibus("chi_squared", statistic, rank, special.chdtrc(float(rank), statistic))
    df, factor = min(joint.df for joint in pairs.values()), 0.0
    for (i, j), joint in pairs.items():
        test = score_difference(scores[i][0], scores[j][0], like, joint.variance, joint.df, [joint])
        factor += test.variance_at(0.0) / joint.variance / len(pairs)
    if (rank - 1) * DF_PER_CONTRAST > df or not factor > 0:
        return None
    statistic, left = statistic / factor, df - rank + 1
    p_value = special.fdtrc(float(rank), float(left), statistic * left / (rank * df))
    return Omnibus("hotelling", statistic, rank, p_value)


def _quadratic_form(contrasts: Floats, covariance: Floats) -> tuple[float, int]:
    """By the generalized inverse, with its rank. NaN if the scores differ where nothing varies."""
    scales = np.sqrt(covariance.diagonal())
    if not scales.any():
        return math.nan, 0
    scales[scales == 0] = scales.max()
    sizes, directions = np.linalg.eigh(covariance / scales / scales[:, np.newaxis])
    squares, is_kept = np.square(contrasts / scales @ directions), sizes > SINGULAR
    if squares[~is_kept].sum() > SINGULAR * max(squares.sum(), 1):
        return math.nan, 0
    return float((squares[is_kept] / sizes[is_kept]).sum()), int(is_kept.sum())


def simes(statistics: Floats, p_values: Floats) -> Omnibus:
    """Simes's (1986, Biometrika 73:751) test that all of some nulls hold. NaN is no test.

    It needs no covariance, and so suits any number of scores. Its statistic is the largest.
    """
    is_tested = ~np.isnan(p_values)
    ordered = np.sort(p_values[is_tested])
    if not len(ordered):
        return Omnibus("simes", math.nan, None, math.nan)
    p_value = (ordered * len(ordered) / np.arange(1, len(ordered) + 1)).min()
    return Omnibus("simes", float(np.abs(statistics[is_tested]).max()), None, float(p_value))
