"""Charts of one estimate for each group or window, with its interval."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

import numpy as np

from youden.data.grouping import WINDOW
from youden.plots.chart import (
    GREY,
    INK,
    MOST_NAMED,
    MOST_WITH_INTERVALS,
    Chart,
    Limits,
    Series,
    Ticks,
    guide,
    in_turn,
)
from youden.plots.curves import captioned
from youden.plots.wording import OVERALL, group_name, unit_name, why_null, with_interval
from youden.schemas.grouping import window_length
from youden.schemas.results import Reply
from youden.stats.arrays import Floats
from youden.stats.inference.intervals import Estimate

MOST_ROWS = 40
MOST_TIME_TICKS = 5


def by_group(
    reply: Reply, field: str, label: str, null: float | None, window: str | None, rolling: int = 1
) -> Chart:
    """`null` is the value that means no effect. Each result covers `rolling` windows."""
    groups = reply["groups"]
    chart = _over_time(reply, field, label, null, window) if window else None
    if chart is None and len(groups) <= MOST_ROWS:
        named = [(group_name(group["key"]), group["result"][field]) for group in groups]
        chart = forest([*named, (OVERALL, reply[field])], label, null)
        chart.series.append(replace(_rows([reply[field]], first=len(named)), colour=INK))
    chart = chart or _ranked(reply, field, label, null)
    chart.title, chart.why_blank = (
        f"{label} by {unit_name(window, rolling)}",
        why_null(reply, field),
    )
    return captioned(chart, reply, reply[field])


def time_axis(starts: Iterable[datetime], window: str) -> tuple[Limits, Ticks]:
    """For an axis of seconds since 1970 that holds these windows, of which there must be one."""
    seconds, months = window_length(window)
    written = "%Y-%m" if months else "%Y-%m-%d"
    if not months and seconds % 86_400:
        written += "\n%H:%M:%S" if seconds % 60 else "\n%H:%M"
    places = {start.timestamp(): start for start in starts}
    times = sorted(places)
    margin = 0.03 * (times[-1] - times[0]) or 1.0
    limits = times[0] - margin, times[-1] + margin
    ticks = times[:1]
    for time in times:
        if time - ticks[-1] >= (limits[1] - limits[0]) / (MOST_TIME_TICKS + 1):
            ticks.append(time)
    return limits, {time: places[time].strftime(written) for time in ticks}


def forest(named: list[tuple[str, Estimate]], label: str, null: float | None) -> Chart:
    """Named estimates, one under another."""
    series = [_rows([estimate for _, estimate in named])]
    ends = len(named) - 0.4, -0.6
    if null is not None:
        series.append(guide((null, null), ends))
    rows = [(name, with_interval(estimate)) for name, estimate in named]
    return Chart("", label, "", series, x_limits=None, y_limits=ends, rows=rows)


def _rows(estimates: list[Estimate], first: int = 0) -> Series:
    values, lower, upper = _columns(estimates)
    return Series(values, first + np.arange(float(len(values))), "rows", interval=(lower, upper))


def _ranked(reply: Reply, field: str, label: str, null: float | None) -> Chart:
    table = _columns([group["result"][field] for group in reply["groups"]])
    known = table[:, ~np.isnan(table[0])]
    values, lower, upper = known[:, np.argsort(known[0], kind="stable")]
    name = f"{len(values):,} groups"
    undefined = table.shape[1] - len(values)
    detail = f"{undefined:,} more are undefined" if undefined else ""
    ranks = np.arange(1.0, len(values) + 1)
    series = [Series(ranks, values, "line", name, detail, interval=(lower, upper))]
    series += _levels(reply[field], null, 1, max(len(values), 2))
    return Chart("", "Groups, from lowest to highest", label, series, None, None, is_wide=True)


def _over_time(
    reply: Reply, field: str, label: str, null: float | None, window: str
) -> Chart | None:
    """None when there are too many lines to tell apart."""
    lines: dict[str, dict[float, Estimate]] = defaultdict(dict)
    starts: dict[float, datetime] = {}
    for group in reply["groups"]:
        key = dict(group["key"])
        if (written_start := key.pop(WINDOW)) is None:
            continue
        start = datetime.fromisoformat(written_start)
        starts[start.timestamp()] = start
        lines[group_name(key)][start.timestamp()] = group["result"][field]
    if not 0 < len(lines) <= MOST_NAMED:
        return None
    limits, ticks = time_axis(starts.values(), window)
    spacing = (limits[1] - limits[0]) / max(140, 5 * len(starts))
    has_intervals, series = len(lines) <= MOST_WITH_INTERVALS, []
    for index, (name, line) in enumerate(lines.items()):
        # Side by side, so that one line's intervals do not hide another's.
        shift = (index - (len(lines) - 1) / 2) * spacing if has_intervals else 0
        values, lower, upper = _columns(list(line.values()))
        series.append(
            Series(
                np.array(list(line)) + shift,
                values,
                "joined_points" if len(starts) <= MOST_ROWS else "line",
                name,
                interval=(lower, upper) if has_intervals else None,
            )
        )
    return Chart(
        "",
        "",
        label,
        in_turn(series) + _levels(reply[field], null, *limits),
        limits,
        None,
        x_ticks=ticks,
        is_wide=True,
    )


def _levels(overall: Estimate, null: float | None, start: float, end: float) -> list[Series]:
    across, height = np.array([start, end]), np.array([overall.value] * 2, float)
    levels = [Series(across, height, "guide", OVERALL, with_interval(overall), INK)]
    if null is not None:
        levels.append(Series(across, np.full(2, null), "guide", colour=GREY, dashed=True))
    return levels


def _columns(estimates: list[Estimate]) -> Floats:
    """Values, lower limits and upper limits, with NaN for None."""
    return np.array([(one.value, one.lower, one.upper) for one in estimates], float).T
