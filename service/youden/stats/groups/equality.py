"""The test that a measure is the same in every group."""

import math

import numpy as np
from scipy.special import chdtrc, fdtrc

from youden.stats.arrays import Floats, dot
from youden.stats.groups.estimates import GroupEstimates


def p_value_of_equality(groups: GroupEstimates) -> float:
    """The larger of two p-values for the spread between groups. NaN unless two show a variance.

    One takes each group's own variance, with degrees of freedom after Box (Brunner, Dette and Munk
    1997, JASA 92:1494), and holds however the variances differ. The other pools them, as Pearson's
    chi-squared does, and holds when a small group's own variance is too low by chance. Weights come
    from the design: Cochran's Q takes them from the variances, and so fails on small groups.
    """
    groups = groups.take(np.flatnonzero(np.isfinite(groups.variances) & (groups.dfs > 0)))
    if len(groups) < 2:
        return math.nan
    shares = groups.trials / groups.trials.sum()
    distances = groups.values - dot(shares, groups.values)
    if groups.slack is not None:
        below, above = groups.slack + (groups.slack @ shares)[::-1, None]
        distances = np.maximum(distances - below, 0) + np.minimum(distances + above, 0)
    between = dot(groups.trials, distances * distances)
    if not between or groups.values.min() == groups.values.max():
        return 1.0

    own = groups.trials * groups.variances
    terms = own * (1 - shares)
    independent, df = float(terms.sum()), len(groups) - 1
    per_trial, pooled_df = groups.variance_per_trial()
    pooled = (per_trial * pooled_df + between) / (pooled_df + df)
    expected, squares = _moments(groups, shares, own)
    if not (expected > 0 and squares > 0):
        return float(chdtrc(df, between / pooled))
    df_between = min(max(expected * expected / squares, 1), df)
    df_within = 1 / dot(1 / groups.dfs.clip(min=1), np.square(terms / independent))
    if groups.shared is not None:
        df_within = min(df_within, df_between * max(groups.shared.shape[1] - 1, 1))
    by_own = fdtrc(df_between, df_within, between / expected)
    return float(max(by_own, chdtrc(df, between / pooled * independent / expected)))


def cochran_p_value(groups: GroupEstimates) -> float:
    """Cochran's (1954, Biometrics 10:101) Q, of the independent groups whose variance is not 0."""
    groups = groups.take(np.flatnonzero(groups.variances > 0))
    if len(groups) < 2:
        return math.nan
    distances = groups.values - np.average(groups.values, weights=1 / groups.variances)
    return float(chdtrc(len(groups) - 1, dot(distances, distances / groups.variances)))


def _moments(groups: GroupEstimates, shares: Floats, own: Floats) -> tuple[float, float]:
    """The trace of the centred covariance matrix, and that of its square.

    The matrix is of the estimates, each times the root of its trials. `own` is its diagonal.
    """
    roots, squares = np.sqrt(shares), dot(own, own)
    along = own * roots
    if groups.shared is not None:
        scaled = groups.shared.multiply(np.sqrt(groups.trials)[:, None]).tocsr()
        along += groups.trials.sum() * roots * groups.from_others(shares)
        # The two products have the same sum of squares, and one may be far smaller.
        products = scaled @ scaled.T if scaled.shape[0] <= scaled.shape[1] else scaled.T @ scaled
        diagonal = scaled.power(2).sum(axis=1)
        squares += dot(products.data, products.data) - dot(diagonal, diagonal)
    common = dot(roots, along)
    return float(own.sum()) - common, squares - 2 * dot(along, along) + common * common


def products_needed(groups: GroupEstimates) -> tuple[int, int]:
    """With shared clusters: how many multiplications the test takes, and how many it keeps."""
    shared = groups.shared
    lengths = (
        np.bincount(shared.indices)
        if shared.shape[0] <= shared.shape[1]
        else np.diff(shared.indptr)
    )
    work = int(np.square(lengths, dtype=np.int64).sum())
    return work, min(work, min(shared.shape) ** 2)
