"""How far scores have moved from a baseline's, and what their labels should then show."""

import math
from dataclasses import dataclass
from typing import cast

import numpy as np

from youden.analyses.shared.baselines import ABSENT, UNMATCHED, Match, matches, with_groups
from youden.analyses.shared.endpoint import ROWS, Analysis
from youden.analyses.shared.notes import NO_SAMPLE_SIZE, UNDEFINED, Cause, explained, note
from youden.analyses.shared.provenance import counts, provenance
from youden.analyses.shared.scores import (
    class_totals,
    n_without_score,
    precision_of,
    without_labels,
)
from youden.caching import cached_property
from youden.data.budget import Budget
from youden.data.dataset import SCORED_FORMS, Dataset
from youden.data.submission import Needs, Submission
from youden.errors import Unusable
from youden.schemas.endpoints.drift import (
    BaselineCounts,
    Compared,
    DriftColumns,
    DriftData,
    DriftOptions,
    DriftResult,
    Estimated,
)
from youden.schemas.results import Note, Reply
from youden.stats.core.tally import Tally
from youden.stats.inference.intervals import Estimate, critical_value
from youden.stats.monitoring.distributions import (
    Distribution,
    ks_distance,
    ks_p_value,
    narrowest,
    psi,
)
from youden.stats.monitoring.estimation import Calibrated, Expectation, Formula
from youden.stats.summary.binning import Precision

NO_SCORES: Cause = "undefined", "The data, or its baseline, has no row with a score."
ONE_CLASS: Cause = "one_class", "The baseline's labelled rows do not hold both classes."
ONE_UNIT: Cause = "undefined", "The test needs two clusters on each side."
CASE_CONTROL: Cause = (
    "needs_prevalence",
    "A case-control baseline does not tell how often a score is positive. Set `sampling` to "
    "`cross_sectional` if its class sizes are the population's.",
)
SAME_RELATION: Cause = (
    "assumes_calibration",
    "These estimates assume that each score is positive as often as it was in the baseline. They "
    "cannot see a changed relation between score and label: only new labels can.",
)
NOTABLE_SHARE = 0.01
BY_CHANCE = 10
"""Rows' worth of the baseline. Without any drift, a larger share lies past both of its ends in
about one sample in two thousand."""


@dataclass
class _Baseline:
    """What is learnt from a baseline once, however many windows meet it."""

    data: Dataset
    precision: Precision

    @cached_property
    def scores(self) -> Distribution:
        return Distribution(without_labels(self.data).tally(-1), self.precision)

    @cached_property
    def calibrated(self) -> Calibrated | None:
        tally = self.data.tally(-1)
        return Calibrated.of(tally, self.precision) if tally.has_both_classes else None

    @cached_property
    def counts(self) -> BaselineCounts:
        return {
            "n_rows": self.scores.tally.negative.rows,
            **counts(self.data, class_totals(self.data)),
            "n_dropped": n_without_score(self.data),
        }


def drift(submission: Submission, options: DriftOptions, budget: Budget) -> Reply:
    if submission.baseline is None:
        raise Unusable(
            "There is nothing to compare with. Give `baseline` (`split_column` and "
            "`baseline_value`)."
        )
    has_labels = not class_totals(submission.baseline.overall).is_empty
    if not has_labels:
        options.refuse("threshold", "sampling", because="the baseline has no labels")
    precision = narrowest(map(precision_of, (submission.overall, submission.baseline.overall)))
    pairs, results = list(matches(submission)), []
    baseline: _Baseline | None = None
    for match in pairs:
        budget.checkpoint()
        if match.baseline is None:
            baseline = None
        elif baseline is None or baseline.data is not match.baseline:
            baseline = _Baseline(match.baseline, precision)
        results.append(_result(match, baseline, options, has_labels=has_labels))
    if has_labels:
        results[0]["notes"].append(note(SAME_RELATION, "estimated"))
    return with_groups(submission, pairs, results)


