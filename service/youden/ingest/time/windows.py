"""Calendar windows in a time zone: half-open, and right across changes of the clock."""

from bisect import bisect_left, bisect_right
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import numpy as np

from youden.data.budget import Budget
from youden.errors import Unusable, quoted
from youden.ingest.time.instants import Times
from youden.schemas.grouping import Window
from youden.stats.arrays import Numbers, changes

_FIRST = np.datetime64("0001-02-02", "s")
"""Earlier, a window could start before Python's calendar does."""


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise Unusable(
            f"`timezone` {quoted(name)} is unknown. Give an IANA name, such as Europe/Paris."
        ) from None


def windows_of(
    times: Times, window: Window, zone: ZoneInfo, budget: Budget
) -> tuple[Numbers, list[str]]:
    """Each time's window (-1 for NaT), and each window's start with its offset, in order."""
    if (times < _FIRST).any():
        raise Unusable("A timestamp lies in January of the year 1. Send null for an unknown time.")
    is_missing = np.isnat(times)
    seconds = times.view(np.int64)
    ordered = np.sort(seconds[~is_missing] if is_missing.any() else seconds)
    distinct = ordered[changes(ordered)]

    def start_of(second: int) -> int:
        return _start(int(second), window, zone)

    # One search for each window that holds a time, so empty years between them cost nothing.
    firsts, names, index = [], [], 0
    while index < len(distinct):
        start = start_of(distinct[index])
        firsts.append(distinct[index])
        names.append(datetime.fromtimestamp(start, zone).isoformat())
        budget.check_groups(len(names))
        step = 1
        while index + step < len(distinct) and start_of(distinct[index + step]) <= start:
            index, step = index + step, step * 8
        index = bisect_right(
            distinct, start, index + 1, min(index + step, len(distinct)), key=start_of
        )
    return np.searchsorted(np.array(firsts, np.int64), seconds, side="right") - 1, names


def _start(second: int, window: Window, zone: ZoneInfo) -> int:
    local = datetime.fromtimestamp(second, zone)
    if window == "hour":
        start = second - 60 * local.minute - local.second

        def has_offset(moment: int) -> bool:
            return datetime.fromtimestamp(moment, zone).utcoffset() == local.utcoffset()

        # A clock that changes in mid-hour, as on Lord Howe Island, starts a window there.
        if has_offset(start):
            return start
        return start + bisect_left(range(start, second), True, key=has_offset)
    days_back = {"day": 0, "week": local.weekday(), "month": local.day - 1}[window]
    # A midnight that is skipped or repeated resolves to the day's first instant (PEP 495).
    return int(datetime.combine(local.date() - timedelta(days_back), time(), zone).timestamp())
