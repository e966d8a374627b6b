"""Each segment's series, with its normal range and its alarms."""

from datetime import datetime

import numpy as np

from youden.plots.chart import BLUE, GREY, INK, VERMILION, Chart, Figure, Limits, Series
from youden.plots.estimates import time_axis
from youden.plots.subject import Subject
from youden.plots.wording import group_name, level
from youden.schemas.results import Reply
from youden.stats.arrays import Floats

MOST_SEGMENTS = 6
LONGEST_NAME = 30


def figure(subject: Subject) -> Figure:
    """Of many segments, those that most need a look."""
    reply, options = subject.reply, subject.options
    title = options.definition.title
    shown = sorted(reply["segments"], key=_urgency)[:MOST_SEGMENTS]
    label = title[0].upper() + title[1:]
    charts = [_chart(segment, reply, label, options.window) for segment in shown]
    if len(shown) < len(reply["segments"]):
        alarms = sum(bool(segment["alarm"]) for segment in reply["segments"])
        count = f"{len(shown)} of {len(reply['segments']):,} segments"
        charts[-1].x_label = f"{count}; {alarms:,} in alarm"
    return [charts]


def _urgency(segment: Reply) -> tuple[bool, ...]:
    is_unwatched = segment["alarm"] is None
    return not segment["alarm"], not segment["silent"], segment["since"] is None, is_unwatched


def _chart(segment: Reply, reply: Reply, label: str, window_length: str) -> Chart:
    windows = segment["windows"]
    starts = [datetime.fromisoformat(window["start"]) for window in windows]
    times = np.array([start.timestamp() for start in starts])
    values = np.array([window["estimate"].value for window in windows], float)
    values[np.isinf(values)] = np.nan
    lower, upper, alarms = (
        np.array([window[field] for window in windows], float)
        for field in ("normal_lower", "normal_upper", "alarm")
    )
    is_alarm, is_known = alarms == 1, ~np.isnan(values)
    # A line shows nothing of a window whose neighbours are both empty.
    is_alone = is_known & ~np.append(is_known[1:], False) & ~np.append(False, is_known[:-1])
    x_limits, ticks = time_axis(starts, window_length)
    y_limits = _limits(np.concatenate((values, lower, upper)))
    divide = np.full(2, datetime.fromisoformat(reply["baseline_until"]).timestamp())
    normal = Series(times, (lower + upper) / 2, "band", "Normal range", level(reply), GREY)
    normal.interval = lower, upper
    series = [
        Series(times, values, "line", "Each window", colour=BLUE),
        Series(times, np.where(is_alone, values, np.nan), "joined_points", colour=BLUE),
        normal,
        Series(times, np.where(is_alarm, values, np.nan), "joined_points", "Alarm", "", VERMILION),
        Series(divide, np.array(y_limits), "guide", "End of the baseline", "", INK, dashed=True),
    ]
    chart = Chart(_title(segment, label), "", label, series, x_limits, y_limits, ticks)
    chart.is_wide, chart.why_blank = True, "No window of this segment has an estimate."
    return chart


def _title(segment: Reply, label: str) -> str:
    if segment["alarm"] is None:
        state = "not watched"
    elif segment["alarm"]:
        state = f"alarm since {_moment(segment['current_since'])}"
    else:
        state = "recovered" if segment["since"] else "no alarm"
    name = " ".join(group_name(segment["key"]).split()) or label
    if len(name) > LONGEST_NAME:
        name = name[: LONGEST_NAME - 1] + "\N{HORIZONTAL ELLIPSIS}"
    return f"{name}: {state}, and silent" if segment["silent"] else f"{name}: {state}"


def _moment(start: str) -> str:
    return datetime.fromisoformat(start).strftime("%Y-%m-%d %H:%M").removesuffix(" 00:00")


def _limits(values: Floats) -> Limits:
    known = values[np.isfinite(values)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
    room = max(0.06 * (high - low), 1e-3 * abs(high)) or 0.01
    return low - room, high + room
