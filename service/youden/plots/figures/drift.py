"""Both distributions of scores; or each group's PSI, beside its estimated AUC."""

import numpy as np

from youden.plots.chart import BLUE, GREY, Chart, Figure, Series
from youden.plots.estimates import by_group
from youden.plots.subject import Subject, of_each
from youden.plots.wording import decimal, level, p_value, why_null, with_interval
from youden.schemas.results import Reply
from youden.stats.inference.intervals import Estimate

WIDEST_AXIS = 1e150
"""Farther out, an axis's own arithmetic overflows."""


def figure(subject: Subject) -> Figure:
    reply, window = subject.reply, subject.options.window
    if not reply.get("groups"):
        return [[_distributions(subject)]]
    picked = of_each(reply, _estimates)
    charts = [by_group(picked, "psi", "PSI", 0, window)]
    if "estimated" in reply and charts[0].is_wide:
        charts.append(by_group(picked, "auc", "Estimated AUC", None, window))
    return [charts]


def _estimates(result: Reply) -> Reply:
    """With a class size of 0, a title would warn of one class only."""
    counts = {"n_positive": None, "n_negative": None}
    return {**result, **result.get("estimated", {}), **counts, "psi": Estimate(result["psi"])}


def _distributions(subject: Subject) -> Chart:
    reply, series = subject.reply, []
    looks = ("Now", BLUE), ("Baseline", GREY)
    for (name, colour), curve in zip(looks, subject.backdrop.get("curves", ()), strict=False):
        is_drawn = np.abs(curve["scores"]) < WIDEST_AXIS
        # Each score twice, for the share below it and the share up to it.
        shares = np.column_stack((curve["below"], curve["up_to"]))[is_drawn].ravel()
        series.append(Series(curve["scores"][is_drawn].repeat(2), shares, name=name, colour=colour))
    title = f"PSI {decimal(reply['psi'])}, KS {decimal(reply['ks'])}, {p_value(reply['p_value'])}"
    if "estimated" in reply:
        title += f"\nEstimated AUC {with_interval(reply['estimated']['auc'])}, {level(reply)} CI"
    chart = Chart(title, subject.score_name, "Share of rows up to this score", series, None)
    chart.why_blank = why_null(reply, "ks")
    return chart
