"""Windowed groups as segments on one run of windows, with the empty ones kept."""

from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

import numpy as np
import pyarrow as pa

from youden.data.budget import Budget
from youden.data.dataset import Dataset
from youden.data.grouping import WINDOW, Key
from youden.data.groups import Groups
from youden.errors import Unusable
from youden.ingest.columns import Column
from youden.ingest.time.instants import instants
from youden.ingest.time.windows import Windows
from youden.schemas.grouping import Grouped

BYTES_PER_WINDOW = 2500
"""An empty window's result and note, as Python objects and then as JSON."""


@dataclass(frozen=True, slots=True)
class Timeline:
    starts: list[str]
    n_baseline: int
    """How many of the first windows are the baseline."""
    watched_from: str
    segments: list[tuple[Key, dict[int, Dataset]]]
    """Each one's key, and its data by the window's place in `starts`."""
    has_timeless: bool
    """Whether some data has no timestamp, and so is in no window."""


def timeline(
    groups: Groups, options: Grouped, baseline_until: str, until: str | None, budget: Budget
) -> Timeline:
    """Every window from the first with data to the last, or to the last that ends by `until`."""
    windows = Windows.of(options)

    def window_of(text: str, option: str) -> int:
        column = Column(f"`{option}`", pa.chunked_array([[text]]), lambda _: "its value")
        (instant,) = instants(column, windows.zone, options.timestamp_unit)
        if np.isnat(instant):
            raise Unusable(f"`{option}` is no time. Give one such as 2024-01-31T14:00:00Z.")
        return windows.bounds(int(instant.astype(np.int64)))[0]

    watched_from = window_of(baseline_until, "baseline_until")
    dimension = groups.grouping.dimensions[-1]
    names = [dimension.values[code] for code in np.unique(groups.grouping.partition.codes[-1])]
    seen = [int(datetime.fromisoformat(name).timestamp()) for name in names if name]
    if not seen:
        raise Unusable("No row has a timestamp, so there are no windows. Send each row's time.")
    last = seen[-1] if until is None else window_of(until, "watch_until") - 1
    starts = windows.starts(seen[0], last, budget)
    places = {windows.name(start): place for place, start in enumerate(starts)}
    segments: list[tuple[Key, dict[int, Dataset]]] = []
    for key, own in groupby(groups, lambda group: _segment(group[0])):
        budget.check_groups((len(segments) + 1) * len(starts))
        budget.reserve(BYTES_PER_WINDOW * len(starts))
        dated = {places[name]: data for k, data in own if (name := k[WINDOW]) in places}
        segments.append((key, dated))
    n_baseline = sum(start < watched_from for start in starts)
    return Timeline(list(places), n_baseline, windows.name(watched_from), segments, None in names)


def _segment(key: Key) -> Key:
    return {name: value for name, value in key.items() if name != WINDOW}
