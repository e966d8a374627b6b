"""One measure across groups: its mean, its gap and ratio, and whether all are equal."""

import math
from dataclasses import replace

import numpy as np

from youden.analyses.shared.across_groups import Measurements, all_at_once, has_kernel, one_by_one
from youden.analyses.shared.contrast import Contrast
from youden.analyses.shared.endpoint import ROWS, Analysis
from youden.analyses.shared.group_differences import (
    find_reference,
    from_mean_of_rest,
    from_reference,
    from_rest,
)
from youden.analyses.shared.inference import interval_options
from youden.analyses.shared.measurement import Measurement, check_measurable, needs_of, take_measure
from youden.analyses.shared.notes import Cause, explained, note
from youden.analyses.shared.provenance import provenance
from youden.data.budget import Budget, Cost
from youden.data.grouping import Key
from youden.data.submission import Needs, Submission
from youden.errors import Unusable
from youden.schemas.data import PredictedColumns, PredictedData, Reading
from youden.schemas.endpoints.compare_groups import (
    Combined,
    ComparedGroup,
    CompareGroupsOptions,
    CompareGroupsResult,
)
from youden.schemas.results import Note, Reply
from youden.stats.groups.equality import cochran_p_value, p_value_of_equality, products_needed
from youden.stats.groups.estimates import SHARES, GroupEstimates
from youden.stats.groups.extremes import contenders, extreme_values, gap_and_ratio
from youden.stats.groups.mean import mean_interval, weighted_mean
from youden.stats.inference.difference import holm
from youden.stats.inference.intervals import Estimate, critical_value
from youden.stats.inference.variance import kish

SAMPLED_FROM = 30
"""From so many groups, the spread between them tells a variance well."""
MOST_RESTS = 20
"""Up to so many groups, each one's rest is measured anew, at the cost of all the rows each time."""
KERNEL_FROM = 200
"""With fewer groups, those that may set the gap's limits are most of them anyway."""
TOO_FEW: Cause = "too_few_groups", "Fewer than two groups have an estimate."
TOO_SMALL: Cause = "too_few_groups", "Fewer than two groups are large enough to show a variance."
NO_RATIO: Cause = "undefined", "A ratio needs a value above 0, and none below it."
NO_WEIGHT: Cause = "undefined", "No group that has an estimate counts for anything in `average`."
NO_OTHER_SIDE: Cause = "undefined", "The reference, or the rest, has no estimate."
IS_REFERENCE: Cause = "reference", "This group is the reference."
REST_AVERAGED: Cause = (
    "rest_averaged",
    f"With over {MOST_RESTS} groups, the rest is the other groups' mean, weighted by their sizes.",
)


def compare_groups(submission: Submission, options: CompareGroupsOptions, budget: Budget) -> Reply:
    data, groups = submission.overall, submission.groups
    if groups is None:
        raise Unusable("There are no groups to compare. Give `groups` or `group_by`.")
    check_measurable(data, options.definition, options.threshold)
    if data.is_predicted and "risk" not in options.definition.takes:
        options.refuse("threshold", "direction", because="the predictions are already made")
    if not options.list_groups and len(groups) >= KERNEL_FROM and has_kernel(data, options):
        found = all_at_once(data, groups, options, budget)
    else:
        found = one_by_one(groups, options, budget)
    # On a copy, so that the tally of all rows is let go.
    overall = take_measure(replace(data), options, options.sign, options.threshold, budget)
    result = _combined(found, overall, options, budget)
    del overall
    reply: Reply = dict(result)
    if options.list_groups:
        reply |= _listed(submission, found, options, budget, result["notes"])
    return reply


