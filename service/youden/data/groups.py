"""Each group's data, made when it is asked for and paid for before that."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from youden.data.budget import Budget
from youden.data.cases import Cases
from youden.data.dataset import Dataset
from youden.data.grouping import Grouping, Key
from youden.data.neighbours import MOST_GROUPS, MOST_ROWS, Arranged, Neighbours
from youden.errors import TooLarge
from youden.stats.arrays import Flags, Numbers, runs_within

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
