"""Grouping as a step of its own: which rows, or summaries, each result is about."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import repeat
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from youden.caching import cached_property
from youden.stats.arrays import Indices, Numbers, changes
from youden.stats.core.grouping import partition

Key: TypeAlias = dict[str, str | None]
"""A group's value of each dimension. Rows that have no value are a group too."""
WINDOW = "window"
_NUMBER = re.compile(r"-?\d{1,300}(?:\.\d+)?(?:e[+-]?\d+)?", re.ASCII)


def place(value: str | None, *, is_window: bool = False) -> tuple[int, float, str]:
    """Where a key's value sorts: numbers and windows by size, then text, then null."""
    if value is None:
        return 2, 0, ""
    if is_window:
        return 0, datetime.fromisoformat(value).timestamp(), ""
    return (0, float(value), value) if _NUMBER.fullmatch(value) else (1, 0, value)


def key_order(key: Key, *, windowed: bool) -> list[tuple[int, float, str]]:
    """What keys sort by."""
    return [place(value, is_window=windowed and name == WINDOW) for name, value in key.items()]


@dataclass(frozen=True)
class Dimension:
    """One of the things that data is grouped by."""

    name: str
    codes: Numbers
    """Each row's index in `values`. Windows are numbered in order of time."""
    size: int
    """How many values there are."""
    read_names: Callable[[], "pa.LargeStringArray"]
    """Gives the values as Arrow text. It is called only when groups are listed."""
    is_window: bool = False
    reach: Indices | None = None
    """For rolling windows, which are the last dimension: the first code that each one covers."""

    @cached_property
    def names(self) -> "pa.LargeStringArray":
        return self.read_names()

    @cached_property
    def values(self) -> Sequence[str | None]:
        return self.names.to_pylist()

    def ranks(self) -> Indices:
        """Where each value sorts."""
        if self.is_window:
            return np.arange(self.size)
        places = [place(value) for value in self.values]
        return np.argsort(sorted(range(len(places)), key=places.__getitem__))


class Grouping:
    """Rows split by the combinations of their dimensions."""

    def __init__(self, dimensions: list[Dimension], rows: Indices | slice = slice(None)) -> None:
        self.dimensions = dimensions
        self.partition = partition([(d.codes[rows], d.size) for d in dimensions])

    def __len__(self) -> int:
        return len(self.partition.sizes)

    @property
    def overlaps(self) -> bool:
        """Whether a row may be in several groups, as with rolling windows."""
        return self.dimensions[-1].reach is not None

    @cached_property
    def stretches(self) -> tuple[Indices, Indices]:
        """Where each of the partition's groups starts and stops, once its rows are arranged."""
        stops = self.partition.sizes.cumsum()
        starts = stops - self.partition.sizes
        reach = self.dimensions[-1].reach
        if reach is None:
            return starts, stops
        # A segment's windows follow one another in order of time, so a roll is one stretch too.
        *keys, windows = self.partition.codes
        segments = np.zeros(len(self), np.intp)
        for codes in keys:
            segments += changes(codes).cumsum()
        segments *= len(reach)
        return starts[np.searchsorted(segments + windows, segments + reach[windows])], stops

    @property
    def n_covered(self) -> int:
        """The rows of all groups together, each as often as it is covered."""
        starts, stops = self.stretches
        return int((stops - starts).sum())

    def key_bytes(self) -> int:
        """The length of all groups' keys, in each of which every dimension is named again."""
        total = 0
        for dimension, codes in zip(self.dimensions, self.partition.codes, strict=True):
            lengths = np.asarray(pc.binary_length(dimension.names).fill_null(0))
            total += int(lengths[codes].sum()) + len(codes) * (len(dimension.name.encode()) + 8)
        return total

    def in_key_order(self) -> Indices:
        """The partition's groups, sorted by key."""
        pairs = zip(self.dimensions, self.partition.codes, strict=True)
        return np.lexsort([dimension.ranks()[codes] for dimension, codes in pairs][::-1])

    def selections(self) -> tuple[Iterator[Key], Indices]:
        """Each group's key, and its start and stop among the arranged rows, sorted by key."""
        order, names = self.in_key_order(), [dimension.name for dimension in self.dimensions]
        pairs = zip(self.dimensions, self.partition.codes, strict=True)
        columns = [map(d.values.__getitem__, codes[order].tolist()) for d, codes in pairs]
        keys = map(dict, map(zip, repeat(names), zip(*columns, strict=True)))
        return keys, np.column_stack(self.stretches)[order]