def _combined(
    found: Measurements, overall: Measurement, options: CompareGroupsOptions, budget: Budget
) -> Combined:
    defined = np.flatnonzero(np.isfinite(found.estimates.values))
    estimates, method = found.estimates.take(defined), options.ci_method
    assert method != "bootstrap"
    weights = {"rows": found.masses.sum(0), "positives": found.masses[0]}.get(options.average)
    weights = np.ones(len(defined)) if weights is None else weights[defined]
    groups_are = options.groups_are or (
        "sampled" if kish(weights) > SAMPLED_FROM - 0.5 else "fixed"
    )
    notes, level = overall.cautions(), options.confidence_level
    notes = [replace(one, field="overall") for one in notes]

    mean = gap = ratio = Estimate(math.nan)
    if weights.any():
        shares = weights / weights.sum()
        mean = Estimate(weighted_mean(estimates, shares))
        if method != "none":
            interval, error = mean_interval(
                estimates, shares, sampled=groups_are == "sampled", wald=method == "delong"
            )
            mean = interval.estimate(critical_value(level), error)
    elif len(defined):
        notes.append(note(NO_WEIGHT, "mean"))

    p_value = None if method == "none" else math.nan
    if len(defined) > 1:
        gap, ratio = map(Estimate, extreme_values(estimates.values))
        if method != "none":
            chosen = contenders(estimates, level)
            measured = [one.measured for one in found.of(defined[chosen])]
            intervals = [one.sampling_interval(method) for one in measured if one]
            gap, ratio = gap_and_ratio(estimates, chosen, intervals, level)
            p_value = _p_value(estimates, method, budget)
        for name, value, cause in ("ratio", ratio.value, NO_RATIO), ("p_value", p_value, TOO_SMALL):
            if value is not None and math.isnan(value):
                notes.append(note(cause, name))
    if overall.cause:
        notes.append(note(overall.cause, "overall"))
    result: Combined = {
        "mean": mean,
        "gap": gap,
        "ratio": ratio,
        "overall": overall.estimate,
        "p_value": p_value,
        "n_groups": len(found.estimates),
        "n_undefined": len(found.estimates) - len(defined),
        "measure": options.measure,
        "average": options.average,
        "groups_are": groups_are,
        **interval_options(options, overall.tally),
        **provenance(overall.data, overall.tally, options, "empirical", notes),
    }
    return explained(result, overall.cause or TOO_FEW)


def _p_value(estimates: GroupEstimates, method: str, budget: Budget) -> float:
    if estimates.shared is None and method == "delong":
        return cochran_p_value(estimates)
    if estimates.shared is not None:
        work, kept = products_needed(estimates)
        budget.pay([Cost(resampling=work, memory=16 * kept)])
    return p_value_of_equality(estimates)


def _listed(
    submission: Submission,
    found: Measurements,
    options: CompareGroupsOptions,
    budget: Budget,
    notes: list[Note],
) -> Reply:
    groups = submission.groups
    assert groups is not None
    keys, taken = [key for key, _ in groups], found.of(np.arange(len(groups)))
    reply: Reply = {}
    reference = None
    if options.reference:
        reference = find_reference(options.reference, keys)
        reply["reference"] = keys[reference]
        contrasts = list(from_reference(taken[reference], taken, options, budget))
    elif len(groups) <= MOST_RESTS:
        contrasts = list(from_rest(submission.overall, groups, taken, options, budget))
    else:
        contrasts = from_mean_of_rest(found.estimates, taken, options, budget)
        if options.measure not in SHARES or options.prevalence is not None:
            notes.append(note(REST_AVERAGED, "groups"))
    p_values = np.array([test.p_value for test in contrasts], float)
    # Of two groups, each is the other's rest, so there is one test.
    adjusted = (p_values if len(groups) == 2 else holm(p_values)).tolist()
    reply["groups"] = [
        _group(*parts, is_reference=index == reference)
        for index, parts in enumerate(zip(keys, taken, contrasts, adjusted, strict=True))
    ]
    return reply


def _group(
    key: Key, taken: Measurement, test: Contrast, adjusted: float, *, is_reference: bool
) -> ComparedGroup:
    group: ComparedGroup = {
        "key": key,
        "estimate": taken.estimate,
        "difference": test.difference,
        "p_value": test.p_value,
        "p_value_adjusted": None if test.p_value is None else adjusted,
        "n_positive": taken.tally.positive.rows,
        "n_negative": taken.tally.negative.rows,
        "notes": taken.cautions(),
    }
    if taken.threshold_used is not None:
        group["threshold_used"] = taken.threshold_used
    return explained(group, taken.cause or (IS_REFERENCE if is_reference else NO_OTHER_SIDE))


def _needs(options: CompareGroupsOptions) -> Needs:
    if isinstance(options, Reading):
        options.refuse("rolling", because="groups that overlap cannot be compared")
    needs = needs_of(options)
    forms = needs.forms & {"rows", "predictions", "summaries"}
    # A group's rest is one more copy of the rows, with its tally.
    return replace(needs, forms=forms, bytes_per_row=needs.bytes_per_row + 64 * options.list_groups)


ENDPOINT = Analysis(
    name="compare-groups",
    summary="One measure across groups: its mean, its gap and ratio, and whether all are equal",
    example=ROWS | {"groups": {"site": ["a", "b", "a", "a", "b", "b", "a", "a", "b", "b"]}},
    options=CompareGroupsOptions,
    result=CompareGroupsResult,
    analyse=compare_groups,
    needs=_needs,
    data=PredictedData,
    columns=PredictedColumns,
    repeats_for_groups=False,
)
