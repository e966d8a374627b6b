"""Charts of each class's scores."""

import numpy as np

from youden.plots.chart import BLUE, INK, MOST_NAMED, VERMILION, Chart, Series, guide
from youden.plots.wording import count, group_name, percent, why_null
from youden.schemas.results import Reply
from youden.stats.arrays import Floats

NOTABLE_SHARE = 0.005


def distribution_charts(reply: Reply, score_name: str, threshold: float | None) -> list[Chart]:
    """One for each group, on one scale; or one of all rows when groups are absent or many."""
    groups = reply.get("groups") or []
    if not 1 < len(groups) <= MOST_NAMED:
        title = "Score distributions" + ", all rows" * bool(groups)
        return [_chart(reply, title, score_name, threshold)]
    charts = [_chart(group["result"], group_name(group["key"]), score_name) for group in groups]
    on_scale = [chart for chart in charts if not chart.x_ticks and not chart.is_blank]
    ends = [end for chart in on_scale for end in chart.x_limits or ()]
    for chart in on_scale:
        chart.x_limits = min(ends), max(ends)
    for chart in charts:
        for series in chart.series:
            series.detail = ""  # one key serves all of them
    return charts


def _chart(result: Reply, title: str, score_name: str, threshold: float | None = None) -> Chart:
    chart = Chart(title, score_name, "Density", [], why_blank=why_null(result, "distributions"))
    if not (found := result["distributions"]) or len(found["edges"]) < 2:
        return chart
    edges = found["edges"]
    if not _fits_an_axis(edges):
        chart.x_ticks = {0: f"{edges[0]:.6g}", len(edges) - 1: f"{edges[-1]:.6g}"}
        edges, threshold = np.arange(float(len(edges))), None
    # A bin around one exact score has next to no width, and its density would dwarf the rest.
    widths = np.maximum(np.diff(edges), (edges[-1] - edges[0]) / 2000)
    for side, colour in (("negative", BLUE), ("positive", VERMILION)):
        counts, outside = found[side]["counts"], found[side]["underflow"] + found[side]["overflow"]
        if not (total := counts.sum() + outside):
            continue
        details = [f"n = {count(rows)}"] if (rows := result[f"n_{side}"]) else []
        details += [f"{percent(outside / total)} off scale"] * int(outside > NOTABLE_SHARE * total)
        density = counts / total / widths
        chart.series.append(
            Series(edges, density, "histogram", side.title(), ", ".join(details), colour)
        )
    top = max((float(series.y.max()) for series in chart.series), default=0.0) or 1.0
    margin = 0.02 * (edges[-1] - edges[0])
    chart.x_limits, chart.y_limits = (edges[0] - margin, edges[-1] + margin), (0, 1.3 * top)
    if threshold is not None and edges[0] <= threshold <= edges[-1]:
        line = guide((threshold, threshold), (0, 1.04 * top), "Threshold", f"{threshold:.6g}")
        line.colour = INK
        chart.series.append(line)
    return chart


def _fits_an_axis(edges: Floats) -> bool:
    """Whether ticks can be placed between the ends without overflow or running out of digits."""
    size = float(np.abs(edges).max())
    return 1e-100 < size < 1e100 and edges[-1] - edges[0] > 1e-9 * size
