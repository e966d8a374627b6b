"""Net benefit against the threshold probability."""

from dataclasses import replace

import numpy as np

from youden.plots.chart import INK, PALETTE, UNIT, Chart, Figure, Mark, Series, guide
from youden.plots.curves import FEW_POINTS, axis_end, overlaid
from youden.plots.subject import Subject
from youden.plots.wording import level, titled, why_null
from youden.schemas.results import Reply
from youden.stats.arrays import Floats


def figure(subject: Subject) -> Figure:
    return [[decision_chart(subject.reply)]]


def decision_chart(reply: Reply) -> Chart:
    """Treating all pays by the prevalence, so each group is set against its own line."""
    groups = reply.get("groups", [])
    if len(groups) > len(PALETTE):  # too many pairs of lines to match
        series = overlaid(reply, _over_defaults)
        height = "Net benefit over treating all or none"
        defaults = [guide((0, 1), (0, 0), "Its own better of the two")]
    else:
        series, height = overlaid(reply, _benefit), "Net benefit"
        defaults = [*_treating_all(reply, series), guide((0, 1), (0, 0), "Treat none")]
    if not groups:
        series[0].name = "Treat by score"
    bands = [one.interval[1] for one in series if one.interval is not None and not one.is_blank]
    # Net benefit falls without bound, and only the part near or above 0 informs a decision.
    top = axis_end([*(one.y for one in series + defaults), *bands])
    title = titled("Decision curve", reply)
    if reply["n_positive"] != 0 != reply["n_negative"] and any(np.isfinite(b).any() for b in bands):
        title += f" ({level(reply)} CI)"
    return Chart(
        title,
        "Threshold probability",
        height,
        series + defaults,
        x_limits=(0, UNIT[1] * axis_end([reply["thresholds"]])),
        y_limits=(-0.15 * top, 1.08 * top),
        why_blank=why_null(reply, "net_benefit"),
    )


def _benefit(result: Reply, less: Floats | float = 0.0) -> Series:
    order = result["thresholds"].argsort()
    values, lower, upper = (
        (result[f"net_benefit{end}"] - less)[order] for end in ("", "_lower", "_upper")
    )
    mark: Mark = "joined_points" if len(order) <= FEW_POINTS else "line"
    return Series(result["thresholds"][order], values, mark, interval=(lower, upper))


def _over_defaults(result: Reply) -> Series:
    """With no band, since the curve's own is not that of a difference."""
    return replace(_benefit(result, np.maximum(result["treat_all"], 0)), interval=None)


def _treating_all(reply: Reply, curves: list[Series]) -> list[Series]:
    """A dashed line for each curve, in its colour if there are several."""
    results = [reply, *(group["result"] for group in reply.get("groups", ()))]
    lines = [
        replace(curve, y=result["treat_all"][result["thresholds"].argsort()], interval=None)
        for curve, result in zip(curves, results, strict=True)
    ]
    for line in lines:
        line.name, line.dashed = "", True
        line.mark = "guide" if line.mark == "line" and len(lines) > 1 else line.mark
    lines[0].name, lines[0].colour = "Treat all", INK
    lines[0].detail = "each in its curve's colour" if len(lines) > 1 else ""
    return lines
