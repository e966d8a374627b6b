"""Charts of each class's scores."""

import numpy as np

from youden.plots.chart import (
    BLUE,
    INK,
    MOST_NAMED,
    PALETTE,
    VERMILION,
    Chart,
    Series,
    Ticks,
    guide,
)
from youden.plots.subject import Subject
from youden.plots.wording import count, group_name, percent, why_null
from youden.schemas.results import Reply
from youden.stats.arrays import Floats
from youden.stats.discrimination.score_axis import FARTHEST, LINEAR, ScoreAxis

NOTABLE_SHARE = 0.005
LABEL_GAP = 2.5
"""Between two ticks' labels, in digits."""


def distribution_charts(subject: Subject, threshold: float | None) -> list[Chart]:
    """One for each group, on one scale; or one of all rows when groups are absent or many."""
    reply, axis = subject.reply, subject.backdrop.get("axis", LINEAR)
    groups, label = reply.get("groups") or [], subject.score_name
    results = [reply, *(group["result"] for group in groups)]
    if "distributions" in subject.backdrop:
        pairs = zip(results, subject.backdrop["distributions"], strict=False)
        results = [result | {"distributions": found} for result, found in pairs]
    if axis is not LINEAR:
        label += f" ({axis.name} scale)"
    if not groups:
        charts = [_chart(results[0], "Score distributions", label, axis, None, threshold)]
    elif not 1 < len(groups) <= MOST_NAMED:
        charts = [_chart(results[0], "Score distributions, all rows", label, axis, INK)]
    else:
        charts = [
            _chart(result, group_name(group["key"]), label, axis, PALETTE[index % len(PALETTE)])
            for index, (group, result) in enumerate(zip(groups, results[1:], strict=True))
        ]
        for chart in charts:
            for series in chart.series:
                series.detail = ""  # one key serves all of them
    on_scale = [chart for chart in charts if not chart.x_ticks and not chart.is_blank]
    ends = [end for chart in on_scale for end in chart.x_limits or ()]
    for chart in on_scale:
        chart.x_limits = min(ends), max(ends)
        if axis is not LINEAR:
            chart.x_ticks = _round_ticks(axis, *chart.x_limits, 48 if len(charts) <= 3 else 26)
    return charts


def _chart(
    result: Reply,
    title: str,
    label: str,
    axis: ScoreAxis,
    colour: str | None,
    threshold: float | None = None,
) -> Chart:
    """With a `colour`, which is then a group's, the classes are told apart by their fill."""
    chart = Chart(title, label, "Density", [], why_blank=why_null(result, "distributions"))
    if not (found := result["distributions"]) or len(found["edges"]) < 2:
        return chart
    scores = found["edges"]
    edges = _places(axis, scores)
    if not _fits_an_axis(edges):
        chart.x_ticks = {0: f"{scores[0]:.6g}", len(edges) - 1: f"{scores[-1]:.6g}"}
        edges, threshold = np.arange(float(len(edges))), None
    # A bin around one exact score has next to no width, and its density would dwarf the rest.
    widths = np.maximum(np.diff(edges), (edges[-1] - edges[0]) / 2000)
    for side, own_colour in (("negative", BLUE), ("positive", VERMILION)):
        counts, outside = found[side]["counts"], found[side]["underflow"] + found[side]["overflow"]
        if not (total := counts.sum() + outside):
            continue
        details = [f"n = {count(rows)}"] if (rows := result[f"n_{side}"]) else []
        if outside > NOTABLE_SHARE * total:
            details.append(f"{percent(outside / total)} off scale")
        series = Series(
            edges, counts / total / widths, "histogram", side.title(), ", ".join(details)
        )
        series.colour, series.dashed = colour or own_colour, bool(colour) and side == "negative"
        chart.series.append(series)
    top = max((float(series.y.max()) for series in chart.series), default=0.0) or 1.0
    margin = 0.02 * (edges[-1] - edges[0])
    chart.x_limits, chart.y_limits = (edges[0] - margin, edges[-1] + margin), (0, 1.3 * top)
    if threshold is not None and scores[0] <= threshold <= scores[-1]:
        place = float(_places(axis, np.array(threshold)))
        line = guide((place, place), (0, 1.04 * top), "Threshold", f"{threshold:.6g}")
        line.colour = INK
        chart.series.append(line)
    return chart


def _places(axis: ScoreAxis, scores: Floats) -> Floats:
    if axis is LINEAR:
        return scores
    # The last edge lies just past the top score, which may be the last double under 1.
    most = np.nextafter(1, 0) if axis.name == "logit" else FARTHEST
    return axis.forward(scores.clip(-FARTHEST, most))


def _round_ticks(axis: ScoreAxis, start: float, end: float, digits: int) -> Ticks:
    """The roundest scores first, as far as their labels fit an axis so many digits long."""
    powers = 10.0 ** np.array(sorted(range(-100, 101), key=abs))
    scores = np.concatenate([step * powers for step in (1, 3, 2, 5)])
    if axis.name == "logit":
        small = scores[scores < 0.5]
        scores = np.concatenate(([0.5], np.c_[small, 1 - small][small > 1e-7].ravel(), small))
    elif axis.name == "asinh":
        scores = np.append(0, np.c_[scores, -scores])
    ticks: Ticks = {}
    for score, place in zip(scores.tolist(), _places(axis, scores).tolist(), strict=True):
        label = f"{score:.7g}".replace("-", "\N{MINUS SIGN}")
        has_room = all(
            abs(place - other) / (end - start) * digits > (len(label) + len(text)) / 2 + LABEL_GAP
            for other, text in ticks.items()
        )
        if start <= place <= end and has_room:
            ticks[place] = label
    return dict(sorted(ticks.items()))


def _fits_an_axis(edges: Floats) -> bool:
    """Whether ticks can be placed between the ends without overflow or running out of digits."""
    size = float(np.abs(edges).max())
    return 1e-100 < size < 1e100 and edges[-1] - edges[0] > 1e-9 * size
