"""The dimensions that rows, or summaries, are grouped by."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from youden.data.budget import Budget
from youden.data.grouping import WINDOW, Dimension
from youden.errors import Unusable
from youden.ingest import cells
from youden.ingest.columns import Column
from youden.ingest.time.instants import instants
from youden.ingest.time.windows import Windows
from youden.schemas.data import Reading
from youden.stats.arrays import Numbers

LONGEST_NAME = 1024


def read_dimensions(
    keys: Mapping[str, Column], timestamps: Column | None, reading: Reading, budget: Budget
) -> list[Dimension]:
    """One for each key, and then one for the windows if there are any."""
    budget.reserve(cells.bytes_to_encode(*keys.values()))
    dimensions = [_key_dimension(name, column, reading, budget) for name, column in keys.items()]
    if timestamps is not None and reading.window is not None:
        if WINDOW in keys:
            raise Unusable("A group is named `window`, the key of time windows. Rename the group.")
        dimensions.append(_window_dimension(timestamps, reading, budget))
    return dimensions


def key_names(values: list[str | None]) -> list[str | None]:
    """What keys show for these values, such as 1 for 1.0."""
    found = cells.categories(Column("A key", pa.chunked_array([values], pa.large_string())), "key")
    return [None if code < 0 else found.names[code] for code in found.codes.tolist()]


def _key_dimension(name: str, column: Column, reading: Reading, budget: Budget) -> Dimension:
    categories = cells.categories(column, "key")
    if reading.lists_groups():
        budget.check_groups(len(categories))

    def read_names() -> "pa.LargeStringArray":
        names = categories.texts()
        if (pc.max(pc.utf8_length(names)).as_py() or 0) > LONGEST_NAME:
            raise Unusable(f"{column.title} names a group in more than {LONGEST_NAME} characters.")
        return names

    return _dimension(name, categories.codes, len(categories), read_names)


def _window_dimension(timestamps: Column, reading: Reading, budget: Budget) -> Dimension:
    windows = Windows.of(reading)
    times = instants(timestamps, windows.zone, reading.timestamp_unit)
    codes, starts = windows.assign(times, budget)
    reach = None
    if reading.rolling > 1:  # rows without a time, which come last, roll over nothing
        reach = np.append(windows.reach(starts, reading.rolling), len(starts))
    names = pa.array([windows.name(start) for start in starts], pa.large_string())
    dimension = _dimension(WINDOW, codes, len(starts), lambda: names)
    return replace(dimension, is_window=True, reach=reach)


def _dimension(
    name: str, codes: Numbers, size: int, read_names: Callable[[], "pa.LargeStringArray"]
) -> Dimension:
    """Rows without a value, whose code is -1, get the last one."""
    if not len(codes) or codes.min() >= 0:
        return Dimension(name, codes, size, read_names)
    null: Any = pa.nulls(1, pa.large_string())
    codes = np.where(codes < 0, np.int32(size), codes)
    return Dimension(name, codes, size + 1, lambda: pa.concat_arrays([read_names(), null]))
