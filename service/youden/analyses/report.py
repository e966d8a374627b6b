"""Every analysis that applies, from one upload."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product
from typing import Any, TypeVar, cast

from youden.analyses import calibration
from youden.analyses.auc import auc_result
from youden.analyses.decision_curve import PERCENTS, decision_curve
from youden.analyses.measures import measures_at
from youden.analyses.precision_recall import precision_recall
from youden.analyses.roc import roc_result
from youden.analyses.shared.area import AreaAnalysis, FitName, analyse_area, fitted
from youden.analyses.shared.backdrops import distributions, report_backdrop
from youden.analyses.shared.curves import curve_cost
from youden.analyses.shared.endpoint import ROWS, Analysis, with_groups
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
IN_STEP = 32
"""So many groups take each step in turn, while its code is in the cache. That saves a tenth."""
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
    plan = _Plan.of(options)

    def of_each(datasets: Iterator[Dataset]) -> list[ReportResult]:
        results = []
        while drafts := [_Draft(data, plan, budget) for data in islice(datasets, IN_STEP)]:
            for step, draft in product(_STEPS, drafts):
                budget.checkpoint()
                step(draft)
            results += [draft.result for draft in drafts]
        return results

    return with_groups(of_each, submission, budget)


class _Draft:
    """One dataset's report. It starts with the area, and `_STEPS` add the other parts."""

    def __init__(self, data: Dataset, plan: _Plan, budget: Budget) -> None:
        self.data, self.plan, self.budget, options = data, plan, budget, plan.given
        self.model = model = data.model(options.sign)
        self.tally = tally = None if model else data.tally(options.sign)
        self.area = area = analyse_area(data, plan.area, budget)
        self.is_unknown = Population.of(data, tally, options).is_unknown
        """Whether the prevalence is."""
        self.result: ReportResult = {
            "distributions": None,
            "auc": auc_result(area, data, plan.area, budget),
            "roc": roc_result(area, data, plan.curve, budget),
            "binormal_roc": None,
            "thresholds": cast(ThresholdsResult, None),
            "measures": None,
            "precision_recall": None,
            "calibration": None,
            "decision_curve": None,
            "methods": "",
            "references": [],
            **provenance(data, tally, options, "binormal" if model else "empirical", []),
        }

    def add_thresholds(self) -> None:
        self.result["thresholds"] = thresholds(self.data, self.plan.search, self.budget)

    def add_fit(self) -> None:
        if self.model:
            self.plan.given.refuse("binormal_fit", because="the model is given, and needs no fit")
            self._note(IS_MODEL, "binormal_roc")
        else:
            self.result["binormal_roc"] = _binormal_roc(
                self.area, self.data, self.plan, self.budget
            )

    def add_distributions(self) -> None:
        bins = self.plan.given.bins
        if self.model:
            self.result["distributions"] = distributions(histograms_of_model(self.model, bins))
        elif self.tally:
            self.result["distributions"] = distributions(histograms(self.tally, bins))
        else:
            self._note(ONE_CLASS, "distributions")

    def add_measures(self) -> None:
        search, options = self.result["thresholds"], self.plan.matrix
        threshold = options.threshold
        if threshold is None and search["best"]:
            threshold = search["best"][0]["threshold"]
        if threshold is None:
            self._note(ONE_CLASS, "measures")
            return
        found = self.result["measures"] = measures_at(self.data, threshold, options)
        if not self.model and _is_optimal(found, search):
            self._note(CHOSEN_ON_DATA, "measures")

    def add_precision(self) -> None:
        if self.is_unknown:
            self._note(NEEDS_PREVALENCE, "precision_recall")
        else:
            self.result["precision_recall"] = precision_recall(
                self.data, self.plan.precision, self.budget
            )

    def add_calibration(self) -> None:
        if (risks := self._risks("calibration")) and self.data.form in calibration.FORMS:
            found = calibration.calibration(risks, self.plan.reliability, self.budget)
            self.result["calibration"] = found
        elif risks:
            self._note(TOO_COARSE, "calibration")

    def add_benefit(self) -> None:
        if risks := self._risks("decision_curve"):
            self.result["decision_curve"] = decision_curve(risks, self.plan.benefit, self.budget)

    def add_methods(self) -> None:
        found = methods_paragraph(dict(self.result), self.plan.given, self.data)
        self.result["methods"], self.result["references"] = found

    def _risks(self, part: str) -> Dataset | None:
        """The data for a part that reads scores as probabilities; or None, with the reason."""
        risks = self.data.as_probabilities() if self.plan.given.sign == 1 else None
        if risks is None or self.is_unknown:
            self._note(NEEDS_PREVALENCE if risks else NOT_PROBABILITIES, part)
            return None
        return risks

    def _note(self, cause: Cause, field: str) -> None:
        self.result["notes"].append(note(cause, field))


_STEPS = (
    _Draft.add_thresholds,
    _Draft.add_fit,
    _Draft.add_distributions,
    _Draft.add_measures,
    _Draft.add_precision,
    _Draft.add_calibration,
    _Draft.add_benefit,
    _Draft.add_methods,
)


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
