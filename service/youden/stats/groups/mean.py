"""The mean of the groups' estimates, and each group against the mean of the others."""

import math
from collections.abc import Iterator

import numpy as np

from youden.stats.arrays import Floats, dot
from youden.stats.groups.estimates import GroupEstimates
from youden.stats.inference.intervals import (
    Interval,
    Rescaled,
    Wald,
    Widened,
    Wilson,
    effective_size,
)
from youden.stats.inference.scales import Scale, Transformed
from youden.stats.inference.variance import kish

_LEAST_SIZE = 1e-12
"""Such an interval is already all of 0 to 1. Extreme weights can round a size to 0."""


def weighted_mean(groups: GroupEstimates, shares: Floats) -> float:
    """`shares` add up to 1. Rounding never takes the mean past the values."""
    return float(np.clip(dot(shares, groups.values), groups.values.min(), groups.values.max()))


def mean_interval(
    groups: GroupEstimates, shares: Floats, *, sampled: bool, wald: bool = False
) -> tuple[Interval, float]:
    """The interval of the weighted mean, and its standard error.

    If the groups are `sampled` from many, the variance comes from the spread between them
    (MacKinnon and White 1985, J Econometrics 29:305), which needs no group to be large. If not, it
    comes from within each.
    """
    mean, squares = weighted_mean(groups, shares), shares * shares
    shared = dot(shares, groups.from_others(shares))
    if sampled:
        with np.errstate(divide="ignore", invalid="ignore"):
            terms = squares * np.square(groups.values - mean) / (1 - shares)
        variance, df = float(terms.sum()) + max(shared, 0), max(1 / float(squares.sum()) - 1, 1)
    else:
        terms = squares * groups.cautious_variances()
        within = float(terms.sum())
        seen = float(np.nansum(squares * groups.variances))
        if shared > 0 and seen > 0:  # what small groups do not show is shared as the rest is
            shared *= within / seen
        variance = max(within + shared, 0)
        df = 1 / dot(1 / groups.dfs.clip(min=1), np.square(terms / within)) if within else math.inf
    if groups.shared is not None:
        # A few clusters that run through many small groups may carry most of the variance.
        df = min(df, max(kish(np.square(abs(groups.shared).T @ shares)) - 1, 1))
    error, scale = math.sqrt(variance), Scale(groups.bounds)
    interval: Interval = Wald(mean, error, df, groups.bounds)
    if scale.name == "logit" and not wald:
        top, trials = groups.bounds[1], 1 / dot(squares, 1 / groups.trials)
        share = min(mean / top, 1.0)
        size = effective_size(share, variance / top / top, trials, trials * share * (1 - share))
        interval = Rescaled(Wilson(share, max(size, _LEAST_SIZE), df), top)
    elif scale.name == "log" and mean > 0 and not wald:
        interval = Transformed(mean, error, scale, df)
    if groups.slack is not None:
        below, above = (dot(shares, side) for side in groups.slack)
        interval = Widened(interval, below, above, groups.bounds)
    return interval, error


def means_of_others(groups: GroupEstimates) -> Iterator[tuple[float, float, float]]:
    """For each group: the others' mean by their bases, its error, and their correlation."""
    shares, variances = groups.bases / groups.bases.max(), groups.cautious_variances()
    covariances = groups.from_others(shares)
    rest = _sums_of_others(shares)
    within = _sums_of_others(shares * shares * variances)
    shared = dot(shares, covariances) - 2 * shares * covariances
    with np.errstate(divide="ignore", invalid="ignore"):
        means = _sums_of_others(shares * groups.values) / rest
        errors = np.sqrt((within + shared).clip(min=0)) / rest
        correlations = np.nan_to_num(covariances / rest / errors / np.sqrt(variances)).clip(-1, 1)
    return zip(means.tolist(), errors.tolist(), correlations.tolist(), strict=True)


def _sums_of_others(terms: Floats) -> Floats:
    """Those before plus those after, since the total less a large term would lose the rest."""
    before, after = terms.cumsum()[:-1], terms[::-1].cumsum()[-2::-1]
    return np.asarray(np.append(0.0, before) + np.append(after, 0.0))
