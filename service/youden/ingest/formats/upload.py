"""What a reader is given, and what it gives back."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field

import pyarrow as pa

from youden.data.budget import Budget
from youden.ingest.columns import Column, Kind
from youden.schemas.results import Note

_UNANNOUNCED_BYTES = 2**20


@dataclass(frozen=True, slots=True)
class Upload:
    """One part's bytes, and what is wanted of them."""

    body: pa.Buffer
    wanted: Mapping[str, Kind]
    """Empty for every column, each as it is stored."""
    budget: Budget
    sheet: str | None = None
    charset: str | None = None
    optional: Set[str] = frozenset()
    """Wanted names that the table may lack."""
    is_whole: bool = True
    """False for one of several parts, whose bytes are not kept for the sake of a message."""

    @property
    def required(self) -> list[str]:
        return [name for name in self.wanted if name not in self.optional]

    def kind(self, name: str) -> Kind:
        return self.wanted.get(name, "key")

    def reserve(self, size: int) -> None:
        """Announce memory before using it, unless it is too little to matter."""
        if size > _UNANNOUNCED_BYTES or not self.is_whole:
            self.budget.reserve(size)


@dataclass(slots=True)
class Table:
    """The wanted columns, all of one length, under the names that the caller gave them."""

    columns: dict[str, Column]
    notes: list[Note] = field(default_factory=list)
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)

    @property
    def n_rows(self) -> int:
        return max((len(column.values) for column in self.columns.values()), default=0)
