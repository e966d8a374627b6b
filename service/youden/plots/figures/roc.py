"""The ROC curve, or chosen points on it."""

from dataclasses import replace
from typing import Any

import numpy as np

from youden.plots import curves
from youden.plots.chart import GREY, Figure, Series, guide
from youden.plots.subject import Subject
from youden.schemas.results import Reply
from youden.stats.discrimination.binormal import Binormal

SMOOTH_POINTS = 1000


def figure(subject: Subject) -> Figure:
    reply, options = subject.reply, subject.options
    if not (options.at_thresholds or options.at_fpr):
        series = with_data_under(subject, curves.overlaid(reply, curves.roc_curve, "auc"))
    else:
        series = curves.overlaid(reply, lambda part: curves.roc_curve(part, "points"), "auc")
        if len(series) == 1:
            series.insert(0, replace(whole_curve(subject), detail="", colour=GREY))
    return [[curves.roc_chart(reply, series)]]


def whole_curve(subject: Subject) -> Series:
    """The curve whose area the reply gives."""
    reply, points = subject.reply, subject.backdrop
    if parameters := reply.get("binormal"):
        model = Binormal.latent(parameters["a"], parameters["b"])
        points = dict(zip(("fpr", "tpr"), model.rates(model.grid(SMOOTH_POINTS)), strict=True))
    elif "binormal" in reply or not points:
        points = dict.fromkeys(("fpr", "tpr"), np.zeros(0))
    return curves.roc_curve(reply | points)


def with_data_under(subject: Subject, series: list[Series]) -> list[Series]:
    """A lone binormal fit is shown over the curve that it was fitted to."""
    if len(series) > 1 or "empirical_auc" not in subject.reply or not subject.backdrop:
        return series
    empirical: Reply = subject.backdrop | {"auc": subject.reply["empirical_auc"], "notes": []}
    return curves.fit_over_data(curves.roc_curve(empirical), series[0])


def range_limit(options: Any, detail: str = "") -> Series:
    """Where a partial area ends."""
    if options.max_fpr is not None:
        line = guide((options.max_fpr,) * 2, (0, 1), f"FPR \u2264 {options.max_fpr:g}", detail)
    else:
        line = guide((0, 1), (options.min_tpr,) * 2, f"TPR \u2265 {options.min_tpr:g}", detail)
    return replace(line, dashed=False)
