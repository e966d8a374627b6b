"""Several scores of one measure: their curves on one chart, or else their estimates."""

from youden.plots import curves
from youden.plots.chart import INK, UNIT, Chart, Series, guide, in_turn
from youden.plots.estimates import forest
from youden.plots.figures.precision_recall import precision_recall_chart, precision_steps
from youden.plots.figures.roc import range_limit
from youden.plots.subject import Subject
from youden.plots.wording import why_null, with_interval
from youden.stats.inference.intervals import Estimate

SHORT_TITLES = {"auc": "AUC", "partial_auc": "pAUC", "average_precision": "AP"}


def compared(subject: Subject, named: list[tuple[str, Estimate]], title: str, field: str) -> Chart:
    """The backdrop's curves, which are in the order of `named`; without any, a forest plot.

    `field` is the one whose note says why there may be nothing to draw.
    """
    measure = subject.options.definition
    if subject.backdrop:
        chart = _curves(subject, named)
    else:
        chart = forest(named, capitalised(measure.title), measure.ideal)
    chart.title, chart.why_blank = title, why_null(subject.reply, field)
    return curves.captioned(chart, subject.reply, named[0][1])


def capitalised(title: str) -> str:
    return title[0].upper() + title[1:]


def _curves(subject: Subject, named: list[tuple[str, Estimate]]) -> Chart:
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
    short = SHORT_TITLES.get(options.measure, "")
    for one, (name, estimate) in zip(in_turn(series), named, strict=True):
        one.name, one.detail = name, f"{short} {with_interval(estimate)}".strip()
    if kind == "decision":
        return _decision_curves(subject, series)
    if kind == "precision_recall":
        return precision_recall_chart(subject.reply | {"average_precision": named[0][1]}, series)
    if options.region:
        series.append(range_limit(options))
    return curves.roc_chart(subject.reply | {"auc": named[0][1]}, series)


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
        "",
        "Threshold probability",
        "Net benefit",
        series + guides,
        (0, UNIT[1]),
        heights,
    )
