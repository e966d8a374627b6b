"""The ROC curve, or chosen points on it."""

from dataclasses import replace
from typing import Any

import numpy as np

from youden.plots import curves
from youden.plots.chart import HAZE, Figure, Series, guide
from youden.plots.subject import Subject
from youden.schemas.results import Reply
from youden.stats.discrimination.binormal import Binormal

SMOOTH_POINTS = 1000


def figure(subject: Subject) -> Figure:
    reply, options = subject.reply, subject.options
    if not options.chosen:
        series = with_data_under(subject, curves.overlaid(reply, curves.roc_curve, "auc"))
    else:
        series = curves.overlaid(reply, _chosen_points, "auc")
        if len(series) == 1:
            series.insert(0, replace(whole_curve(subject), detail="", colour=HAZE))
    chart = curves.roc_chart(reply, series)
    chart.has_room_for_key = not options.at_tpr  # it would be laid over the intervals
    if options.band == "simultaneous":
        chart.title = chart.title.replace(" CI)", " simultaneous band)")
    return [[chart]]


def _chosen_points(result: Reply) -> Series:
    series = curves.roc_curve(result, "points")
    if "fpr_lower" in result:
        return replace(series, mark="rows", interval=(result["fpr_lower"], result["fpr_upper"]))
    return series


def whole_curve(subject: Subject) -> Series:
    """The curve whose area the reply gives."""
    reply, points = subject.reply, subject.backdrop
    if parameters := reply.get("binormal"):
        model = Binormal.latent(parameters["a"], parameters["b"])
        points = dict(zip(("fpr", "tpr"), model.rates(model.grid(SMOOTH_POINTS)), strict=True))
    elif "binormal" in reply or "fpr" not in points:
        points = dict.fromkeys(("fpr", "tpr"), np.zeros(0))
    return curves.roc_curve({"auc": reply["auc"], "notes": reply["notes"]} | points)


def with_data_under(subject: Subject, series: list[Series]) -> list[Series]:
    """Empirical curves get their bands. A lone fit is shown over the data's curve and its band."""
    reply, backdrop = subject.reply, subject.backdrop
    if "empirical_auc" not in reply:
        return curves.shaded(series, backdrop)
    if len(series) > 1 or "fpr" not in backdrop:
        return series
    empirical = curves.roc_curve(backdrop | {"auc": reply["empirical_auc"], "notes": []})
    both = curves.fit_over_data(empirical, series[0], reply["binormal_fit"])
    return curves.shaded(both, backdrop)


def range_limit(options: Any, detail: str = "") -> Series:
    """Where a partial area ends."""
    if options.max_fpr is not None:
        line = guide((options.max_fpr,) * 2, (0, 1), f"FPR \u2264 {options.max_fpr:g}", detail)
    else:
        line = guide((0, 1), (options.min_tpr,) * 2, f"TPR \u2265 {options.min_tpr:g}", detail)
    return replace(line, dashed=False)
