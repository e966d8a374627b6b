"""Each class's scores, beside the ROC curves."""

from youden.plots import curves
from youden.plots.chart import Figure, point
from youden.plots.distributions import distribution_charts
from youden.plots.subject import Subject, of_each
from youden.schemas.results import Reply


def figure(subject: Subject) -> Figure:
    reply, threshold = subject.reply, None
    series = curves.overlaid(part_of(reply, "roc"), curves.roc_curve, "auc")
    if not reply.get("groups"):
        if reply["binormal_roc"]:
            series = curves.fit_over_data(series[0], curves.roc_curve(reply["binormal_roc"]))
        if measures := reply["measures"]:
            threshold = measures["threshold_used"]
            rates = measures["false_positive_rate"].value, measures["sensitivity"].value
            series.append(point(*rates, "Threshold", f"{threshold:.6g}"))
    return [
        distribution_charts(reply, subject.score_name, threshold),
        [curves.roc_chart(reply["roc"], series)],
    ]


def part_of(report: Reply, name: str) -> Reply:
    """What one analysis of a report would have replied alone, groups included."""
    return of_each(report, lambda result: result[name])
