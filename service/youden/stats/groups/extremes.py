"""The gap between the highest and the lowest group, and their ratio.

Which groups are extreme is itself chance, so the limit on the side of equality holds for all pairs
at once (Tukey and Kramer; Hayter 1984, Ann Stat 12:61). The other limit needs no allowance: the
true gap is that of one pair, and no pair's limit is passed over. Each pair's limits come from its
groups' own intervals (Zou and Donner 2008; Donner and Zou 2012, Stat Methods Med Res 21:347).
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.special import ndtr

from youden.stats.arrays import Floats, Indices, dot
from youden.stats.confusion.exact import GuardedWilson
from youden.stats.groups.estimates import GroupEstimates
from youden.stats.inference.intervals import Estimate, Interval, Rescaled, Wilson, critical_value
from youden.stats.roots import root_between

CONTENDERS = 32
"""So many groups are tried for each end of each limit."""


def contenders(groups: GroupEstimates, level: float) -> Indices:
    """The groups that may set a limit: those whose rough limits lie farthest out, or in."""
    if len(groups) <= 4 * CONTENDERS:
        return np.arange(len(groups))
    errors = np.sqrt(groups.cautious_variances())
    # A group's part of a pair's reach, if the other's is alike.
    inner, outer = (z * errors / math.sqrt(2) for z in _deviates(level, len(groups)))
    values = groups.values
    ends = inner - values, values + inner, -outer - values, values - outer
    return np.unique([np.argpartition(end, CONTENDERS)[:CONTENDERS] for end in ends])


def extreme_values(values: Floats) -> tuple[float, float]:
    """The gap and the ratio. The ratio is NaN if a value is negative, or all are 0."""
    lowest, highest = float(values.min()), float(values.max())
    return highest - lowest, lowest / highest if highest > 0 <= lowest else math.nan


def gap_and_ratio(
    groups: GroupEstimates, chosen: Indices, intervals: Sequence[Interval], level: float
) -> tuple[Estimate, Estimate]:
    """`intervals` are those of the `chosen` groups, for sampling error."""
    gap, ratio = extreme_values(groups.values)
    some = groups.take(chosen)
    is_pair, correlations = ~np.eye(len(some), dtype=bool), _correlations(some)
    below, above = np.zeros((2, len(some))) if some.slack is None else some.slack
    lowest, highest = some.values - below, some.values + above
    for_all, for_one = _deviates(level, len(groups))
    guarded = intervals if len(groups) == 2 else [with_safe_tails(one) for one in intervals]
    down, up = _reaches(some, guarded, for_all)
    plain_down, plain_up = _reaches(some, intervals, for_one)

    def least_gaps(top: Floats, fall: Floats, bottom: Floats, rise: Floats) -> Floats:
        """For each pair, the least that the first can exceed the second by."""
        squares = (fall[:, None] - rise) ** 2 + 2 * (1 - correlations) * np.outer(fall, rise)
        least = top[:, None] - bottom - np.sqrt(squares)
        return np.asarray(np.nan_to_num(least, nan=-np.inf, neginf=-np.inf)[is_pair])

    def least_ratios(top: Floats, fall: Floats, bottom: Floats, rise: Floats) -> Floats:
        """The same for the first over the second: the lower root of Fieller's quadratic."""
        square, constant = bottom**2 - rise**2, (top**2 - fall**2).clip(min=0)[:, None]
        half = np.outer(top, bottom) - correlations * np.outer(fall, rise)
        roots = constant / (half + np.sqrt((half * half - square * constant).clip(min=0)))
        return np.asarray(np.nan_to_num(roots.clip(min=0))[is_pair])

    with np.errstate(all="ignore"):
        inner, outer = (lowest, down, highest, up), (lowest, plain_down, highest, plain_up)
        gap_limits = max(least_gaps(*inner).max(), 0), -least_gaps(*outer).min()
        ratio_limits = least_ratios(*outer).min(), 1 / max(least_ratios(*inner).max(), 1)
    widest = groups.bounds[1] - groups.bounds[0]
    return _holding(gap, *np.minimum(gap_limits, widest)), _holding(ratio, *ratio_limits)


def with_safe_tails(interval: Interval) -> Interval:
    """Far out, where the most extreme of many groups lies, Wilson's limits are too near."""
    if isinstance(interval, Rescaled):
        return Rescaled(with_safe_tails(interval.inner), interval.factor)
    if isinstance(interval, Wilson):
        return GuardedWilson(interval.value, interval.size, interval.df)
    return interval


def _holding(value: float, lower: float, upper: float) -> Estimate:
    if math.isnan(value):
        return Estimate(value)
    return Estimate(value, min(float(lower), value), max(float(upper), value))


def _reaches(groups: GroupEstimates, intervals: Sequence[Interval], z: float) -> Floats:
    """How far each interval reaches down, and up. With no limit, as far as the measure can."""
    limits = np.array([interval.limits(z) for interval in intervals])
    return np.asarray(np.abs(np.where(np.isnan(limits), groups.bounds, limits).T - groups.values))


def _correlations(groups: GroupEstimates) -> Floats:
    """Only shared clusters tie groups together. Variance that caution adds is not shared."""
    if groups.shared is None:
        return np.zeros((len(groups), len(groups)))
    errors = np.sqrt(groups.cautious_variances())
    scale = np.outer(errors, errors)
    covariances = (groups.shared @ groups.shared.T).toarray()
    return np.asarray((covariances / np.where(scale > 0, scale, np.inf)).clip(-1, 1))


def _deviates(level: float, n_groups: int) -> tuple[float, float]:
    """The normal deviate for all pairs at once, and that for one."""
    return all_pairs_deviate(level, n_groups), critical_value(level)


@lru_cache(maxsize=64)
def all_pairs_deviate(level: float, n_groups: int) -> float:
    """The quantile of the range of so many normal values, over the root of 2."""
    if n_groups == 2:
        return critical_value(level)
    lowest, step = np.linspace(-12, 12, 1201, retstep=True)
    density = n_groups * np.exp(-lowest * lowest / 2) * step / math.sqrt(2 * math.pi)

    def excess(width: float) -> float:
        outside = (ndtr(lowest) + ndtr(-lowest - width)).clip(max=1 - 1e-16)
        return dot(density, np.exp((n_groups - 1) * np.log1p(-outside))) - level

    return root_between(excess, 0.0, 24.0) / math.sqrt(2)
