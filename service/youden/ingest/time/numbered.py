"""Times that are numbers: counts since 1970, or a date's digits run together."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from youden.ingest.cells.text import refuse_first
from youden.ingest.columns import Column
from youden.schemas.grouping import TimestampUnit
from youden.stats.arrays import Flags, Numbers

PER_SECOND: dict[TimestampUnit, int] = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_FROM_1990, _PAST_2100 = 631_152_000, 4_133_980_800
_BEYOND_ANY_YEAR = 2**40  # seconds
_ASK = "Give `timestamp_unit` if it counts from 1970, or write it like 2024-01-31T14:05:00Z."


def as_numbers(values: Any) -> Any:
    """Integers where all are whole, since a float cannot hold nanoseconds. None if no numbers."""
    if pa.types.is_floating(values.type):
        values = pc.if_else(pc.is_nan(values), pa.scalar(None, values.type), values)
    for kind in (pa.int64(), pa.float64()):
        try:
            values[:100].cast(kind)  # a failing cast still reads every row
            return values.cast(kind)
        except pa.ArrowInvalid:
            continue
    return values.cast(pa.float64(), safe=False) if pa.types.is_integer(values.type) else None


def numbered_times(
    column: Column, values: Any, unit: TimestampUnit | None
) -> tuple[NDArray[np.datetime64], Flags]:
    """Whole seconds from `as_numbers`, NaT for missing, and whether they are on a local clock."""
    numbers, filled = _finite(values)
    seconds = _run_together(column, numbers, filled) if unit is None else None
    is_local = seconds is not None
    if seconds is None:
        seconds = numbers // PER_SECOND[unit or _unit(column, numbers, filled)]
    times = seconds.clip(-_BEYOND_ANY_YEAR, _BEYOND_ANY_YEAR).astype(np.int64).view("datetime64[s]")
    times[~filled] = np.datetime64("NaT", "s")
    return times, filled & is_local


def telling_numbered(values: Any) -> list[Flags]:
    """The least and the greatest, which settle the unit, and those that are no date's digits."""
    numbers, filled = _finite(values)
    if not filled.any():
        return []
    ends = numbers[filled].min(), numbers[filled].max()
    kinds = [filled & (numbers == end) for end in ends]
    if digits := _date_digits(numbers, filled):
        kinds.append(filled & ~_clock(numbers, digits)[1])
    return kinds


def _finite(values: Any) -> tuple[Numbers, Flags]:
    """The numbers, with 0 for a missing one, and which are not missing."""
    filled = ~np.asarray(pc.is_null(values, nan_is_null=True))
    return np.where(filled, np.asarray(values.fill_null(0)), 0).clip(1 - 2**63, 2**63 - 1), filled


def _date_digits(numbers: Numbers, filled: Flags) -> int | None:
    """How many digits the first number has, if a date could have that many."""
    digits = len(str(numbers[filled.argmax()]))
    return digits if numbers.dtype.kind == "i" and digits in (8, 10, 12, 14) else None


def _unit(column: Column, numbers: Numbers, filled: Flags) -> TimestampUnit:
    """The units' spans do not overlap, so the first number settles which it must be."""
    first = numbers[filled.argmax()]
    unit: TimestampUnit = "s"
    for finer, per_second in PER_SECOND.items():
        if first >= _FROM_1990 * per_second:
            unit = finer
    seconds = numbers // PER_SECOND[unit]
    outside = filled & ((seconds < _FROM_1990) | (seconds >= _PAST_2100))
    problem = "is a bare number, and no one unit puts every row in the years 1990 to 2100."
    refuse_first(column, outside, f"{problem} {_ASK}")
    return unit


def _run_together(column: Column, numbers: Numbers, filled: Flags) -> Numbers | None:
    """The clock's seconds, if all are like 20240131, 202401311405 or 20240131140500."""
    digits = _date_digits(numbers, filled)
    if digits is None:
        return None
    # Most counts since 1970 show in the first rows that they are no dates.
    for rows in (slice(100), slice(None)):
        seconds, is_real = _clock(numbers[rows], digits)
        if (filled[rows] & ~is_real).any():
            return None
    if digits == 10:
        refuse_first(column, filled, f"is ambiguous: it may be seconds or a date and hour. {_ASK}")
    return seconds


def _clock(numbers: Numbers, digits: int) -> tuple[Numbers, Flags]:
    day_digits, time_digits = np.divmod(numbers, 10 ** (digits - 8))
    time_digits *= 10 ** (14 - digits)
    year, month, day = day_digits // 10_000, day_digits // 100 % 100, day_digits % 100
    hour, minute, second = time_digits // 10_000, time_digits // 100 % 100, time_digits % 100
    months = ((year.clip(0, 9999) - 1970) * 12 + month - 1).view("datetime64[M]")
    dates = months.astype("datetime64[D]") + (day - 1)
    is_real = (year >= 1900) & (year <= 2100) & (month >= 1) & (month <= 12)
    is_real &= (dates.astype("datetime64[M]") == months) & (hour < 24) & (minute < 60)
    seconds = dates.astype("datetime64[s]").view(np.int64) + hour * 3600 + minute * 60 + second
    return seconds, is_real & (second < 60)
