"""The ROC curve, empirical or binormal."""

import math

import numpy as np

from youden.analyses.shared.area import AreaAnalysis, analyse_area, area_backdrop
from youden.analyses.shared.curves import curve_cost, model_thresholds
from youden.analyses.shared.endpoint import ROWS, Analysis, for_each_group
from youden.analyses.shared.inference import (
    interval_cost,
)
from youden.analyses.shared.notes import explained, moved_threshold
from youden.analyses.shared.provenance import provenance
from youden.data.budget import Budget, Cost
from youden.data.dataset import Dataset
from youden.schemas.endpoints.roc import RocOptions, RocResult
from youden.schemas.results import Note
from youden.stats.arrays import Floats
from youden.stats.core.curve import Curve, largest_step, points_for
from youden.stats.core.tally import Tally
from youden.stats.discrimination.binormal import Binormal

Points = tuple[Floats, Floats, Floats, float | None]
"""FPR, TPR, thresholds, and the bound on the error of thinning."""


def roc(data: Dataset, options: RocOptions, budget: Budget) -> RocResult:
    return roc_result(analyse_area(data, options, budget), data, options)


def roc_result(area: AreaAnalysis, data: Dataset, options: RocOptions) -> RocResult:
    notes = area.notes()
    if area.model is not None:
        points = _of_model(area.model, options)
        if options.binormal_fit == "ordinal":
            message = "An ordinal fit's thresholds are on its latent scale, not the scores'."
            notes.append(Note("latent_scale", "thresholds", message))
    elif area.tally is not None and len(area.tally) and area.method == "empirical":
        points = _of_tally(area.tally, options, notes)
    else:
        points = np.zeros(0), np.zeros(0), np.zeros(0), math.nan
    result: RocResult = {
        "fpr": points[0],
        "tpr": points[1],
        "thresholds": points[2],
        "max_error": points[3],
        **area.fields,
        **provenance(data, area.tally, options, area.method, notes),
    }
    return explained(result, area.cause)


def roc_cost(data: Dataset, options: RocOptions) -> Cost:
    interval = interval_cost(data, options, options.sign)
    if chosen := options.at_thresholds or options.at_fpr:
        return interval + Cost(points=len(chosen))
    is_smooth = options.method == "binormal"
    return interval + curve_cost(data, _most_points(options), options.sign, is_smooth=is_smooth)


def _most_points(options: RocOptions) -> int:
    return points_for(options.max_error) if options.max_error else options.max_points


def _of_tally(tally: Tally, options: RocOptions, notes: list[Note]) -> Points:
    curve = Curve.of(tally)
    if options.at_thresholds:
        points, used = tally.locate(np.array(options.at_thresholds))
        if (used != options.at_thresholds).any():
            notes.append(moved_threshold("thresholds"))
        return *curve.rates(points), used, None
    if options.at_fpr:
        points, error = curve.best_within(np.array(options.at_fpr)), None
    else:
        points = curve.thinned(_most_points(options))
        error = curve.max_error(points)
    return *curve.rates(points), tally.thresholds(points), error


def _of_model(model: Binormal, options: RocOptions) -> Points:
    if options.at_fpr:
        fpr = np.array(options.at_fpr)
        return fpr, model.tpr_at(fpr), model.thresholds_at(fpr), None
    if options.at_thresholds:
        thresholds = np.array(options.at_thresholds)
        return *model.rates(thresholds), thresholds, None
    thresholds = model_thresholds(model, _most_points(options))
    fpr, tpr = model.rates(thresholds)
    return fpr, tpr, thresholds, largest_step(fpr, tpr)


ENDPOINT = Analysis(
    name="roc",
    summary="The ROC curve, empirical or binormal",
    example=ROWS,
    options=RocOptions,
    result=RocResult,
    analyse=for_each_group(roc),
    cost=roc_cost,
    backdrop=area_backdrop,
)
