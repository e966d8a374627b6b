"""Sensitivity, specificity and the other measures of a confusion matrix."""

import math
from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from youden.analyses.shared.each_group import for_each_group
from youden.analyses.shared.endpoint import Analysis
from youden.analyses.shared.inference import refuse_intervals_of_model, zero_width
from youden.analyses.shared.notes import Cause, explained, moved_threshold
from youden.analyses.shared.population import Population
from youden.analyses.shared.provenance import provenance
from youden.data.budget import Budget
from youden.data.dataset import PREDICTED_FORMS, Dataset
from youden.data.submission import Needs
from youden.errors import Unusable
from youden.schemas.data import PredictedColumns, PredictedData
from youden.schemas.endpoints.measures import MeasuresOptions, MeasuresResult
from youden.schemas.results import Note
from youden.stats.confusion.bands import top_point
from youden.stats.confusion.by_prediction import measures_by_prediction
from youden.stats.confusion.measures import DiagnosticMeasures
from youden.stats.confusion.table import FP, TP, ConfusionTable
from youden.stats.core.tally import Tally
from youden.stats.discrimination.binormal import Binormal

_FROM_RATIOS = "lr_positive", "lr_negative", "ppv", "npv"
NEEDS_PREDICTED_PREVALENCE: Cause = (
    "needs_prevalence",
    "The numbers of predictions were fixed, so this needs `predicted_prevalence`.",
)


def measures(data: Dataset, options: MeasuresOptions, budget: Budget) -> MeasuresResult:
    """Of predictions, or of scores cut at a threshold or after their top rows."""
    if data.is_predicted:
        because = "the predictions are already made"
        options.refuse("threshold", "top_k", "direction", because=because)
    elif options.threshold is None and options.top_k is None:
        raise Unusable(
            "Scores need a `threshold` or `top_k`. Or send `predictions`, or name a "
            "`prediction_column`."
        )
    return measures_at(data, options.threshold, options)


def measures_at(data: Dataset, threshold: float | None, options: MeasuresOptions) -> MeasuresResult:
    """With this threshold in place of the options' own."""
    tally, table, used, notes = _classified(data, threshold, options)
    cells: Sequence[float | None] = [None] * 4 if tally is None else table.mass
    population = Population.of(data, tally, options)
    cause = population.cause(tally)
    if options.sampling == "by_prediction":
        share = options.predicted_prevalence
        cause = cause or (NEEDS_PREDICTED_PREVALENCE if share is None else None)
        estimates = measures_by_prediction(table, share or math.nan, options.methods)
    else:
        estimates = DiagnosticMeasures(table, population.given, options.methods).all_measures()
    if options.ratio_ci == "log":
        notes += [n for name in _FROM_RATIOS for n in zero_width(estimates[name], name)]
    result = {
        "confusion_matrix": dict(zip(("tp", "fp", "fn", "tn"), cells, strict=True)),
        **estimates,
        **({} if used is None else {"threshold_used": used}),
        "sampling": population.sampling,
        **options.intervals(),
        **provenance(data, tally, options, "binormal" if tally is None else "empirical", notes),
    }
    return explained(cast(MeasuresResult, result), cause)


class _Classified(NamedTuple):
    tally: Tally | None
    """None for a model."""
    table: ConfusionTable
    threshold: float | None
    notes: list[Note]


def _classified(data: Dataset, threshold: float | None, options: MeasuresOptions) -> _Classified:
    if model := data.model(options.sign):
        options.refuse("top_k", because="a model has no rows to rank")
        assert threshold is not None
        refuse_intervals_of_model(options)
        notes = [Note("not_applicable", "confusion_matrix", "A model has no rows to count.")]
        return _Classified(None, table_of_model(model, threshold), threshold, notes)
    if options.top_k is not None:
        return _top_rows(data.tally(options.sign), options.top_k)
    tally, point, used = data.cut(threshold, options.sign)
    notes = [] if used == threshold else [moved_threshold("threshold_used")]
    return _Classified(tally, ConfusionTable.at(tally, point), used, notes)


def _top_rows(tally: Tally, wanted: int) -> _Classified:
    """Rows that tie with the last one wanted come with it, so that their order never matters."""
    point = top_point(tally, wanted)
    table = ConfusionTable.at(tally, point)
    threshold = float(tally.thresholds(np.array([point]))[0]) if point else None
    flagged, notes = table.mass[TP] + table.mass[FP], []
    if not math.isclose(flagged, wanted, rel_tol=1e-9):
        reason = "there are no more" if flagged < wanted else "no threshold gives that number"
        message = f"{flagged:,.10g} rows are predicted positive, not {wanted:,}: {reason}."
        notes.append(Note("top_k_inexact", "confusion_matrix", message))
    return _Classified(tally, table, threshold, notes)


def table_of_model(model: Binormal, threshold: float) -> ConfusionTable:
    """Each class has mass 1, and each cell comes from its own tail."""
    at = np.array([threshold])
    (fp, tp), (tn, fn) = (
        model.rates(at),
        Binormal(model.positive, model.negative, -model.sign).rates(at),
    )
    return ConfusionTable([float(cell[0]) for cell in (tp, fp, fn, tn)], None, is_plain=False)


def _needs(options: MeasuresOptions) -> Needs:
    """A threshold needs no sort."""
    return Needs(Needs().forms | PREDICTED_FORMS, bytes_per_row=64 if options.top_k else 24)


ENDPOINT = Analysis(
    name="measures",
    summary="Sensitivity, specificity and the other measures of a confusion matrix",
    example={"confusion_matrix": {"tp": 44, "fp": 13, "fn": 7, "tn": 45}},
    options=MeasuresOptions,
    result=MeasuresResult,
    analyse=for_each_group(measures),
    needs=_needs,
    data=PredictedData,
    columns=PredictedColumns,
)