def _result(
    match: Match, baseline: _Baseline | None, options: DriftOptions, *, has_labels: bool
) -> DriftResult:
    tally = without_labels(match.data).tally(-1)
    compared: Compared = {
        "psi": math.nan,
        "ks": math.nan,
        "p_value": math.nan,
        "n_rows": tally.negative.rows,
        "confidence_level": options.confidence_level,
        "baseline": baseline.counts if baseline else None,
        **provenance(match.data, class_totals(match.data), options, "empirical", []),
        "n_dropped": n_without_score(match.data),
    }
    result = cast(DriftResult, compared)  # its other fields are optional
    cause = ABSENT if match.is_absent else NO_SCORES if baseline else UNMATCHED
    expected = None
    if baseline and not (tally.is_empty or baseline.scores.tally.is_empty):
        this, before = Distribution(tally, baseline.precision), baseline.scores
        cuts = before.deciles
        result["psi"] = psi(this.shares(cuts), this.size, before.shares(cuts), before.size)
        result["ks"] = distance = ks_distance(this, before)
        result["p_value"] = ks_p_value(distance, this, before)
        has_sizes = tally.has_variance and before.tally.has_variance
        explained(result, ONE_UNIT if has_sizes else NO_SAMPLE_SIZE)
        if has_labels:
            expected, cause = _expectation(tally, baseline, options)
    if has_labels:
        result["estimated"] = _estimated(expected, options)
        result["share_unsupported"] = expected.share_outside if expected else math.nan
        result["notes"] += _unsupported(expected) if expected else []
    return explained(result, cause)


def _expectation(
    tally: Tally, baseline: _Baseline, options: DriftOptions
) -> tuple[Expectation | None, Cause]:
    """With why an estimate may be null."""
    default = "case_control" if baseline.data.is_case_control else "cross_sectional"
    if (options.sampling or default) == "case_control":
        return None, CASE_CONTROL
    if baseline.calibrated is None:
        return None, ONE_CLASS
    return Expectation(baseline.calibrated, tally, options.sign, options.threshold), UNDEFINED


def _estimated(expected: Expectation | None, options: DriftOptions) -> Estimated:
    def estimate(formula: Formula) -> Estimate:
        found = expected.estimate(formula) if expected else None
        if found is None:
            return Estimate(math.nan)
        interval, error = found
        return interval.estimate(critical_value(options.confidence_level), error)

    estimated: Estimated = {
        "auc": estimate(Expectation.auc),
        "prevalence": estimate(Expectation.prevalence),
    }
    if options.threshold is not None:
        estimated["sensitivity"] = estimate(Expectation.sensitivity)
        estimated["specificity"] = estimate(Expectation.specificity)
        estimated["ppv"] = estimate(Expectation.ppv)
    return estimated


def _unsupported(expected: Expectation) -> list[Note]:
    cells, share = expected.baseline.cells, expected.share_outside
    rows = min(cells.positive.size + cells.negative.size, expected.tally.negative.size)
    if share <= max(NOTABLE_SHARE, min(BY_CHANCE / rows, 0.5)):
        return []
    message = (
        f"{share:.1%} of the rows score past all of the baseline's labelled rows. They are given "
        "the rate at its nearer end, and the intervals allow for any from there to certainty."
    )
    return [Note("outside_baseline", "estimated", message)]


def _backdrop(reply: Reply, options: DriftOptions, submission: Submission) -> Reply:
    """Both distribution functions, at the percentiles of each."""
    assert submission.baseline is not None
    if submission.groups is not None or math.isnan(reply["ks"]):
        return {}
    tallies = (without_labels(s.overall).tally(-1) for s in (submission, submission.baseline))
    curves = []
    for side in (Distribution(tally, np.float64) for tally in tallies):
        at = side.entries_at(np.linspace(0.001, 0.999, 500))
        scores, passed = side.tally.centres()[at], side.passed
        curves.append({"scores": scores, "below": passed[at], "up_to": passed[at + 1]})
    return {"curves": curves}


ENDPOINT = Analysis(
    name="drift",
    summary="How far scores have moved from a baseline's, and what their labels should then show",
    example={"scores": [0.2, 0.3, 0.45, 0.5, 0.65, 0.7, 0.8, 0.9], "baseline": ROWS},
    options=DriftOptions,
    result=DriftResult,
    analyse=drift,
    needs=lambda options: Needs(SCORED_FORMS, outcome="optional", bytes_per_row=160),
    backdrop=_backdrop,
    data=DriftData,
    columns=DriftColumns,
)
