"""Each group's difference from a reference group, or from the rest."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from youden.analyses.shared.contrast import Contrast, contrast
from youden.analyses.shared.measurement import Measurement, take_measure
from youden.data.budget import Budget
from youden.data.cases import Cases
from youden.data.dataset import Dataset
from youden.data.grouping import Key
from youden.data.groups import Groups
from youden.errors import Unusable, listed
from youden.ingest.keys import key_names
from youden.ingest.summaries import merged
from youden.schemas.measuring import Measuring
from youden.stats.groups.estimates import GroupEstimates
from youden.stats.groups.extremes import with_safe_tails
from youden.stats.groups.mean import means_of_others
from youden.stats.inference.difference import Mover, significance
from youden.stats.inference.intervals import Estimate, Interval, Wald, Widened, critical_value
from youden.stats.inference.variance import shared_covariance

NO_DIFFERENCE = Contrast(Estimate(math.nan), math.nan, math.nan)


def find_reference(values: list[str], keys: list[Key]) -> int:
    """The index of the key that has these values, as they are given or as keys spell them."""
    named = dict(value.split("=", 1) for value in values if "=" in value)
    if named.keys() == keys[0].keys():
        values = [named[name] for name in keys[0]]
    if len(values) != len(keys[0]):
        raise Unusable(f"`reference` needs one value for each of {listed(keys[0])}, in that order.")
    spellings = list(zip(values, key_names([*values]), strict=True))
    for index, key in enumerate(keys):
        if all(own in pair for own, pair in zip(key.values(), spellings, strict=True)):
            return index
    known = (" / ".join(value or "" for value in key.values()) for key in keys)
    raise Unusable(f"`reference` is {listed(values)}, but the groups are {listed(known)}.")


def from_reference(
    reference: Measurement, taken: list[Measurement], options: Measuring, budget: Budget
) -> Iterator[Contrast]:
    """Each group less one of them."""
    for one in taken:
        budget.checkpoint()
        if one is reference and one.measured:
            yield Contrast(Estimate(0.0), math.nan, math.nan)
        else:
            yield _between(one, reference, options, budget)


def from_rest(
    overall: Dataset, groups: Groups, taken: list[Measurement], options: Measuring, budget: Budget
) -> Iterator[Contrast]:
    """Each group less all other rows together, which are measured anew for each."""
    for number, one in zip(groups.grouping.in_key_order(), taken, strict=True):
        budget.checkpoint()
        if one.measured is None or len(taken) < 2:
            yield NO_DIFFERENCE
            continue
        if isinstance(overall.source, Cases):
            rows = np.flatnonzero(groups.of_rows() != number)
            rest = replace(overall, source=overall.source.take(rows))
        else:
            rest = merged(other.data for other in taken if other is not one)
        baseline = take_measure(rest, options, options.sign, options.threshold, budget)
        yield _between(one, baseline, options, budget)


def from_mean_of_rest(
    estimates: GroupEstimates, taken: list[Measurement], options: Measuring, budget: Budget
) -> list[Contrast]:
    """Each group less the others' mean by their sizes, which takes one pass for all of them."""
    defined = np.flatnonzero(np.isfinite(estimates.values))
    contrasts, estimates = [NO_DIFFERENCE] * len(taken), estimates.take(defined)
    if len(defined) < 2:
        return contrasts
    slack = np.zeros((2, len(defined))) if estimates.slack is None else estimates.slack
    slack = slack + np.average(slack, axis=1, weights=estimates.bases)[::-1, None]
    span, method = estimates.bounds[1] - estimates.bounds[0], options.ci_method
    assert method != "bootstrap"
    for index, others, (below, above) in zip(
        defined.tolist(), means_of_others(estimates), slack.T.tolist(), strict=True
    ):
        budget.checkpoint()
        own, (mean, error, correlation) = taken[index].measured, others
        assert own is not None
        if method == "none":
            contrasts[index] = Contrast(Estimate(own.value - mean), None, None)
            continue
        interval = Mover(
            own.value - mean,
            with_safe_tails(own.sampling_interval(method)),
            Wald(mean, error),
            correlation,
        )
        own_error = own.spread.standard_error
        joint = math.sqrt((own_error - error) ** 2 + 2 * (1 - correlation) * own_error * error)
        contrasts[index] = _tested(Widened(interval, below, above, (-span, span)), joint, options)
    return contrasts


def _between(this: Measurement, other: Measurement, options: Measuring, budget: Budget) -> Contrast:
    """By default from the two sides' own intervals, as the gap is.

    Holm's method reads p-values far out in their tails, where those intervals hold and the score
    test of a lone comparison does not.
    """
    first, second = this.measured, other.measured
    if options.ci_method != "auto" or first is None or second is None:
        return contrast(this, other, options, budget, paired=False)
    covariance = shared_covariance(first.tally, first.influence, second.tally, second.influence)
    product = first.spread.standard_error * second.spread.standard_error
    correlation = min(covariance / product, 1.0) if product > 0 else 0.0
    interval = Mover(first.value - second.value, first.default, second.default, correlation)
    own, others = first.binning_slack, second.binning_slack
    if this.threshold_used != other.threshold_used:
        own, others = this.moved_by, other.moved_by
    widened = Widened(interval, own[0] + others[1], own[1] + others[0], first.difference_bounds)
    variance = first.spread.variance + second.spread.variance - 2 * covariance
    return _tested(widened, math.sqrt(max(variance, 0)), options)


def _tested(interval: Interval, error: float, options: Measuring) -> Contrast:
    difference = interval.estimate(critical_value(options.confidence_level), error)
    return Contrast(difference, *significance(interval, "two_sided", 0.0))
