"""Calendar windows in a time zone: half-open, and right across changes of the clock.

Instants here are whole seconds since 1970 in UTC.
"""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np

from youden.data.budget import Budget
from youden.errors import Unusable, quoted
from youden.ingest.time.instants import Times
from youden.ingest.time.offsets import DAY
from youden.schemas.grouping import Grouped, window_length
from youden.stats.arrays import Indices, Numbers, changes

_HOUR, _WEEK = 3600, 7 * DAY
_FIRST_MONDAY = 4 * DAY
_EPOCH = datetime(1970, 1, 1)
_CHECK_EVERY = 1024  # windows, which take a few milliseconds


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise Unusable(
            f"`timezone` {quoted(name)} is unknown. Give an IANA name, such as Europe/Paris."
        ) from None


@dataclass(frozen=True, slots=True)
class Windows:
    """All time, cut into windows that are counted from the start of 1970 on the local clock.

    Whole weeks are counted from its first Monday. A window of up to an hour that the clock shows
    twice is two windows. A longer one starts when the clock first reaches its start, and so is
    longer or shorter than usual when the clock changes inside it.
    """

    seconds: int
    months: int
    zone: ZoneInfo

    @classmethod
    def of(cls, options: Grouped) -> "Windows":
        """The windows of a request that has a `window`."""
        assert options.window is not None
        return cls(*window_length(options.window), zone_named(options.timezone))

    def bounds(self, instant: int) -> tuple[int, int]:
        """The start of the window that holds an instant, and the start of the next."""
        try:
            if self._is_short:
                return self._short_bounds(instant)
            number = self._number(instant)
            return self._start(number), self._start(number + 1)
        except (OverflowError, ValueError):
            raise Unusable(
                "A timestamp's window reaches outside the years 1 to 9999. "
                "Send null for an unknown time."
            ) from None

    def starts(self, first: int, last: int, budget: Budget) -> list[int]:
        """The start of every window from the one that holds `first` to the one with `last`."""
        budget.check_groups((last - first) // (self.seconds or self.months * 31 * DAY))
        starts, start = [], self.bounds(first)[0]
        while start <= last:
            starts.append(start)
            start = self.bounds(start)[1]
            if len(starts) % _CHECK_EVERY == 0:
                budget.checkpoint()
        return starts

    def name(self, instant: int) -> str:
        """An instant as keys show it: RFC 3339, with the zone's offset."""
        return datetime.fromtimestamp(instant, self.zone).isoformat()

    def assign(self, times: Times, budget: Budget) -> tuple[Numbers, list[int]]:
        """Each time's window (-1 for NaT), and the starts of those that hold a time, in order."""
        is_missing = np.isnat(times)
        seconds = times.view(np.int64)
        ordered = np.sort(seconds[~is_missing] if is_missing.any() else seconds)
        distinct = ordered[changes(ordered)]
        # One search for each window that holds a time, so empty years between them cost nothing.
        starts, index = [], 0
        while index < len(distinct):
            start, end = self.bounds(int(distinct[index]))
            starts.append(start)
            index = int(distinct.searchsorted(end))
            budget.check_groups(len(starts))
            if len(starts) % _CHECK_EVERY == 0:
                budget.checkpoint()
        return np.searchsorted(np.array(starts, np.int64), seconds, side="right") - 1, starts

    def reach(self, starts: list[int], rolling: int) -> Indices:
        """For each of these windows, the first of them that is under `rolling` windows before."""
        numbers = np.array(
            [start // self.seconds if self._is_short else self._number(start) for start in starts]
        )
        return np.asarray(numbers.searchsorted(numbers - (rolling - 1)), np.intp)

    @property
    def _is_short(self) -> bool:
        return 0 < self.seconds <= _HOUR

    @property
    def _origin(self) -> int:
        return 0 if self.seconds % _WEEK else _FIRST_MONDAY

    def _offset(self, instant: int) -> int:
        ahead = datetime.fromtimestamp(instant, self.zone).utcoffset()
        return int(ahead.total_seconds()) if ahead else 0

    def _change(self, before: int, after: int) -> int:
        """When the clock changed, between two instants whose offsets differ."""
        offset = self._offset(after)
        between = range(before, after)
        return before + bisect_left(between, True, key=lambda at: self._offset(at) == offset)

    def _short_bounds(self, instant: int) -> tuple[int, int]:
        offset = self._offset(instant)
        start = instant - (instant + offset) % self.seconds
        end = start + self.seconds
        # A clock that changes inside a window, as on Lord Howe Island, starts another there.
        if self._offset(start) != offset:
            start = self._change(start, instant)
        if self._offset(end) != offset:
            end = self._change(instant, end)
        return start, end

    def _number(self, instant: int) -> int:
        """Which window holds an instant. The first of 1970 is 0."""
        if self.months:
            local = datetime.fromtimestamp(instant, self.zone)
            number = ((local.year - 1970) * 12 + local.month - 1) // self.months
        else:
            number = (instant + self._offset(instant) - self._origin) // self.seconds
        while self._start(number + 1) <= instant:  # the clock was put back over a window's start
            number += 1
        return number

    def _start(self, number: int) -> int:
        if self.months:
            years, month = divmod(number * self.months, 12)
            clock = (date(1970 + years, month + 1, 1) - _EPOCH.date()).days * DAY
        else:
            clock = self._origin + number * self.seconds
        reading = (_EPOCH + timedelta(0, clock)).replace(tzinfo=self.zone)
        first, second = int(reading.timestamp()), int(reading.replace(fold=1).timestamp())
        # The folds are in reverse order only for a reading that the clock skips (PEP 495).
        return first if first <= second else self._change(second, first)
