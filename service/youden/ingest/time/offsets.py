"""A time zone's offsets for many clock readings at once.

Arrow's own conversion ignores daylight saving after 2037, and reads another zone database than
the one that windows use.
"""

from bisect import bisect_left
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

DAY = 86_400
_EPOCH = datetime(1970, 1, 1)


def utc_offsets(clock: NDArray[np.int64], timezone: ZoneInfo, fold: int) -> NDArray[np.int64]:
    """Seconds ahead of UTC at each reading, given as seconds since 1970 on the local clock.

    The two folds differ exactly where a reading happens twice or not at all (PEP 495).
    """

    def offset(reading: int) -> int:
        moment = _EPOCH + timedelta(0, reading)
        ahead = timezone.utcoffset(moment.replace(fold=1) if fold else moment)
        return int(ahead.total_seconds()) if ahead else 0

    days = clock // DAY
    first_day = int(days.min())
    days -= first_day
    occurs = np.bincount(days) > 0
    before, after, change = np.zeros((3, len(occurs)), np.int64)
    for day in np.flatnonzero(occurs).tolist():
        seconds = range((first_day + day) * DAY, (first_day + day + 1) * DAY)
        before[day], after[day] = start, end = offset(seconds[0]), offset(seconds[-1])
        if start != end:
            change[day] = seconds[bisect_left(seconds, True, key=lambda at: offset(at) == end)]
    return np.where(clock < change[days], before[days], after[days])
