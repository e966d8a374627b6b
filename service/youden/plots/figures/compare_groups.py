"""Each group's estimate beside that of all rows, under the gap and its test."""

from youden.plots.chart import Figure
from youden.plots.estimates import by_group, forest
from youden.plots.subject import Subject
from youden.plots.wording import OVERALL, is_number, level, p_value, why_null, with_interval


def figure(subject: Subject) -> Figure:
    reply, options = subject.reply, subject.options
    title = options.definition.title
    label = title[0].upper() + title[1:]
    if "groups" in reply:
        groups = [{"key": group["key"], "result": group} for group in reply["groups"]]
        drawn = reply | {"groups": groups, "estimate": reply["overall"]}
        chart = by_group(drawn, "estimate", label, None, options.window)
    else:
        mean = f"Mean of {reply['n_groups'] - reply['n_undefined']:,} groups"
        chart = forest([(mean, reply["mean"]), (OVERALL, reply["overall"])], label, None)
    gap = reply["gap"]
    chart.title = f"{label} by group"
    if reply["ci_method"] != "none":
        chart.title += f" ({level(reply)} CI)"
    if is_number(gap.value):
        chart.title += f"\nGap {with_interval(gap)}"
    if is_number(reply["p_value"]):
        chart.title += f", {p_value(reply['p_value'])}"
    chart.why_blank = why_null(reply, "mean")
    return [[chart]]
