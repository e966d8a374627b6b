"""Measures of three or more classes, each with its interval."""

import math
from operator import call
from typing import cast

import numpy as np

from youden.analyses.shared.each_group import for_each_group
from youden.analyses.shared.endpoint import Analysis
from youden.analyses.shared.notes import Cause, explained, note
from youden.data.budget import Budget, Cost
from youden.data.cases import Cases, ManyClasses
from youden.data.dataset import Dataset
from youden.data.submission import Needs, Submission
from youden.schemas.endpoints.multiclass import (
    ClassResult,
    MulticlassColumns,
    MulticlassData,
    MulticlassOptions,
    MulticlassResult,
)
from youden.schemas.results import Note, Reply
from youden.stats.arrays import Numbers
from youden.stats.confusion.measures import DiagnosticMeasures, Methods
from youden.stats.confusion.table import FP, TN, ConfusionTable
from youden.stats.core.counting import tally_around_positives, tally_rows
from youden.stats.core.curve import Curve
from youden.stats.discrimination.auc import measure_auc
from youden.stats.discrimination.precision_recall import measure_average_precision
from youden.stats.inference.intervals import Estimate, critical_value
from youden.stats.kernels.parallel import cores, on_each
from youden.stats.multiclass.agreement import Agreement
from youden.stats.multiclass.areas import ClassArea, MeanAreas
from youden.stats.multiclass.sample import MulticlassSample
from youden.stats.multiclass.scores import RowScores, log_loss

NO_ROWS: Cause = "one_class", "This class has no rows, so the means over classes leave it out."
NO_SCORES: Cause = "not_applicable", "This needs a score for each class, not predictions."
NOT_PROBABILITIES: Cause = (
    "not_applicable",
    "A row's scores are not probabilities that add up to 1.",
)
CERTAIN_AND_WRONG: Cause = "infinite", "A row's true class has probability 0. None is clipped."
OF_SCORES = "top_k_accuracy", "log_loss", "auc_macro", "auc_weighted", "auc_hand_till"
OF_MATRIX = "accuracy", "balanced_accuracy", "macro_f1", "cohen_kappa", "mcc"
OF_CLASS = "auc", "average_precision", "sensitivity", "specificity", "ppv", "npv"
MOST_AT_ONCE = 4
"""Classes, each of which holds an index of all the rows."""
POINTS_PER_CLASS = 24
DRAWN_POINTS = 500
MOST_DRAWN = 12
"""More curves could not be told apart."""


def multiclass(data: Dataset, options: MulticlassOptions, budget: Budget) -> MulticlassResult:
    cases, outcome = _cases(data)
    names, z = outcome.names, critical_value(options.confidence_level)
    if data.is_predicted:
        options.refuse("top_k", because="predictions have no second choice")
    estimates = {name: Estimate(math.nan) for name in OF_MATRIX + OF_SCORES}
    per_class = [{name: Estimate(math.nan) for name in OF_CLASS} for _ in names]
    design = cases.weights, cases.frequencies, cases.clusters
    sample = MulticlassSample(outcome.codes, len(names), *design)
    notes = [note(NO_SCORES, name) for name in OF_SCORES] if data.is_predicted else []
    matrix, predicted = np.zeros((len(names), len(names))), cases.first_scores
    if len(cases):
        if not data.is_predicted:
            scores = list(cases.scores.values())
            rows = RowScores.of(sample, scores)
            predicted = rows.predicted
            estimates["top_k_accuracy"] = sample.share_of(rows.is_in_top(options.top_k), z)
            estimates["log_loss"] = _log_loss(sample, rows, z, notes)
            estimates |= _areas(sample, scores, z, per_class, budget)
        agreement = Agreement(sample, predicted, z)
        matrix = agreement.masses
        of_matrix = (
            lambda: sample.share_of(predicted == outcome.codes, z),
            agreement.balanced_accuracy,
            agreement.macro_f1,
            agreement.cohen_kappa,
            agreement.mcc,
        )
        estimates |= zip(OF_MATRIX, on_each(call, of_matrix, len(cases)), strict=True)
        for code, found in enumerate(per_class):
            budget.checkpoint()
            found |= _rates(sample, code, predicted, z)
    counts = sample.class_rows.tolist()
    for code, count in enumerate(counts):
        if not count:
            notes += [note(NO_ROWS, f"per_class[{code}].{name}") for name in OF_CLASS[:3]]
        elif data.is_predicted:
            notes += [note(NO_SCORES, f"per_class[{code}].{name}") for name in OF_CLASS[:2]]
    result = {
        "per_class": [
            cast(ClassResult, {"class": name, "n_rows": count, **found})
            for name, count, found in zip(names, counts, per_class, strict=True)
        ],
        "classes": names,
        "confusion_matrix": matrix.tolist(),
        **estimates,
        "top_k": options.top_k,
        "confidence_level": options.confidence_level,
        "n_rows": sum(counts),
        "n_dropped": data.n_dropped,
        "n_missing_label": data.n_missing_label,
        "notes": notes,
    }
    return explained(cast(MulticlassResult, result))


