"""Net benefit against the threshold probability."""

from youden.plots.chart import INK, UNIT, Chart, Figure, Mark, Series, guide
from youden.plots.curves import FEW_POINTS, axis_end, overlaid
from youden.plots.subject import Subject
from youden.plots.wording import OVERALL, titled, why_null
from youden.schemas.results import Reply


def figure(subject: Subject) -> Figure:
    return [[decision_chart(subject.reply)]]


def decision_chart(reply: Reply) -> Chart:
    thresholds = reply["thresholds"]
    mark: Mark = "joined_points" if len(thresholds) <= FEW_POINTS else "line"
    series = overlaid(reply, lambda part: Series(part["thresholds"], part["net_benefit"], mark))
    if len(series) == 1:
        series[0].name = "Treat by score"
    of_all = OVERALL.lower() * bool(reply.get("groups"))  # a group's own depends on its prevalence
    series.append(Series(thresholds, reply["treat_all"], mark, "Treat all", of_all, INK, True))
    # Net benefit falls without bound, and only the part near or above 0 informs a decision.
    top = axis_end([one.y for one in series])
    return Chart(
        titled("Decision curve", reply),
        "Threshold probability",
        "Net benefit",
        [*series, guide((0, 1), (0, 0), "Treat none")],
        x_limits=(0, UNIT[1] * axis_end([thresholds])),
        y_limits=(-0.15 * top, 1.08 * top),
        why_blank=why_null(reply, "net_benefit"),
    )
