"""Each class's scores, beside the ROC curves."""

from youden.plots import curves
from youden.plots.chart import GREEN, Figure, point
from youden.plots.distributions import distribution_charts
from youden.plots.subject import Subject, of_each
from youden.schemas.results import Reply


def figure(subject: Subject) -> Figure:
    reply, threshold = subject.reply, None
    series = curves.overlaid(part_of(reply, "roc"), curves.roc_curve, "auc")
    if not reply.get("groups"):
        series[0].colour = GREEN
        if fit := drawn_fit(reply):
            series = curves.fit_over_data(series[0], curves.roc_curve(fit), fit["binormal_fit"])
        if measures := reply["measures"]:
            threshold = measures["threshold_used"]
            rates = measures["false_positive_rate"].value, measures["sensitivity"].value
            series.append(point(*rates, "Threshold", f"{threshold:.6g}"))
    return [
        distribution_charts(subject, threshold),
        [curves.roc_chart(reply["roc"], curves.shaded(series, subject.backdrop))],
    ]


def drawn_fit(report: Reply) -> Reply | None:
    """The binormal curve, if there is one that follows the data."""
    fit: Reply | None = report["binormal_roc"]
    return fit if fit and fit["binormal"] and not curves.is_poor_fit(fit) else None


def part_of(report: Reply, name: str) -> Reply:
    """What one analysis of a report would have replied alone, groups included."""
    return of_each(report, lambda result: result[name])
