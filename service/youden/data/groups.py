"""Grouping as a step of its own: which rows, or summaries, each result is about."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import TypeAlias

import numpy as np

from youden.data.budget import Budget
from youden.data.dataset import Dataset
from youden.stats.arrays import Indices, Numbers
from youden.stats.core.grouping import partition

Key: TypeAlias = dict[str, str | None]
"""A group's value of each dimension. Rows that have no value are a group too."""
WINDOW = "window"
BYTES_PER_GROUP = 12_000
"""A group's dataset, its tally and its result, as Python objects and then as JSON."""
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


@dataclass(frozen=True, slots=True)
class Dimension:
    """One of the things that data is grouped by."""

    name: str
    codes: Numbers
    """Each row's index in `values`. Windows are numbered in order of time."""
    values: Sequence[str | None]
    is_window: bool = False

    def ranks(self) -> Indices:
        """Where each value sorts."""
        if self.is_window:
            return np.arange(len(self.values))
        places = [place(value) for value in self.values]
        return np.argsort(sorted(range(len(places)), key=places.__getitem__))


class Grouping:
    """Rows split by the combinations of their dimensions."""

    def __init__(self, dimensions: list[Dimension], rows: Indices | slice = slice(None)) -> None:
        self.dimensions = dimensions
        self.partition = partition([(d.codes[rows], len(d.values)) for d in dimensions])

    def __len__(self) -> int:
        return len(self.partition.sizes)

    def selections(self) -> list[tuple[Key, slice]]:
        """Each group's key and its stretch of `partition.order()`, sorted by key."""
        pairs = list(zip(self.dimensions, self.partition.codes, strict=True))
        names = [dimension.name for dimension in self.dimensions]
        columns = [[d.values[code] for code in codes.tolist()] for d, codes in pairs]
        keys = [dict(zip(names, values, strict=True)) for values in zip(*columns, strict=True)]
        ends = [0, *self.partition.sizes.cumsum().tolist()]
        order = np.lexsort([dimension.ranks()[codes] for dimension, codes in pairs[::-1]])
        return [(keys[group], slice(ends[group], ends[group + 1])) for group in order.tolist()]


class Groups:
    """Each group's key and data, sorted by key. They are made when they are first asked for."""

    def __init__(
        self, grouping: Grouping, select: Callable[[slice], Dataset], budget: Budget
    ) -> None:
        self.grouping, self._select, self._budget = grouping, select, budget

    def __len__(self) -> int:
        return len(self.grouping)

    def __iter__(self) -> Iterator[tuple[Key, Dataset]]:
        for group in self._groups:
            self._budget.checkpoint()
            yield group

    @cached_property
    def _groups(self) -> list[tuple[Key, Dataset]]:
        self._budget.check_groups(len(self))
        self._budget.reserve(BYTES_PER_GROUP * len(self))
        return [(key, self._select(rows)) for key, rows in self.grouping.selections()]
