"""The ROC curve, empirical or binormal."""

import math
from typing import NamedTuple

import numpy as np

from youden.analyses.shared.area import AreaAnalysis, analyse_area
from youden.analyses.shared.backdrops import area_backdrop
from youden.analyses.shared.bands import Limits, empirical_limits, fitted_limits, holding
from youden.analyses.shared.curves import curve_cost, model_thresholds
from youden.analyses.shared.each_group import for_each_group
from youden.analyses.shared.endpoint import ROWS, Analysis
from youden.analyses.shared.inference import interval_cost
from youden.analyses.shared.notes import explained, moved_threshold
from youden.analyses.shared.provenance import provenance
from youden.data.budget import Budget, Cost
from youden.data.dataset import Dataset
from youden.schemas.endpoints.roc import CurveLimits, RocOptions, RocResult
from youden.schemas.results import Note
from youden.stats.arrays import Floats
from youden.stats.core.curve import Curve, points_for
from youden.stats.core.tally import Tally
from youden.stats.discrimination.binormal import Binormal
from youden.stats.discrimination.tradeoff import Tradeoff
from youden.stats.kernels.runs import NO_INTEGERS
from youden.stats.kernels.thinning import largest_step


class _Points(NamedTuple):
    fpr: Floats
    tpr: Floats
    thresholds: Floats
    max_error: float | None = None


def roc(data: Dataset, options: RocOptions, budget: Budget) -> RocResult:
    return roc_result(analyse_area(data, options, budget), data, options, budget)


def roc_result(area: AreaAnalysis, data: Dataset, options: RocOptions, budget: Budget) -> RocResult:
    """The curve whose area has been analysed."""
    notes = area.notes()
    if area.tally is None:
        options.refuse("band", because="a binormal model is exact, and has no intervals")
    if area.model is not None:
        points = _of_model(area.model, options)
        if area.fields.get("binormal_fit") == "ordinal":
            message = "An ordinal fit's thresholds are on its latent scale, not the scores'."
            notes.append(Note("latent_scale", "thresholds", message))
    elif area.tally is not None and len(area.tally) and area.method == "empirical":
        points = _of_tally(area.tally, options, notes)
    else:
        points = _Points(np.zeros(0), np.zeros(0), np.zeros(0), math.nan)
    result: RocResult = {
        "fpr": points.fpr,
        "tpr": points.tpr,
        "thresholds": points.thresholds,
        **_curve_limits(area, points, options, budget),
        "max_error": points.max_error,
        **area.fields,
        **provenance(data, area.tally, options, area.method, notes),
    }
    return explained(result, area.cause)


def _cost(data: Dataset, options: RocOptions) -> Cost:
    is_smooth = options.method == "binormal"
    if options.chosen:
        curve = Cost(points=len(options.chosen))
    else:
        curve = curve_cost(data, _most_points(options), options.sign, is_smooth=is_smooth)
    # Two arrays of limits beside the curve's three.
    limits = Cost(points=curve.points * 2 // 3 if options.wants_limits else 0)
    return interval_cost(data, options, options.sign) + curve + limits


def _most_points(options: RocOptions) -> int:
    return points_for(options.max_error) if options.max_error else options.max_points


def _of_tally(tally: Tally, options: RocOptions, notes: list[Note]) -> _Points:
    curve, error = Curve.of(tally), None
    if options.at_thresholds:
        points, used = tally.locate(np.array(options.at_thresholds))
        if (used != options.at_thresholds).any():
            notes.append(moved_threshold("thresholds"))
        return _Points(*curve.rates(points), used)
    if options.at_fpr:
        points = curve.best_within(np.array(options.at_fpr))
    elif options.at_tpr:
        points = curve.best_reaching(np.array(options.at_tpr))
    else:
        points = curve.thinned(_most_points(options))
        error = curve.max_error(points)
    return _Points(*curve.rates(points), tally.thresholds(points), error)


def _of_model(model: Binormal, options: RocOptions) -> _Points:
    chosen = np.array(options.chosen)
    if options.at_fpr:
        return _Points(chosen, model.tpr_at(chosen), model.thresholds_at(chosen, model.negative))
    if options.at_tpr:
        return _Points(model.fpr_at(chosen), chosen, model.thresholds_at(chosen, model.positive))
    if options.at_thresholds:
        return _Points(*model.rates(chosen), chosen)
    thresholds = model_thresholds(model, _most_points(options))
    fpr, tpr = model.rates(thresholds)
    return _Points(fpr, tpr, thresholds, largest_step(fpr, tpr, NO_INTEGERS))


def _curve_limits(
    area: AreaAnalysis, points: _Points, options: RocOptions, budget: Budget
) -> CurveLimits:
    tally, band, mirrored = area.tally, options.band or "pointwise", bool(options.at_tpr)
    if not options.wants_limits or tally is None or not tally.has_variance:
        return {}
    asked, level = options.at_fpr or options.at_tpr, options.confidence_level
    rates = np.array(asked) if asked else points.fpr
    limits: Limits
    if area.cause:
        limits = np.full(len(points.fpr), math.nan), np.full(len(points.fpr), math.nan)
    elif area.fit is not None:
        limits = fitted_limits(area.fit, tally, rates, level, band, mirrored=mirrored)
    else:
        tradeoff = Tradeoff.of(tally, Curve.of(tally), mirrored=mirrored)
        limits = empirical_limits(tradeoff, rates, level, band, budget, joined=not asked)
    lower, upper = holding(points.fpr if mirrored else points.tpr, limits)
    if mirrored:
        return {"fpr_lower": lower, "fpr_upper": upper, "band": band}
    return {"tpr_lower": lower, "tpr_upper": upper, "band": band}


ENDPOINT = Analysis(
    name="roc",
    summary="The ROC curve, empirical or binormal",
    example=ROWS,
    options=RocOptions,
    result=RocResult,
    analyse=for_each_group(roc),
    cost=_cost,
    backdrop=area_backdrop,
)
