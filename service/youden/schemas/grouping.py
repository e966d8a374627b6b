"""The options that split data into groups and windows."""

import re
from typing import Annotated, Literal, TypeAlias

from pydantic import AfterValidator, Field

from youden.schemas.fields import IsList, Name, Request

MOST_KEYS = 16
WINDOW_OPTIONS = ("timezone", "rolling", "timestamp_unit")
"""Those that mean nothing without `window`."""

_HOUR, _DAY = 3600, 86_400
_SPELLINGS = {
    (1, 0): ("s", "sec", "second"),
    (60, 0): ("min", "minute"),
    (_HOUR, 0): ("h", "hr", "hour"),
    (_DAY, 0): ("d", "day"),
    (7 * _DAY, 0): ("w", "week"),
    (0, 1): ("mo", "month"),
    (0, 3): ("q", "quarter"),
    (0, 12): ("y", "year"),
}
_UNITS = {word: length for length, words in _SPELLINGS.items() for word in words}
_WINDOW = re.compile(r"(?:([1-9][0-9]{0,8}) ?)?([a-z]+)")
_MOST_YEARS = 100


def window_length(window: str) -> tuple[int, int]:
    """A window's seconds on the clock and its months, one of which is 0."""
    count, word = found.groups() if (found := _WINDOW.fullmatch(window.lower())) else (None, "")
    # "ms" is no plural, and "m" could be minutes or months.
    unit = _UNITS.get(word.removesuffix("s") if len(word) > 2 else word)
    if unit is None:
        raise ValueError(
            "should be hour, day, week, month, quarter or year, or a count and one of the units "
            "s, min, h, d, w, mo and y, such as 15min"
        )
    seconds, months = (int(count or 1) * part for part in unit)
    if seconds > _MOST_YEARS * 366 * _DAY or months > _MOST_YEARS * 12:
        raise ValueError(f"should be at most {_MOST_YEARS} years")
    return seconds, months


def _checked(window: str) -> str:
    window_length(window)
    return window


Window: TypeAlias = Annotated[str, Field(max_length=32), AfterValidator(_checked)]
TimestampUnit: TypeAlias = Literal["s", "ms", "us", "ns"]


class Grouped(Request):
    group_by: Annotated[list[Name], Field(max_length=MOST_KEYS), IsList] = []
    """The columns, or the summaries' keys, that split the data into groups."""
    window: Window | None = None
    """Also split the data by its timestamps: `hour`, `day`, `week`, `month`, `quarter`, `year`,
    or a count and a unit, such as `15min`, `6h` or `7d`. Weeks start on Monday."""
    rolling: Annotated[int, Field(ge=1, le=1_000_000)] = 1
    """How many windows each result covers: its own and those before it, empty ones included."""
    timezone: Name = "UTC"
    """The IANA zone of windows, and of timestamps that have no offset."""
    timestamp_unit: TimestampUnit | None = None
    """For timestamps that are numbers since 1970. Not needed for times from 1990 to 2100."""

    def lists_groups(self) -> bool:
        """Whether the reply has an item for each group, so that their number is limited."""
        return True
