"""Times, as tables hold them and as people export them, as instants in UTC."""

from typing import Any, TypeAlias
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from youden.ingest.cells.categorical import through_dictionary
from youden.ingest.cells.text import (
    is_text,
    matches,
    plain,
    present,
    refuse_first,
    tidy,
    wrong_type,
)
from youden.ingest.columns import Column, Values
from youden.ingest.time.date_order import REMEDY, telling_dates, year_month_day
from youden.ingest.time.numbered import PER_SECOND, as_numbers, numbered_times, telling_numbered
from youden.ingest.time.offsets import DAY, utc_offsets
from youden.ingest.time.written import split_times
from youden.schemas.grouping import TimestampUnit

Times: TypeAlias = NDArray[np.datetime64]
_Integers: TypeAlias = NDArray[np.int64]
_Mask: TypeAlias = NDArray[np.bool_]

_NAT = np.datetime64("NaT", "s")
_FIRST, _PAST_LAST = np.datetime64("0001-01-01", "s"), np.datetime64("9999-01-01", "s")


def instants(column: Column, timezone: ZoneInfo, unit: TimestampUnit | None = None) -> Times:
    """Whole seconds in UTC, NaT for missing. A time without an offset is local to `timezone`."""
    values = plain(column)
    kind = values.type
    if values.null_count == len(values):
        return np.full(len(values), _NAT)
    if pa.types.is_dictionary(kind):
        return through_dictionary(column, lambda part: instants(part, timezone, unit), _NAT)
    if is_text(values):
        times, local = _parse(column, values, unit)
    elif pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        times, local = _floor(values)
    elif pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        times, local = numbered_times(column, as_numbers(values), unit)
    else:
        raise wrong_type(column, REMEDY)
    refuse_first(
        column,
        (times < _FIRST) | (times >= _PAST_LAST),
        "is outside the years 1 to 9998. Leave the cell empty if the time is unknown.",
    )
    local &= ~np.isnat(times)
    if timezone.key != "UTC" and local.any():
        times[local] -= _local_offsets(column, times[local].view(np.int64), local, timezone)
    return times


def _floor(values: Values) -> tuple[Times, _Mask]:
    """A time type's whole seconds, and where they are local."""
    if pa.types.is_date(values.type):
        values = values.cast(pa.timestamp("s"), safe=False)
    ticks = np.asarray(pc.fill_null(values.cast(pa.int64()), pa.scalar(0)))
    times = (ticks // PER_SECOND[values.type.unit]).view("datetime64[s]")
    if values.null_count:
        times[~present(values)] = _NAT
    return times, np.full(len(times), values.type.tz is None)


def _local_offsets(column: Column, clock: _Integers, local: _Mask, timezone: ZoneInfo) -> _Integers:
    offsets = utc_offsets(clock, timezone, fold=0)
    unsettled = local.copy()
    # A date starts with its day, even if its midnight is skipped or repeated.
    unsettled[local] = (offsets != utc_offsets(clock, timezone, fold=1)) & (clock % DAY != 0)
    refuse_first(
        column,
        unsettled,
        f"happens twice or not at all in {timezone.key}, because the clocks change. "
        "Add the offset from UTC, or set `timezone` to the one that the times are in.",
    )
    return offsets


def _parse(column: Column, text: Values, unit: TimestampUnit | None) -> tuple[Times, _Mask]:
    if parsed := _parse_iso(text):
        return parsed
    text = tidy(text)
    if parsed := _parse_iso(pc.ascii_upper(text)):
        return parsed
    if (numbers := as_numbers(text)) is not None:
        return numbered_times(column, numbers, unit)
    return _parse_written(column, text)


def _parse_iso(text: Any) -> tuple[Times, _Mask] | None:
    for zone in ("UTC", None):
        try:
            text[:100].cast(pa.timestamp("us", zone))  # a failing cast still reads every row
            return _floor(text.cast(pa.timestamp("us", zone)))
        except pa.ArrowInvalid:
            continue
    return None


def _parse_written(column: Column, text: Any) -> tuple[Times, _Mask]:
    written = split_times(text)
    filled = present(text)
    unread = filled & (written["mark"] == 0)
    if unread.any():
        is_number = matches(text, r"^-?\d+(?:\.\d*)?$")
        refuse_first(column, unread & ~is_number, f"is not a time in a known form. {REMEDY}")
        refuse_first(column, unread, "is a bare number among dates. Write all rows one way.")

    year, month, day = year_month_day(column, written, filled)
    months = ((year.astype(np.int64) - 1970) * 12 + month - 1).view("datetime64[M]")
    dates = months.astype("datetime64[D]") + (day - 1)
    hour, minute, second = written["hour"], written["minute"], written["seconds"]
    twelve_hour = written["half"] != 0
    real = (month >= 1) & (month <= 12) & (dates.astype("datetime64[M]") == months)
    real &= (hour <= np.where(twelve_hour, 12, 23)) & (minute < 60) & (second <= 60)
    real &= (written["zone_hours"] < 24) & (written["zone_minutes"] < 60)
    refuse_first(column, filled & ~real, f"is not a real date and time. {REMEDY}")

    hour = np.where(twelve_hour, hour % 12 + 12 * (written["half"] == ord("p")), hour)
    offset = written["zone_hours"] * 60 + written["zone_minutes"]
    minutes = hour * 60 + minute - np.where(written["sign"] == ord("-"), -offset, offset)
    seconds = minutes.astype(np.int64) * 60 + np.minimum(second, 59)  # 60 is a leap second
    return np.where(filled, dates.astype("datetime64[s]") + seconds, _NAT), written["zone"] == 0


def telling_times(column: Column) -> list[_Mask]:
    """The kinds of cell that bear on how the other cells of their column are read."""
    values = plain(column)
    if is_text(values) and _parse_iso(values):
        return [present(values)]
    values = tidy(values) if is_text(values) else values
    if (numbers := as_numbers(values)) is not None:
        return telling_numbered(numbers)
    written = split_times(values)
    return [written["mark"] != 0, *telling_dates(written)]
