"""A measure taken in every group: one by one, or for many small groups in one kernel call."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from youden.analyses.shared.measurement import Measurement, take_measure
from youden.data.budget import Budget
from youden.data.cases import Cases, TwoClasses
from youden.data.dataset import Dataset
from youden.data.groups import Groups
from youden.schemas.measuring import Measuring
from youden.stats.arrays import Floats, Indices, Numbers
from youden.stats.confusion.table import FN, FP, TN, TP, ConfusionTable
from youden.stats.core.tally import in_precision
from youden.stats.groups.estimates import SHARES, GroupEstimates, of_pairs, of_shares
from youden.stats.inference.variance import cluster_totals, unbiased
from youden.stats.kernels.segmented import areas_by_group, cells_by_group

KERNEL_BYTES_PER_GROUP = 320
"""The kernel's results, and the arrays that are worked out from them."""


@dataclass(frozen=True, slots=True)
class Measurements:
    """Of every group, also those whose value is NaN."""

    estimates: GroupEstimates
    masses: Floats
    """Two rows: each group's positives, and its negatives."""
    of: Callable[[Indices], list[Measurement]]
    """Gives a few groups' whole measurements. The indices increase."""


def one_by_one(groups: Groups, options: Measuring, budget: Budget) -> Measurements:
    """For any measure and any data. The groups are in the order of their keys."""
    taken = [take_measure(d, options, options.sign, options.threshold, budget) for _, d in groups]
    columns = []
    for one in taken:
        budget.checkpoint()
        columns.append(_described(one, options))
    estimates = GroupEstimates(*np.array(columns).reshape(-1, 5).T)
    measured = [one.measured for one in taken]
    if bounds := next((one.bounds for one in measured if one), None):
        estimates = replace(estimates, bounds=bounds, slack=_slack(taken), shared=_shared(taken))
    masses = np.array([(one.tally.positive.total, one.tally.negative.total) for one in taken]).T
    return Measurements(estimates, masses, lambda chosen: [taken[at] for at in chosen])


def has_kernel(data: Dataset, options: Measuring) -> bool:
    """Whether `all_at_once` serves this data and this measure."""
    cases = data.source
    if not isinstance(cases, Cases) or not isinstance(cases.outcome, TwoClasses):
        return False
    is_simple = cases.clusters is None and not cases.is_reweighted
    return is_simple and (options.measure == "auc" or _is_share(options))


def all_at_once(data: Dataset, groups: Groups, options: Measuring, budget: Budget) -> Measurements:
    """The same numbers as `one_by_one`, with no Python object for each group."""
    assert isinstance(data.source, Cases)
    assert isinstance(data.source.outcome, TwoClasses)
    budget.reserve(KERNEL_BYTES_PER_GROUP * len(groups))
    known, sample, numbers = data.source.outcome.known, data.sample, groups.of_rows()
    labelled = numbers if known is None else numbers[known]
    if options.measure == "auc":
        areas = areas_by_group(sample, options.sign, labelled, len(groups), budget.checkpoint)
        masses = areas.masses
        sizes = masses * (masses / np.where(masses > 0, areas.squared_masses, 1))
        estimates = of_pairs(areas.values, areas.variances, sizes, masses)
    else:
        if not data.is_predicted:
            reaches = np.greater_equal if options.sign == 1 else np.less_equal
            threshold = in_precision(np.array(options.threshold), sample.scores.dtype.type)
            sample = replace(sample, scores=reaches(sample.scores, threshold))
        cells, squared = cells_by_group(sample, labelled, len(groups))
        masses = cells[[TP, FP]] + cells[[FN, TN]]
        estimates = of_shares(options.measure, cells, squared)

    def measured(chosen: Indices) -> list[Measurement]:
        return [
            take_measure(own, options, options.sign, options.threshold, budget)
            for own in _datasets(data, numbers, chosen, len(groups))
        ]

    return Measurements(estimates, masses, measured)


def _datasets(data: Dataset, numbers: Numbers, chosen: Indices, n_groups: int) -> list[Dataset]:
    assert isinstance(data.source, Cases)
    is_chosen = np.zeros(n_groups, bool)
    is_chosen[chosen] = True
    rows = np.flatnonzero(is_chosen[numbers])
    rows = rows[numbers[rows].argsort(kind="stable")]
    parts = np.split(rows, numbers[rows].searchsorted(chosen[1:]))
    return [replace(data, source=data.source.take(part)) for part in parts]


def _is_share(options: Measuring) -> bool:
    """A given prevalence, or an unknown one, makes it more than a share of the rows."""
    is_own = options.prevalence is None and options.sampling != "case_control"
    return options.measure in SHARES and is_own


def _described(taken: Measurement, options: Measuring) -> tuple[float, ...]:
    """A group's value, variance, trials, degrees of freedom and base, as in `GroupEstimates`."""
    if taken.measured is None:
        return (math.nan,) * 5
    value, variation, tally = taken.measured.value, taken.measured.spread, taken.tally
    sizes, masses = (
        np.array(variation.sizes),
        np.array([tally.positive.total, tally.negative.total]),
    )
    if _is_share(options):
        table = ConfusionTable.at(tally, taken.setting.point)
        found = of_shares(options.measure, np.array(table.mass), np.array(table.squared, float))
        variance, trials = float(found.variances), float(found.trials)
        if table.by_cluster is not None:
            share = table.proportion(*SHARES[options.measure])
            variance, trials = share.variance, min(trials, share.df + 1)
        return value, variance, trials, trials - 1, float(found.bases)
    classes = taken.measure.classes
    if classes == "both":
        found = of_pairs(np.array(value), np.array(variation.variance), sizes, masses)
        return value, variation.variance, float(found.trials), float(found.dfs), float(found.bases)
    counted = {"positive": [0], "negative": [1], "either": [0, 1]}[classes]
    trials = float(sizes[counted].sum())
    return value, variation.variance, trials, trials - 1, float(masses[counted].sum())


def _slack(taken: list[Measurement]) -> Floats | None:
    """Predictions are exact at the thresholds used, so need no slack if those are one."""
    is_moved = len({one.threshold_used for one in taken if one.measured}) > 1
    slack = np.zeros((len(taken), 2))
    for index, one in enumerate(taken):
        if one.measured:
            slack[index] = one.moved_by if is_moved else one.measured.binning_slack
    return slack.T if slack.any() else None


def _shared(taken: list[Measurement]) -> csr_array | None:
    """Each cluster's influence on each group, scaled so that their products are covariances."""
    lengths, clusters, influences = np.zeros(len(taken) + 1, np.intp), [], []
    for index, one in enumerate(taken, 1):
        if one.measured and one.measured.tally.is_clustered:
            codes, totals = cluster_totals(one.measured.tally, one.measured.influence)
            lengths[index] = len(codes)
            clusters.append(codes)
            influences.append(totals * math.sqrt(unbiased(max(len(codes), 2))))
    if not clusters:
        return None
    distinct, columns = np.unique(np.concatenate(clusters), return_inverse=True)
    if len(distinct) == len(columns):
        return None
    parts = np.concatenate(influences), columns, lengths.cumsum()
    return csr_array(parts, shape=(len(taken), len(distinct)))
