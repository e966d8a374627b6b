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
from youden.data.budget import Budget
from youden.data.cases import Cases
from youden.data.dataset import Dataset
from youden.data.neighbours import MOST_GROUPS, MOST_ROWS, Arranged, Neighbours
from youden.errors import TooLarge
from youden.stats.arrays import Flags, Indices, Numbers, changes, runs_within
from youden.stats.core.grouping import partition

Key: TypeAlias = dict[str, str | None]
"""A group's value of each dimension. Rows that have no value are a group too."""
WINDOW = "window"
FEW_GROUPS = 100
"""So many are always kept, since a figure may read them again."""
BYTES_PER_GROUP = 12_000
"""A group's dataset, its tally and its result, as Python objects and then as JSON."""
BYTES_PER_KEY_BYTE = 6
"""A key's text as a Python string, and as JSON in a buffer that doubles and is then copied."""
BYTES_PER_ROLLED_ROW = 32
"""A row's share of one more tally, which lasts as long as its group does."""
BYTES_PER_ROLLED_DESIGN = 96
"""And of its weights, its clusters and the weights that are estimated for it."""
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


@dataclass(frozen=True, slots=True)
class GroupedRows:
    """What groups of rows have, and groups of summaries lack."""

    overall: Cases
    dropped: Flags | None
    """Marks the grouping's rows that `overall` lacks."""
    arranged: Callable[[], Arranged]


class Groups:
    """Each group's key and data, sorted by key. They are made when they are first asked for."""

    def __init__(
        self,
        grouping: Grouping,
        select: Callable[[slice], Dataset],
        budget: Budget,
        rows: GroupedRows | None = None,
    ) -> None:
        self.grouping, self._select, self._budget, self._rows = grouping, select, budget, rows
        self._is_paid = False
        self._kept: list[tuple[Key, Dataset]] | None = None

    def of_rows(self) -> Numbers:
        """For each of the overall dataset's cases, its group's number in the partition."""
        assert self._rows is not None
        numbers, dropped = self.grouping.partition.group, self._rows.dropped
        return numbers if dropped is None else numbers[~dropped]

    def __len__(self) -> int:
        return len(self.grouping)

    def __iter__(self) -> Iterator[tuple[Key, Dataset]]:
        """The same datasets each time, so that what they have worked out is kept."""
        if self._kept is None:
            self._kept = list(self._made())
        for group in self._kept:
            self._budget.checkpoint()
            yield group

    def last_pass(self) -> Iterator[tuple[Key, Dataset]]:
        """Of many groups, it keeps none: they would slow the garbage collector."""
        return self._made() if self._kept is None and len(self) > FEW_GROUPS else iter(self)

    def pay(self) -> None:
        """Refuse, or reserve the memory, before any group is made."""
        if self._is_paid:
            return
        self._budget.check_groups(len(self))
        covered, limit = self.grouping.n_covered, self._budget.limits.max_rows
        if self.grouping.overlaps and covered > limit:
            remedy = "Lower `rolling`, use longer windows, or roll up `summaries`."
            raise TooLarge.past("Too many rows in all rolling windows", limit, "max_rows", remedy)
        repeated = covered - int(self.grouping.partition.sizes.sum())
        self._budget.reserve(BYTES_PER_GROUP * len(self) + BYTES_PER_ROLLED_ROW * repeated)
        if repeated and self._rows and _has_design(self._rows.overall):
            self._budget.reserve(BYTES_PER_ROLLED_DESIGN * repeated)
        self._budget.reserve(BYTES_PER_KEY_BYTE * self.grouping.key_bytes())
        self._is_paid = True

    def _made(self) -> Iterator[tuple[Key, Dataset]]:
        self.pay()
        keys, stretches = self.grouping.selections()
        # Estimated weights are each group's own, so its sample is no stretch of the whole one.
        rows = None if self._rows is None or self._rows.overall.is_reweighted else self._rows
        for run in runs_within(stretches[:, 1] - stretches[:, 0], MOST_ROWS, MOST_GROUPS):
            neighbours = Neighbours(rows.arranged, stretches[run]) if rows else None
            for place, stretch in enumerate(map(slice, *stretches[run].T.tolist())):
                self._budget.checkpoint()
                data = self._select(stretch)
                data.neighbours, data.place = neighbours, place
                yield next(keys), data


def _has_design(cases: Cases) -> bool:
    """Whether some group of these rows may have weights, given or estimated, or clusters."""
    design = cases.weights, cases.frequencies, cases.clusters
    return any(column is not None for column in design) or cases.is_reweighted
