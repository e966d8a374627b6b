"""The area under the ROC curve, whole or partial."""

import math

from youden.analyses.shared.area import AreaAnalysis, analyse_area, fitted_estimate
from youden.analyses.shared.backdrops import area_backdrop
from youden.analyses.shared.each_group import Steps, for_groups_in_step
from youden.analyses.shared.endpoint import ROWS, Analysis
from youden.analyses.shared.inference import infer, interval_cost
from youden.analyses.shared.notes import explained
from youden.analyses.shared.provenance import provenance
from youden.data.budget import Budget, Cost
from youden.data.dataset import Dataset
from youden.data.submission import Needs
from youden.schemas.endpoints.auc import AucOptions, AucResult, OverRange
from youden.schemas.results import Note
from youden.stats.discrimination.partial_auc import Region, measure_partial_auc
from youden.stats.discrimination.rank_sum import rank_sum_p_value
from youden.stats.inference.intervals import Estimate, normal_tail


def _auc(data: Dataset, options: AucOptions, budget: Budget) -> Steps[AucResult]:
    if data.form != "binormal":
        data.tally(options.sign)
    yield None
    area = analyse_area(data, options, budget)
    yield None
    yield auc_result(area, data, options, budget)


def auc_result(area: AreaAnalysis, data: Dataset, options: AucOptions, budget: Budget) -> AucResult:
    p_value, notes = math.nan if area.cause else None, area.notes()
    if area.interval is not None:
        p_value = 2 * normal_tail(abs(area.interval.deviate(0.5)))
    over_range: OverRange = {}
    if region := options.region:
        normalized = _partial(area, region, options, budget)
        over_range["partial_auc"] = {
            "raw": normalized.rescaled(region.width),
            "normalized": normalized,
            "mcclish": region.mcclish(normalized),
        }
    result: AucResult = {
        **area.fields,
        "gini": area.fields["auc"].rescaled(2, -1),
        "p_value": p_value,
        "rank_sum_p_value": _rank_sum(area, notes),
        **provenance(data, area.tally, options, area.method, notes),
        **over_range,
    }
    return explained(result, area.cause)


def _rank_sum(area: AreaAnalysis, notes: list[Note]) -> float | None:
    if area.tally is None:
        return None
    if not area.tally.is_plain:
        message = "Wilcoxon's test is for independent rows without weights. Use `p_value`."
        notes.append(Note("not_applicable", "rank_sum_p_value", message))
        return None
    return rank_sum_p_value(area.tally, area.empirical) if area.tally.has_both_classes else math.nan


def _partial(area: AreaAnalysis, region: Region, options: AucOptions, budget: Budget) -> Estimate:
    if area.cause:
        return Estimate(math.nan)
    if area.tally is None:
        assert area.model is not None
        return Estimate(area.model.partial_area(region))
    if area.fit is not None:
        return fitted_estimate(area.fit, area.tally, options, region)[0]
    return infer(measure_partial_auc(area.tally, region), options, budget)[0]


def _cost(data: Dataset, options: AucOptions) -> Cost:
    whole = interval_cost(data, options, options.sign)
    return whole + whole if options.region else whole


def _needs(options: AucOptions) -> Needs:
    if options.region:
        return Needs(bytes_per_row=96)
    is_one_pass = options.method == "empirical" and options.ci_method != "bootstrap"
    return Needs(bytes_per_row=40 if is_one_pass else 64)


ENDPOINT = Analysis(
    name="auc",
    summary="The area under the ROC curve, whole or partial",
    example=ROWS,
    options=AucOptions,
    result=AucResult,
    analyse=for_groups_in_step(_auc),
    needs=_needs,
    cost=_cost,
    backdrop=area_backdrop,
)
