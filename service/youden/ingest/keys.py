"""The dimensions that rows, or summaries, are grouped by."""

from collections.abc import Mapping, Sequence

import numpy as np

from youden.data.budget import Budget
from youden.data.groups import WINDOW, Dimension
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
    dimensions = []
    for name, column in keys.items():
        categories = cells.categories(column, "key", budget.check_groups)
        if max(map(len, categories.names), default=0) > LONGEST_NAME:
            raise Unusable(f"{column.title} names a group in more than {LONGEST_NAME} characters.")
        dimensions.append(Dimension(name, *_with_null(categories.codes, categories.names)))
    if timestamps is not None and reading.window is not None:
        if WINDOW in keys:
            raise Unusable("A group is named `window`, the key of time windows. Rename the group.")
        dimensions.append(_window_dimension(timestamps, reading, budget))
    return dimensions


def _window_dimension(timestamps: Column, reading: Reading, budget: Budget) -> Dimension:
    windows = Windows.of(reading)
    times = instants(timestamps, windows.zone, reading.timestamp_unit)
    codes, starts = windows.assign(times, budget)
    reach = None
    if reading.rolling > 1:  # rows without a time, which come last, roll over nothing
        reach = np.append(windows.reach(starts, reading.rolling), len(starts))
    names = [windows.name(start) for start in starts]
    return Dimension(WINDOW, *_with_null(codes, names), is_window=True, reach=reach)


def _with_null(codes: Numbers, names: list[str]) -> tuple[Numbers, Sequence[str | None]]:
    """Rows without a value, whose code is -1, get the last one."""
    if not len(codes) or codes.min() >= 0:
        return codes, names
    return np.where(codes < 0, np.int32(len(names)), codes), [*names, None]
