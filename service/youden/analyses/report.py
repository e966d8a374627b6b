"""Every analysis that applies, from one upload."""

from dataclasses import dataclass
from typing import Any, TypeVar

from youden.analyses import calibration
from youden.analyses.auc import auc_result
from youden.analyses.decision_curve import PERCENTS, decision_curve
from youden.analyses.measures import measures_at
from youden.analyses.precision_recall import precision_recall
from youden.analyses.roc import roc_result
from youden.analyses.shared.area import AreaAnalysis, FitName, analyse_area, fitted
from youden.analyses.shared.backdrops import distributions, report_backdrop
from youden.analyses.shared.curves import curve_cost
from youden.analyses.shared.each_group import Steps, for_groups_in_step
from youden.analyses.shared.endpoint import ROWS, Analysis
from youden.analyses.shared.inference import interval_cost
from youden.analyses.shared.methods import methods_paragraph
from youden.analyses.shared.notes import NEEDS_PREVALENCE, ONE_CLASS, Cause, note
from youden.analyses.shared.population import Population
from youden.analyses.shared.provenance import provenance
from youden.analyses.thresholds import expected_cost, thresholds
from youden.data.budget import Budget, Cost
from youden.data.dataset import Dataset
from youden.data.submission import Needs, Submission
from youden.schemas.endpoints.auc import AucOptions
from youden.schemas.endpoints.calibration import CalibrationOptions
from youden.schemas.endpoints.decision_curve import DecisionCurveOptions
from youden.schemas.endpoints.measures import MeasuresOptions, MeasuresResult
from youden.schemas.endpoints.precision_recall import PrecisionRecallOptions
from youden.schemas.endpoints.report import ReportOptions, ReportResult
from youden.schemas.endpoints.roc import RocOptions, RocResult
from youden.schemas.endpoints.thresholds import ThresholdsOptions, ThresholdsResult
from youden.schemas.fields import Request
from youden.schemas.options import Inferred
from youden.schemas.results import Reply
from youden.stats.calibration.smooth import MOST_POINTS
from youden.stats.discrimination.distributions import histograms, histograms_of_model

RequestT = TypeVar("RequestT", bound=Request)
TEXT_POINTS = 100
"""The notes and the methods paragraph take about the room of so many points of a curve."""
NOT_PROBABILITIES: Cause = "not_applicable", "Scores are not probabilities of the positive class."
TOO_COARSE: Cause = "not_applicable", "Calibration needs more of each score than this form keeps."
IS_MODEL: Cause = "not_applicable", "The data is a binormal model: `roc` is its curve."
CHOSEN_ON_DATA: Cause = (
    "chosen_on_data",
    "The threshold is the best for this same data, which flatters the measures. "
    "`thresholds.expected` gives the sensitivity and specificity to expect on new data.",
)


@dataclass(frozen=True, slots=True)
class _Plan:
    """Each analysis's options, checked once for all groups."""

    area: AucOptions
    curve: RocOptions
    fit: RocOptions
    search: ThresholdsOptions
    matrix: MeasuresOptions
    precision: PrecisionRecallOptions
    reliability: CalibrationOptions
    benefit: DecisionCurveOptions
    given: ReportOptions

    @classmethod
    def of(cls, options: ReportOptions) -> "_Plan":
        of_fit = "none" if options.ci_method == "none" else "auto"
        return cls(
            _options_of(AucOptions, options),
            _options_of(RocOptions, options),
            _options_of(RocOptions, options, method="binormal", ci_method=of_fit),
            _options_of(ThresholdsOptions, options),
            _options_of(MeasuresOptions, options),
            _options_of(PrecisionRecallOptions, options),
            _options_of(CalibrationOptions, options, direction="higher"),
            _options_of(DecisionCurveOptions, options, direction="higher"),
            options,
        )


def _options_of(kind: type[RequestT], options: ReportOptions, **chosen: Any) -> RequestT:
    """The report's options, as far as one analysis takes them."""
    shared = set(options.given()).intersection(kind.model_fields) - {"bins", "binormal_fit"}
    if issubclass(kind, Inferred):
        method = chosen.get("ci_method", options.ci_method)
        if method != "bootstrap":
            shared -= {"replicates", "seed"}
        if method == "none":
            shared -= {"confidence_level"}
    return kind(**({name: getattr(options, name) for name in shared} | chosen))


def report(submission: Submission, options: ReportOptions, budget: Budget) -> Reply:
    return for_groups_in_step(_report)(submission, _Plan.of(options), budget)


