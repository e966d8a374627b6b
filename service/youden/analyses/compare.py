"""The difference from a baseline, paired or unpaired, and its test."""

import math
from collections.abc import Iterator

from youden.analyses.shared.baselines import (
    ABSENT,
    UNMATCHED,
    Match,
    differing_labels,
    matches,
    refuse_opposite_outcomes,
    with_groups,
)
from youden.analyses.shared.contrast import contrast
from youden.analyses.shared.endpoint import ROWS, Analysis
from youden.analyses.shared.inference import bootstrap_cost, interval_options, zero_width
from youden.analyses.shared.measurement import (
    Measurement,
    check_measurable,
    needs_of,
    take_measure,
)
from youden.analyses.shared.notes import NO_SAMPLE_SIZE, Cause, explained, note
from youden.analyses.shared.overlays import overlaid_curves
from youden.analyses.shared.provenance import counts, provenance
from youden.data.budget import Budget, Cost
from youden.data.dataset import Dataset
from youden.data.submission import Submission
from youden.errors import Unusable
from youden.schemas.endpoints.compare import (
    Adjusted,
    BaselineCut,
    ComparedColumns,
    ComparedData,
    CompareOptions,
    CompareResult,
    PairedRates,
)
from youden.schemas.options import sign_of
from youden.schemas.results import Note, Reply
from youden.stats.confusion.mcnemar import discordant, mcnemar_p_value
from youden.stats.inference.intervals import Estimate

PREVALENCE_DIFFERS: Cause = (
    "prevalence_differs",
    "The two sides' prevalences differ, which alone moves this measure. Give `prevalence`.",
)
NOT_COUNTS: Cause = (
    "not_applicable",
    "McNemar's test needs independent rows that weigh the same. `p_value` allows for the design.",
)
THRESHOLD_REUSED: Cause = (
    "threshold_reused",
    "`threshold` also cut the baseline, and leaves all of one side's scores above or below it. If "
    "the two are on different scales, give `baseline_threshold`.",
)
LIKE_PREVALENCES = 0.1
"""Prevalences within this share of each other move a measure too little to need a note."""


def compare(submission: Submission, options: CompareOptions, budget: Budget) -> Reply:
    _check_comparable(submission, options)
    pairs, paired = list(matches(submission)), submission.baseline is None
    return with_groups(submission, pairs, _results(pairs, options, budget, paired=paired))


def _sides(submission: Submission) -> tuple[Dataset, Dataset]:
    if submission.baseline is not None:
        return submission.overall, submission.baseline.overall
    if submission.overall.pair is None:
        raise Unusable(
            "There is nothing to compare with. For the same rows, give `baseline_scores` or "
            "`baseline_predictions` (`baseline_score_column`, `baseline_prediction_column`); for "
            "other rows, `baseline` (`split_column` and `baseline_value`)."
        )
    return submission.overall.pair


def _check_comparable(submission: Submission, options: CompareOptions) -> None:
    data, baseline = _sides(submission)
    refuse_opposite_outcomes(data, baseline)
    check_measurable(data, options.definition, options.threshold)
    check_measurable(baseline, options.definition, _baseline_threshold(options))
    because = "the predictions are already made"
    if baseline.is_predicted:
        options.refuse("baseline_threshold", "baseline_direction", because=because)
    if data.is_predicted:
        for name in (
            ("direction",) if "risk" in options.definition.takes else ("threshold", "direction")
        ):
            if baseline.is_predicted or f"baseline_{name}" in options.given():
                options.refuse(name, because=because)


def _baseline_sign(options: CompareOptions) -> int:
    return sign_of(options.baseline_direction or options.direction)


def _baseline_threshold(options: CompareOptions) -> float | None:
    return options.threshold if options.baseline_threshold is None else options.baseline_threshold


def _results(
    pairs: list[Match], options: CompareOptions, budget: Budget, *, paired: bool
) -> Iterator[CompareResult]:
    sign, threshold = _baseline_sign(options), _baseline_threshold(options)
    baseline: Measurement | None = None
    for match in pairs:
        budget.checkpoint()
        this = take_measure(match.data, options, options.sign, options.threshold, budget)
        if match.is_absent:
            this.cause = ABSENT
        if match.baseline is None:
            baseline = None
        elif baseline is None or baseline.data is not match.baseline:
            # A key's windows come one after another, so their baseline is measured once.
            baseline = take_measure(match.baseline, options, sign, threshold, budget)
        yield _result(this, baseline, options, budget, paired=paired)


