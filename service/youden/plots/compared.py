"""Several scores of one measure: their curves on one chart, beside their estimates."""

from dataclasses import replace

import numpy as np

from youden.plots import curves
from youden.plots.chart import INK, UNIT, Chart, Figure, Series, guide, in_turn
from youden.plots.estimates import forest
from youden.plots.figures.precision_recall import precision_recall_chart, precision_steps
from youden.plots.figures.roc import range_limit
from youden.plots.subject import Subject
from youden.plots.wording import why_null
from youden.stats.inference.intervals import Estimate


def compared(subject: Subject, named: list[tuple[str, Estimate]], title: str, field: str) -> Figure:
    """The estimates under this title, after the backdrop's curves, which are in their order.

    `field` is the one whose note says why there may be nothing to draw.
    """
    measure = subject.options.definition
    ranked = forest(named, capitalised(measure.title), measure.ideal)
    ranked.title, ranked.why_blank = title, why_null(subject.reply, field)
    if not subject.backdrop:
        return [[ranked]]
    chart = _curves(subject, [name for name, _ in named])
    chart.why_blank = ranked.why_blank
    # Each estimate takes the colour of its curve.
    ranked.series[:1] = [
        replace(_row(estimate, index), colour=chart.series[index].colour)
        for index, (_, estimate) in enumerate(named)
    ]
    return [[chart], [ranked]]


def capitalised(title: str) -> str:
    return title[0].upper() + title[1:]


def _row(estimate: Estimate, index: int) -> Series:
    value, lower, upper = np.array([[estimate.value], [estimate.lower], [estimate.upper]], float)
    return Series(value, np.array([index], float), "rows", interval=(lower, upper))


def _curves(subject: Subject, names: list[str]) -> Chart:
    options, drawn, kind = (
        subject.options,
        subject.backdrop["curves"],
        subject.options.definition.curve,
    )
    if kind == "decision":
        series = [Series(one["thresholds"], one["net_benefit"]) for one in drawn]
    elif kind == "precision_recall":
        series = [precision_steps(one["tpr"][1:], one["precision"][1:]) for one in drawn]
    else:
        series = [Series(one["fpr"], one["tpr"]) for one in drawn]
    for one, name in zip(in_turn(series), names, strict=True):
        one.name = name
    if kind == "decision":
        return _decision_curves(subject, series)
    unknown = Estimate(None)  # the estimates have a chart of their own
    if kind == "precision_recall":
        return precision_recall_chart(subject.reply | {"average_precision": unknown}, series)
    if options.region:
        series.append(range_limit(options))
    return curves.roc_chart(subject.reply | {"auc": unknown}, series)


def _decision_curves(subject: Subject, series: list[Series]) -> Chart:
    first, at = subject.backdrop["curves"][0], subject.options.threshold
    series.append(
        Series(first["thresholds"], first["treat_all"], "line", "Treat all", "", INK, True)
    )
    # Net benefit falls without bound, and only the part near or above 0 informs a decision.
    top = curves.axis_end([one.y for one in series])
    heights = -0.15 * top, 1.08 * top
    guides = [guide((0, 1), (0, 0), "Treat none"), guide((at, at), heights)]
    return Chart(
        "Decision curves",
        "Threshold probability",
        "Net benefit",
        series + guides,
        (0, UNIT[1]),
        heights,
    )
