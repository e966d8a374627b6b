"""Every analysis that applies, from one upload."""

from typing import Any, TypeVar

from youden.analyses.auc import auc_result
from youden.analyses.calibration import calibration
from youden.analyses.decision_curve import PERCENTS, decision_curve
from youden.analyses.measures import measures
from youden.analyses.precision_recall import precision_recall
from youden.analyses.roc import roc_result
from youden.analyses.shared.area import analyse_area, fitted
from youden.analyses.shared.curves import curve_cost
from youden.analyses.shared.endpoint import ROWS, Analysis, for_each_group
from youden.analyses.shared.notes import NEEDS_PREVALENCE, ONE_CLASS, Cause, note
from youden.analyses.shared.population import Population
from youden.analyses.shared.provenance import provenance
from youden.analyses.thresholds import thresholds, thresholds_cost
from youden.data.budget import Budget, Cost
from youden.data.dataset import Dataset
from youden.data.submission import Needs
from youden.schemas.endpoints.auc import AucOptions
from youden.schemas.endpoints.calibration import (
    CalibrationOptions,
)
from youden.schemas.endpoints.decision_curve import DecisionCurveOptions
from youden.schemas.endpoints.measures import MeasuresOptions
from youden.schemas.endpoints.precision_recall import PrecisionRecallOptions
from youden.schemas.endpoints.report import (
    Distributions,
    ReportOptions,
    ReportResult,
)
from youden.schemas.endpoints.roc import RocOptions
from youden.schemas.endpoints.thresholds import (
    ThresholdsOptions,
)
from youden.schemas.fields import Request
from youden.stats.discrimination.distributions import Histograms, histograms, histograms_of_model

RequestT = TypeVar("RequestT", bound=Request)
NOT_PROBABILITIES: Cause = "not_applicable", "Scores are not probabilities of the positive class."
NOT_ROWS: Cause = "not_applicable", "Calibration needs each row's own score."
IS_MODEL: Cause = "not_applicable", "The data is a binormal model: `roc` is its curve."


def _options_of(kind: type[RequestT], options: ReportOptions, **chosen: Any) -> RequestT:
    """The report's options, as far as one analysis takes them."""
    shared = set(options.given()).intersection(kind.model_fields) - {"bins"}
    if kind is not ThresholdsOptions:
        shared -= {"replicates", "seed"}
    return kind(**({name: getattr(options, name) for name in shared} | chosen))


def report(data: Dataset, options: ReportOptions, budget: Budget) -> ReportResult:
    model = data.model(options.sign)
    tally = None if model else data.tally(options.sign)
    unknown = NEEDS_PREVALENCE if Population.of(data, tally, options).is_unknown else None
    best = thresholds(data, _options_of(ThresholdsOptions, options), budget)
    threshold = options.threshold
    if threshold is None and best["best"]:
        threshold = best["best"][0]["threshold"]
    risks = data.as_probabilities() if options.sign == 1 else None
    improbable = NOT_PROBABILITIES if risks is None else None
    absent = {
        "distributions": None if model or tally else ONE_CLASS,
        "binormal_roc": IS_MODEL if model else None,
        "measures": ONE_CLASS if threshold is None else None,
        "precision_recall": unknown,
        "calibration": improbable or (NOT_ROWS if tally and tally.peaks is not None else unknown),
        "decision_curve": improbable or unknown,
    }
    notes = [note(cause, name) for name, cause in absent.items() if cause]
    of_area = _options_of(AucOptions, options)
    area = analyse_area(data, of_area, budget)
    result: ReportResult = {
        "distributions": None,
        "auc": auc_result(area, data, of_area, budget),
        "roc": roc_result(area, data, _options_of(RocOptions, options)),
        "binormal_roc": None,
        "thresholds": best,
        "measures": None,
        "precision_recall": None,
        "calibration": None,
        "decision_curve": None,
        **provenance(data, tally, options, "binormal" if model else "empirical", notes),
    }
    if model:
        result["distributions"] = _distributions(histograms_of_model(model, options.bins))
    elif tally:
        result["distributions"] = _distributions(histograms(tally, options.bins))
    if not absent["binormal_roc"]:
        of_fit = _options_of(RocOptions, options, method="binormal")
        result["binormal_roc"] = roc_result(fitted(area, data, of_fit, budget), data, of_fit)
    if not absent["measures"]:
        at_threshold = _options_of(MeasuresOptions, options, threshold=threshold)
        result["measures"] = measures(data, at_threshold, budget)
    if not absent["precision_recall"]:
        asked = _options_of(PrecisionRecallOptions, options)
        result["precision_recall"] = precision_recall(data, asked, budget)
    if risks and not absent["calibration"]:
        result["calibration"] = calibration(risks, _options_of(CalibrationOptions, options), budget)
    if risks and not absent["decision_curve"]:
        of_benefit = _options_of(DecisionCurveOptions, options)
        result["decision_curve"] = decision_curve(risks, of_benefit, budget)
    return result


def _cost(data: Dataset, options: ReportOptions) -> Cost:
    empirical = curve_cost(data, options.max_points, options.sign)
    fit = curve_cost(data, options.max_points, options.sign, is_smooth=True)
    search = thresholds_cost(data, _options_of(ThresholdsOptions, options))
    return empirical + empirical + fit + search + Cost(points=options.bins + len(PERCENTS))


def _distributions(found: Histograms) -> Distributions:
    edges, positive, negative = found
    return {
        "edges": edges,
        "positive": {"counts": positive[1:-1], "underflow": positive[0], "overflow": positive[-1]},
        "negative": {"counts": negative[1:-1], "underflow": negative[0], "overflow": negative[-1]},
    }


ENDPOINT = Analysis(
    name="report",
    summary="Every analysis that applies, from one upload",
    example=ROWS,
    options=ReportOptions,
    result=ReportResult,
    analyse=for_each_group(report),
    needs=lambda options: Needs(bytes_per_row=144),
    cost=_cost,
)
