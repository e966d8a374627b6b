"""Both sides of a comparison and their difference, or each group's difference."""

from youden.plots.chart import Figure
from youden.plots.compared import compared
from youden.plots.estimates import by_group
from youden.plots.subject import Subject
from youden.plots.wording import p_value, with_interval


def figure(subject: Subject) -> Figure:
    reply, options = subject.reply, subject.options
    label = f"Difference in {options.definition.title}"
    if reply.get("groups"):
        return [[by_group(reply, "difference", label, 0, options.window, options.rolling)]]
    names = subject.score_name, getattr(options, "baseline_score_column", None) or "Baseline"
    sides = list(zip(names, (reply["estimate"], reply["baseline_estimate"]), strict=True))
    chart, difference = compared(subject, sides, label, "difference"), reply["difference"]
    chart.title += f"\n{with_interval(difference)}"
    if difference.lower is not None:
        chart.title += f", {p_value(reply['p_value'])}"
    return [[chart]]
