"""All the data of one call, and what an endpoint asks of it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from youden.data.dataset import SCORED_FORMS, Dataset, Form
from youden.data.groups import Groups
from youden.schemas.results import Note


@dataclass(frozen=True, slots=True)
class Needs:
    """What an endpoint asks of its data."""

    forms: frozenset[Form] = SCORED_FORMS | {"binormal"}
    outcome: Literal["two_classes", "many_classes", "optional", "follow_up"] = "two_classes"
    """`optional` takes two classes, and also rows or whole tables that have no label.
    `follow_up` needs times, and no horizon."""
    probabilities: bool = False
    may_be_empty: bool = False
    bytes_per_row: int = 64
    """The statistics' working memory, for rows without weights or clusters."""


@dataclass(slots=True)
class Submission:
    overall: Dataset
    groups: Groups | None = None
    """None when no grouping was asked for."""
    baseline: "Submission | None" = None
    """Other data, for an unpaired comparison."""
    notes: list[Note] = field(default_factory=list)
    """What reading found that the caller should know."""
    sheet: str | None = None
    """The one that was read, of a workbook."""

    def datasets(self) -> Iterator[Dataset]:
        """The whole, and then each group."""
        yield self.overall
        for _, data in self.groups or ():
            yield data