def _report(data: Dataset, plan: _Plan, budget: Budget) -> Steps[ReportResult]:
    options = plan.given
    model = data.model(options.sign)
    tally = None if model else data.tally(options.sign)
    area = analyse_area(data, plan.area, budget)
    yield None
    best = thresholds(data, plan.search, budget)
    yield None
    measured = _measures(data, best, plan)
    yield None
    result: ReportResult = {
        "distributions": None,
        "auc": auc_result(area, data, plan.area, budget),
        "roc": roc_result(area, data, plan.curve, budget),
        "binormal_roc": None,
        "thresholds": best,
        "measures": measured,
        "precision_recall": None,
        "calibration": None,
        "decision_curve": None,
        "methods": "",
        "references": [],
        **provenance(data, tally, options, "binormal" if model else "empirical", []),
    }
    notes = result["notes"]
    yield None
    if model:
        options.refuse("binormal_fit", because="the model is given, and needs no fit")
        result["distributions"] = distributions(histograms_of_model(model, options.bins))
        notes.append(note(IS_MODEL, "binormal_roc"))
    else:
        result["binormal_roc"] = _binormal_roc(area, data, plan, budget)
        if tally:
            result["distributions"] = distributions(histograms(tally, options.bins))
        else:
            notes.append(note(ONE_CLASS, "distributions"))
    if measured is None:
        notes.append(note(ONE_CLASS, "measures"))
    elif not model and _is_optimal(measured, best):
        notes.append(note(CHOSEN_ON_DATA, "measures"))
    yield None
    unknown = NEEDS_PREVALENCE if Population.of(data, tally, options).is_unknown else None
    if unknown:
        notes.append(note(unknown, "precision_recall"))
    else:
        result["precision_recall"] = precision_recall(data, plan.precision, budget)
    yield None
    yield from _add_risks(result, data, plan, unknown, budget)
    result["methods"], result["references"] = methods_paragraph(dict(result), options, data)
    yield result


def _add_risks(
    result: ReportResult, data: Dataset, plan: _Plan, cause: Cause | None, budget: Budget
) -> Steps[None]:
    """The parts that read scores as probabilities. `cause` would leave both out."""
    risks = data.as_probabilities() if plan.given.sign == 1 else None
    if risks is None or cause:
        cause = cause if risks and cause else NOT_PROBABILITIES
        result["notes"] += [note(cause, "calibration"), note(cause, "decision_curve")]
    elif data.form in calibration.FORMS:
        result["calibration"] = calibration.calibration(risks, plan.reliability, budget)
    else:
        result["notes"].append(note(TOO_COARSE, "calibration"))
    yield None
    if risks and not cause:
        result["decision_curve"] = decision_curve(risks, plan.benefit, budget)


def _measures(data: Dataset, best: ThresholdsResult, plan: _Plan) -> MeasuresResult | None:
    threshold = plan.matrix.threshold
    if threshold is None and best["best"]:
        threshold = best["best"][0]["threshold"]
    return None if threshold is None else measures_at(data, threshold, plan.matrix)


def _is_optimal(measured: MeasuresResult, best: ThresholdsResult) -> bool:
    """Whether the threshold splits the data as well as the best, however it is written."""
    if not best["best"]:
        return False
    own, top = (
        (point["sensitivity"].value or 0) + (point["specificity"].value or 0)
        for point in (measured, best["best"][0])
    )
    return own > top - 1e-9


def _binormal_roc(area: AreaAnalysis, data: Dataset, plan: _Plan, budget: Budget) -> RocResult:
    if plan.fit.ci_method != plan.area.ci_method:
        area = analyse_area(data, plan.fit.model_copy(update={"method": "empirical"}), budget)
    asked = plan.given.binormal_fit
    first: FitName = "moments" if asked == "auto" else asked
    found = fitted(area, data, plan.fit, first, budget)
    if asked == "auto" and found.fit and not found.fits:
        of_ranks = fitted(area, data, plan.fit, "ordinal", budget)
        found = of_ranks if of_ranks.fits else found
    return roc_result(found, data, plan.fit, budget)


def _cost(data: Dataset, options: ReportOptions) -> Cost:
    empirical = curve_cost(data, options.max_points, options.sign)
    fit = curve_cost(data, options.max_points, options.sign, is_smooth=True)
    interval = interval_cost(data, options, options.sign)
    search = expected_cost(data, options, options.sign)
    others = Cost(points=options.bins + len(PERCENTS) + MOST_POINTS + TEXT_POINTS)
    return empirical + empirical + interval + interval + fit + search + others


ENDPOINT = Analysis(
    name="report",
    summary="Every analysis that applies, from one upload",
    example=ROWS,
    options=ReportOptions,
    result=ReportResult,
    analyse=report,
    needs=lambda options: Needs(bytes_per_row=144),
    cost=_cost,
    backdrop=report_backdrop,
)
