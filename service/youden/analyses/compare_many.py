"""Many scores of the same rows: their ranking, one test of them all, and their differences."""

import math
from collections.abc import Iterator

import numpy as np

from youden.analyses.shared.each_group import for_each_group
from youden.analyses.shared.endpoint import ROWS, Analysis
from youden.analyses.shared.inference import bootstrap_cost, interval_options
from youden.analyses.shared.measurement import (
    check_measurable,
    needs_of,
)
from youden.analyses.shared.notes import explained, note
from youden.analyses.shared.overlays import overlaid_curves
from youden.analyses.shared.provenance import provenance
from youden.analyses.shared.ranking import MOST_JOINT, Ranking, score_names
from youden.data.budget import Budget, Cost
from youden.data.cases import Cases
from youden.data.dataset import Dataset
from youden.data.submission import Needs, Submission
from youden.errors import TooLarge, Unusable, listed, quoted
from youden.schemas.endpoints.compare_many import (
    CompareManyOptions,
    CompareManyResult,
    ManyScoreColumns,
    ManyScores,
    NamedDifference,
)
from youden.schemas.results import Note, Reply
from youden.stats.inference.difference import holm

MOST_OVERLAID = 6
"""Each curve of a figure has a colour of its own. More scores are only ranked."""
BYTES_PER_PAIR = 2000
"""A difference and an estimate in the reply, and their JSON twice."""


def _compare(data: Dataset, options: CompareManyOptions, budget: Budget) -> CompareManyResult:
    comparison = Ranking(data, options, budget)
    contrasts, first = comparison.contrasts(), comparison.first
    statistics, p_values = np.array([(c.statistic, c.p_value) for c in contrasts.values()], float).T
    differences: list[NamedDifference] = [
        {
            "name": name,
            "baseline": baseline,
            "difference": test.difference,
            "statistic": test.statistic,
            "p_value": test.p_value,
            "p_value_adjusted": None if test.p_value is None else adjusted,
        }
        for ((name, baseline), test), adjusted in zip(
            contrasts.items(), holm(p_values).tolist(), strict=True
        )
    ]
    ranking = comparison.best_first()
    notes = list(_notes(comparison, ranking))
    result: CompareManyResult = {
        "estimates": [{"name": name, "estimate": comparison.estimates[name]} for name in ranking],
        "omnibus": comparison.omnibus(statistics, p_values),
        "differences": differences,
        "measure": options.measure,
        **first.conditions(),
        **interval_options(options, first.tally),
        **provenance(first.data, first.tally, options, "empirical", notes),
    }
    return explained(result, next(iter(comparison.causes.values()), None))


def _notes(comparison: Ranking, ranking: list[str]) -> Iterator[Note]:
    for index, name in enumerate(ranking):
        if cause := comparison.causes.get(name):
            yield note(cause, f"estimates[{index}].estimate")
    measure, values = comparison.options.definition, comparison.estimates
    if measure.chance is not None:
        known = (name for name in reversed(ranking) if name not in comparison.causes)
        if below := [name for name in known if (values[name].value or 0) < measure.chance]:
            message = (
                f"The {measure.title} is under {measure.chance} for {listed(below, 5)}. Name in "
                "`lower` the scores that are known to be lower in positives."
            )
            yield Note("below_chance", "estimates", message)


def _n_pairs(scores: int, options: CompareManyOptions) -> int:
    return math.comb(scores, 2) if options.reference is None else scores - 1


def compare_many(submission: Submission, options: CompareManyOptions, budget: Budget) -> Reply:
    names = score_names(submission.overall)
    check_measurable(submission.overall, options.definition, options.threshold)
    known = set(names)
    for option, given in (("reference", [options.reference]), ("lower", options.lower)):
        for name in given:
            if name is not None and name not in known:
                raise Unusable(
                    f"`{option}` names {quoted(name)}, but the scores are {listed(names)}."
                )
    if len(names) > (limit := budget.limits.max_scores):
        raise TooLarge.past("Too many scores", limit, "max_scores", "Send them in parts.")
    pairs = _n_pairs(len(names), options) * budget.datasets
    if pairs > (limit := budget.limits.max_pairs):
        remedy = "Give a `reference`, or ask for fewer scores or groups."
        raise TooLarge.past("Too many pairs of scores", limit, "max_pairs", remedy)
    budget.reserve(pairs * BYTES_PER_PAIR + _bytes_kept(submission.overall, options))
    return for_each_group(_compare)(submission, options, budget)


def _bytes_kept(data: Dataset, options: CompareManyOptions) -> int:
    """Every score's tally for all pairs, and otherwise only a joint test's influences."""
    assert isinstance(data.source, Cases)
    cases = data.source
    if options.reference is not None:
        is_joint = len(cases.scores) <= MOST_JOINT.get(options.ci_method, 0)
        return len(cases) * len(cases.scores) * 8 if is_joint else 0
    is_weighted = cases.weights is not None or cases.frequencies is not None or cases.is_reweighted
    return len(cases) * len(cases.scores) * (160 if is_weighted else 96)


def _needs(options: CompareManyOptions) -> Needs:
    """The reference and one other score are worked on at a time."""
    one = needs_of(options)
    working = 2 * one.bytes_per_row + 96
    return Needs(frozenset({"rows"}), one.outcome, one.probabilities, bytes_per_row=working)


def _cost(data: Dataset, options: CompareManyOptions) -> Cost:
    """Each score is resampled for its own interval, and again for each of its differences."""
    if options.ci_method != "bootstrap":
        return Cost()
    assert isinstance(data.source, Cases)
    entries = 2 if options.definition.reads == "predictions" else len(data.source)
    alone, pair = (bootstrap_cost(data, [entries] * sides, options.replicates) for sides in (1, 2))
    scores = len(data.source.scores)
    work = scores * alone.resampling + _n_pairs(scores, options) * pair.resampling
    return Cost(resampling=work, memory=pair.memory)


def _backdrop(reply: Reply, options: CompareManyOptions, submission: Submission) -> Reply:
    if len(reply["estimates"]) > MOST_OVERLAID:
        return {}
    names = [item["name"] for item in reply["estimates"]]
    signs = (-1 if name in options.lower else options.sign for name in names)
    return overlaid_curves(zip(map(submission.overall.view, names), signs, strict=True), options)


ENDPOINT = Analysis(
    name="compare-many",
    summary="Many scores of the same rows: a ranking, one test of all, and adjusted differences",
    example={
        "labels": ROWS["labels"],
        "named_scores": {
            "new": ROWS["scores"],
            "old": [0.3, 0.1, 0.6, 0.2, 0.5, 0.4, 0.8, 0.7, 0.35, 0.9],
            "age": [41, 58, 35, 62, 50, 47, 66, 71, 55, 60],
        },
    },
    options=CompareManyOptions,
    result=CompareManyResult,
    analyse=compare_many,
    needs=_needs,
    cost=_cost,
    backdrop=_backdrop,
    data=ManyScores,
    columns=ManyScoreColumns,
)