def _cases(data: Dataset) -> tuple[Cases, ManyClasses]:
    assert isinstance(data.source, Cases)
    assert isinstance(data.source.outcome, ManyClasses)
    return data.source, data.source.outcome


def _log_loss(sample: MulticlassSample, rows: RowScores, z: float, notes: list[Note]) -> Estimate:
    if not rows.are_probabilities:
        notes.append(note(NOT_PROBABILITIES, "log_loss"))
        return Estimate(math.nan)
    estimate = log_loss(sample, rows.own, z)
    if estimate.value == math.inf:
        notes.append(note(CERTAIN_AND_WRONG, "log_loss"))
    return estimate


def _areas(
    sample: MulticlassSample,
    scores: list[Numbers],
    z: float,
    per_class: list[dict[str, Estimate]],
    budget: Budget,
) -> dict[str, Estimate]:
    """The means of the AUCs. Puts each class's own areas in `per_class`."""
    present = np.flatnonzero(sample.class_shares).tolist()
    if len(present) < 2:
        return {}

    def of_class(code: int) -> ClassArea:
        tally = tally_around_positives(sample.against_the_rest(code, scores[code]))
        area, precision = measure_auc(tally), measure_average_precision(tally, None)
        for name, measured in (("auc", area), ("average_precision", precision)):
            per_class[code][name] = measured.default.estimate(z, measured.spread.standard_error)
        return ClassArea.of(sample, code, area)

    means, at_once = MeanAreas(sample), min(cores(), MOST_AT_ONCE)
    for start in range(0, len(present), at_once):
        budget.checkpoint()
        for area in on_each(of_class, present[start : start + at_once], len(scores[0])):
            means.add(area)
    return dict(zip(OF_SCORES[2:], means.estimates(z), strict=True))


def _rates(
    sample: MulticlassSample, code: int, predicted: Numbers, z: float
) -> dict[str, Estimate]:
    tally = tally_rows(sample.against_the_rest(code, predicted == code), 1)
    measures = DiagnosticMeasures(ConfusionTable.at(tally, 1), None, Methods(z))
    return {
        "sensitivity": measures.proportion(measures.hit_rate),
        "specificity": measures.share_of((TN,), (FP,)),
        "ppv": measures.predictive_value(of_positive=True),
        "npv": measures.predictive_value(of_positive=False),
    }


def _cost(data: Dataset, options: MulticlassOptions) -> Cost:
    """A cell of the matrix takes about a third of what a point of a curve does."""
    classes = len(_cases(data)[1].names)
    return Cost(points=classes * (POINTS_PER_CLASS + classes // 3), memory=64 * classes**2)


def _backdrop(reply: Reply, options: MulticlassOptions, submission: Submission) -> Reply:
    """The ROC curves of few classes. Their tallies were let go, to spare memory."""
    cases, outcome = _cases(submission.overall)
    if submission.groups or submission.overall.is_predicted or len(outcome.names) > MOST_DRAWN:
        return {}
    sample = MulticlassSample(outcome.codes, len(outcome.names), cases.weights, cases.frequencies)
    curves = (
        Curve.of(tally_rows(sample.against_the_rest(code, scores), 1))
        for code, scores in enumerate(cases.scores.values())
    )
    return {"curves": [curve.rates(curve.thinned(DRAWN_POINTS)) for curve in curves]}


ENDPOINT = Analysis(
    name="multiclass",
    summary="Measures of three or more classes, each with its interval",
    example={
        "labels": ["cat", "dog", "fox", "cat", "dog", "fox", "cat", "dog"],
        "class_scores": {
            "cat": [0.7, 0.2, 0.1, 0.3, 0.1, 0.25, 0.6, 0.5],
            "dog": [0.2, 0.6, 0.3, 0.5, 0.8, 0.25, 0.1, 0.4],
            "fox": [0.1, 0.2, 0.6, 0.2, 0.1, 0.5, 0.3, 0.1],
        },
    },
    options=MulticlassOptions,
    result=MulticlassResult,
    analyse=for_each_group(multiclass),
    needs=lambda options: Needs(
        frozenset({"rows", "predictions"}), "many_classes", bytes_per_row=224
    ),
    cost=_cost,
    backdrop=_backdrop,
    data=MulticlassData,
    columns=MulticlassColumns,
)
