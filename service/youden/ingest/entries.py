"""A stored summary's key and span of time: making them, and reading them back."""

from collections.abc import Callable, Sequence
from datetime import datetime

import numpy as np
import pyarrow as pa

from youden.data.budget import Budget
from youden.data.grouping import WINDOW, Dimension, Key
from youden.data.summary_format import read_summary
from youden.errors import Unusable, listed, quoted
from youden.ingest.columns import Column
from youden.ingest.keys import read_dimensions
from youden.ingest.time.instants import instants
from youden.ingest.time.windows import Windows
from youden.schemas.data import Reading
from youden.schemas.endpoints.summaries import Entry
from youden.schemas.grouping import Grouped
from youden.schemas.stored import StoredSummary
from youden.stats.summary.summary import Summary

UNLIKELY_REPEAT = 1e-4
"""Two batches give one summary less often than this from about 13 distinct scores."""


def entry_of(key: Key, summary: str, options: Grouped) -> Entry:
    """The entry for a group's summary. `key` is the group's, with its window if it has one."""
    if options.window is None:
        return {"summary": summary, "key": dict(key), "timestamp": None, "until": None}
    start, until = key[WINDOW], None
    if start is not None:
        windows = Windows.of(options)
        until = windows.name(windows.bounds(int(datetime.fromisoformat(start).timestamp()))[1])
    segment = {name: value for name, value in key.items() if name != WINDOW}
    return {"summary": summary, "key": segment, "timestamp": start, "until": until}


def without_repeats(stored: Sequence[StoredSummary], budget: Budget) -> list[int]:
    """The entries that count: all but those that a retried job sent again."""
    kept, seen = [], set[object]()
    is_distinctive: dict[str, bool] = {}
    for index, item in enumerate(stored):
        budget.checkpoint()
        text = item.summary.strip()
        key = frozenset(pair for pair in item.key.items() if pair[1] is not None)
        identity = text, key, _as_instant(item.timestamp)
        if identity in seen:
            if text not in is_distinctive:
                summary = read_summary(text, f"`summaries[{index}]`").source
                assert isinstance(summary, Summary)
                is_distinctive[text] = summary.chance_of_repeat() < UNLIKELY_REPEAT
            if is_distinctive[text]:
                continue
        seen.add(identity)
        kept.append(index)
    return kept


def _as_instant(timestamp: str | None) -> datetime | str | None:
    """Equal for the usual spellings of one instant. Without `window`, it may be any text."""
    try:
        return datetime.fromisoformat(timestamp or "")
    except ValueError:
        return timestamp


def dimensions_of(
    stored: Sequence[StoredSummary], kept: list[int], reading: Reading, budget: Budget
) -> list[Dimension]:
    """What the kept entries are grouped by."""

    def column(field: str, read: Callable[[StoredSummary], str | None]) -> Column:
        values = pa.chunked_array([[read(stored[index]) for index in kept]], pa.string())
        return Column(f"`summaries[].{field}`", values, lambda at: f"index {kept[at]}")

    def key_column(name: str) -> Column:
        return column(f"key.{name[:40]}", lambda item: item.key.get(name))

    known = {name for item in stored for name in item.key} if reading.group_by else set()
    for name in sorted(set(reading.group_by) - known):
        found = listed(sorted(known)) or "none"
        raise Unusable(f"`group_by` names {quoted(name)}, but the summaries' keys are: {found}.")
    keys = {name: key_column(name) for name in reading.group_by}
    if reading.window is None:
        return read_dimensions(keys, None, reading, budget)
    if all(item.timestamp is None for item in stored):
        raise Unusable("`window` needs a `timestamp` for the summaries.")
    timestamps = column("timestamp", lambda item: item.timestamp)
    if any(item.until is not None for item in stored):
        _refuse_split(timestamps, column("until", lambda item: item.until), reading, budget)
    return read_dimensions(keys, timestamps, reading, budget)


def _refuse_split(timestamps: Column, untils: Column, reading: Reading, budget: Budget) -> None:
    windows = Windows.of(reading)
    begins, ends = (instants(c, windows.zone, reading.timestamp_unit) for c in (timestamps, untils))
    if (is_backward := ends <= begins).any():
        raise Unusable(
            f"{untils.title} is not after its `timestamp` at "
            f"{untils.locate(int(is_backward.argmax()))}. Give the instant at which its rows end."
        )
    spanning = np.flatnonzero(ends > begins)
    codes, starts = windows.assign(begins[spanning], budget)
    window_ends = np.array([windows.bounds(start)[1] for start in starts], np.int64)[codes]
    if (is_split := ends[spanning].view(np.int64) > window_ends).any():
        first = int(is_split.argmax())
        raise Unusable(
            f"The summary at {untils.locate(int(spanning[first]))} would be split: a window ends "
            f"at {windows.name(int(window_ends[first]))}, before its `until`. Choose a `window` "
            "and a `timezone` that hold each summary whole, or summarise the rows in those."
        )
