"""Sensitivity, specificity and the other measures of a confusion matrix."""

import math
from collections.abc import Sequence
from typing import cast

import numpy as np

from youden.analyses.shared.endpoint import Analysis, for_each_group
from youden.analyses.shared.inference import (
    refuse_intervals_of_model,
    zero_width,
)
from youden.analyses.shared.notes import Cause, explained, moved_threshold
from youden.analyses.shared.population import Population
from youden.analyses.shared.provenance import provenance
from youden.data.budget import Budget
from youden.data.dataset import PREDICTED_FORMS, Dataset
from youden.data.submission import Needs
from youden.errors import Unusable
from youden.schemas.data import PredictedColumns, PredictedData
from youden.schemas.endpoints.measures import MeasuresOptions, MeasuresResult
from youden.schemas.matrix import MatrixIntervals, MatrixMethods
from youden.schemas.results import Note
from youden.stats.confusion.by_prediction import measures_by_prediction
from youden.stats.confusion.measures import DiagnosticMeasures, Methods
from youden.stats.confusion.table import ConfusionTable
from youden.stats.discrimination.binormal import Binormal
from youden.stats.inference.intervals import critical_value

_FROM_RATIOS = "lr_positive", "lr_negative", "ppv", "npv"
NEEDS_PREDICTED_PREVALENCE: Cause = (
    "needs_prevalence",
    "The numbers of predictions were fixed, so this needs `predicted_prevalence`.",
)


def measures(data: Dataset, options: MeasuresOptions, budget: Budget) -> MeasuresResult:
    if data.is_predicted:
        options.refuse("threshold", "direction", because="the predictions are already made")
    elif options.threshold is None:
        raise Unusable(
            "Scores need a `threshold`. Or send `predictions`, or name a `prediction_column`."
        )
    notes: list[Note] = []
    used: float | None
    cells: Sequence[float | None]
    if model := data.model(options.sign):
        assert options.threshold is not None
        refuse_intervals_of_model(options)
        tally, table, used = None, table_of_model(model, options.threshold), options.threshold
        cells = [None] * 4
        notes.append(Note("not_applicable", "confusion_matrix", "A model has no rows to count."))
    else:
        tally, point, used = data.cut(options.threshold, options.sign)
        table = ConfusionTable.at(tally, point)
        cells = table.mass
    if used != options.threshold:
        notes.append(moved_threshold("threshold_used"))

    population = Population.of(data, tally, options)
    cause = population.cause(tally)
    if options.sampling == "by_prediction":
        share = options.predicted_prevalence
        cause = cause or (NEEDS_PREDICTED_PREVALENCE if share is None else None)
        estimates = measures_by_prediction(table, share or math.nan, methods_of(options))
    else:
        estimates = DiagnosticMeasures(table, population.given, methods_of(options)).all_measures()
    if options.ratio_ci == "log":
        notes += [n for name in _FROM_RATIOS for n in zero_width(estimates[name], name)]
    result = {
        "confusion_matrix": dict(zip(("tp", "fp", "fn", "tn"), cells, strict=True)),
        **estimates,
        **({} if used is None else {"threshold_used": used}),
        "sampling": population.sampling,
        **matrix_intervals(options),
        **provenance(data, tally, options, "binormal" if model else "empirical", notes),
    }
    return explained(cast(MeasuresResult, result), cause)


def methods_of(options: MatrixMethods) -> Methods:
    return Methods(
        critical_value(options.confidence_level), options.proportion_ci, options.ratio_ci
    )


def matrix_intervals(options: MatrixMethods) -> MatrixIntervals:
    return {
        "confidence_level": options.confidence_level,
        "proportion_ci": options.proportion_ci,
        "ratio_ci": options.ratio_ci,
    }


def table_of_model(model: Binormal, threshold: float) -> ConfusionTable:
    """Each class has mass 1, and each cell comes from its own tail."""
    at = np.array([threshold])
    (fp, tp), (tn, fn) = (
        model.rates(at),
        Binormal(model.positive, model.negative, -model.sign).rates(at),
    )
    return ConfusionTable([float(cell[0]) for cell in (tp, fp, fn, tn)], None, is_plain=False)


ENDPOINT = Analysis(
    name="measures",
    summary="Sensitivity, specificity and the other measures of a confusion matrix",
    example={"confusion_matrix": {"tp": 44, "fp": 13, "fn": 7, "tn": 45}},
    options=MeasuresOptions,
    result=MeasuresResult,
    analyse=for_each_group(measures),
    needs=lambda options: Needs(Needs().forms | PREDICTED_FORMS, bytes_per_row=24),
    data=PredictedData,
    columns=PredictedColumns,
)
