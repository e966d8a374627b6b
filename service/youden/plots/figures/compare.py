"""Both sides of a comparison, or each group's difference."""

from youden.plots import curves
from youden.plots.chart import Chart, Figure, Series, in_turn
from youden.plots.estimates import by_group, forest
from youden.plots.figures.precision_recall import precision_recall_chart, precision_steps
from youden.plots.figures.roc import range_limit
from youden.plots.subject import Subject
from youden.plots.wording import level, p_value, why_null, with_interval

SHORT_TITLES = {"partial_auc": "pAUC", "average_precision": "AP"}


def figure(subject: Subject) -> Figure:
    reply, options = subject.reply, subject.options
    measure = options.definition.title
    if reply.get("groups"):
        return [[by_group(reply, "difference", f"Difference in {measure}", 0, options.window)]]
    names = subject.score_name, getattr(options, "baseline_score_column", None) or "Baseline"
    sides = list(zip(names, (reply["estimate"], reply["baseline_estimate"]), strict=True))
    if not subject.backdrop:
        chart = forest(sides, measure[0].upper() + measure[1:], None)
    else:
        chart, short = _both_curves(subject), SHORT_TITLES.get(options.measure, measure)
        for series, (name, estimate) in zip(chart.series, sides, strict=False):
            series.name, series.detail = name, f"{short} {with_interval(estimate)}"
    difference = reply["difference"]
    chart.title = f"Difference in {measure}\n{with_interval(difference)}"
    if difference.lower is not None:
        chart.title = chart.title.replace("\n", f" ({level(reply)} CI)\n")
        chart.title += f", {p_value(reply['p_value'])}"
    chart.why_blank = why_null(reply, "difference")
    return [[chart]]


def _both_curves(subject: Subject) -> Chart:
    """Its first two series are the marker's and the baseline's."""
    reply, options, both = subject.reply, subject.options, subject.backdrop["curves"]
    if options.measure == "average_precision":
        series = in_turn([precision_steps(one["tpr"][1:], one["precision"][1:]) for one in both])
        return precision_recall_chart(reply | {"average_precision": reply["estimate"]}, series)
    series = in_turn([Series(one["fpr"], one["tpr"]) for one in both])
    if options.region:
        series.append(range_limit(options))
    return curves.roc_chart(reply | {"auc": reply["estimate"]}, series)