def _result(
    this: Measurement,
    baseline: Measurement | None,
    options: CompareOptions,
    budget: Budget,
    *,
    paired: bool,
) -> CompareResult:
    alternative, margin = options.alternative, options.margin
    test = contrast(
        this, baseline, options, budget, paired=paired, alternative=alternative, margin=margin
    )
    notes = [] if options.ci_method == "auto" else zero_width(test.difference, "difference")
    unadjusted: Adjusted = {}
    unpaired: PairedRates = {}
    result: CompareResult = {
        "estimate": this.estimate,
        "baseline_estimate": baseline.estimate if baseline else Estimate(math.nan),
        "difference": test.difference,
        "statistic": test.statistic,
        "p_value": test.p_value,
        **unadjusted,
        **(_paired_rates(this, baseline, notes) if paired and baseline else unpaired),
        "paired": paired,
        "measure": options.measure,
        "alternative": alternative,
        "margin": margin,
        "baseline_direction": options.baseline_direction or options.direction,
        "baseline": counts(baseline.data, baseline.tally) if baseline else None,
        **interval_options(options, this.tally),
        **provenance(this.data, this.tally, options, "empirical", notes),
        **this.conditions(),
        **_baseline_cut(baseline),
    }
    notes += this.cautions()
    notes += _cautions(this, baseline) if baseline else [note(UNMATCHED, "baseline_estimate")]
    if baseline and options.baseline_threshold is None and _is_misplaced(this, baseline, paired):
        notes.append(note(THRESHOLD_REUSED, "baseline_threshold_used"))
    return explained(result, this.cause or (baseline.cause if baseline else UNMATCHED))


def _is_misplaced(this: Measurement, baseline: Measurement, paired: bool) -> bool:
    """Whether one threshold seems to suit only one side. Other rows may just lack high scores."""
    return baseline.is_uncut or (paired and this.is_uncut and baseline.threshold_used is not None)


def _paired_rates(this: Measurement, baseline: Measurement, notes: list[Note]) -> PairedRates:
    if this.measure.counted is None:
        return {}
    only_this, only_baseline = discordant(this.tally, baseline.tally, this.measure.counted)
    p_value = math.nan
    if not this.tally.is_plain or (this.population and this.population.given is not None):
        notes.append(note(NOT_COUNTS, "mcnemar_p_value"))
    elif this.measured:
        p_value = mcnemar_p_value(only_this, only_baseline)
    return {
        "discordant": {"only_this": only_this, "only_baseline": only_baseline},
        "mcnemar_p_value": p_value,
    }


def _baseline_cut(baseline: Measurement | None) -> BaselineCut:
    if baseline is None or baseline.threshold_used is None:
        return {}
    return {"baseline_threshold_used": baseline.threshold_used}


def _cautions(this: Measurement, baseline: Measurement) -> list[Note]:
    notes = baseline.cautions("baseline_") + differing_labels(this.data, baseline.data)
    if not baseline.tally.has_variance:
        notes.append(note(NO_SAMPLE_SIZE, "baseline_estimate"))
    if this.population and baseline.population and this.measured and baseline.measured:
        shares = this.population.prevalence, baseline.population.prevalence
        if not math.isclose(*shares, rel_tol=LIKE_PREVALENCES):
            notes.append(note(PREVALENCE_DIFFERS, "difference"))
    return notes


def _cost(data: Dataset, options: CompareOptions) -> Cost:
    """Each side is resampled for its own interval, and again for the difference."""
    if options.ci_method != "bootstrap":
        return Cost()
    sides = zip(data.pair or [data], (options.sign, _baseline_sign(options)), strict=False)
    is_cut = options.definition.reads == "predictions"
    entries = [2 if is_cut or side.is_predicted else side.n_entries(sign) for side, sign in sides]
    alone = (bootstrap_cost(data, [length], options.replicates) for length in entries)
    return sum(alone, bootstrap_cost(data, entries, options.replicates))


def _backdrop(reply: Reply, options: CompareOptions, submission: Submission) -> Reply:
    if submission.groups is not None:
        return {}
    signs = options.sign, _baseline_sign(options)
    return overlaid_curves(zip(_sides(submission), signs, strict=True), options)


ENDPOINT = Analysis(
    name="compare",
    summary="The difference from a baseline, paired or unpaired, and its test",
    example=ROWS | {"baseline_scores": [0.3, 0.1, 0.6, 0.2, 0.5, 0.4, 0.8, 0.7, 0.35, 0.9]},
    options=CompareOptions,
    result=CompareResult,
    analyse=compare,
    needs=needs_of,
    cost=_cost,
    backdrop=_backdrop,
    data=ComparedData,
    columns=ComparedColumns,
)
