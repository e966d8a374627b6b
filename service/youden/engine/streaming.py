"""Summaries of a table that is too large to hold, made one batch of rows at a time.

The batches are read twice. The first pass finds what no one batch can tell: the classes, the
decimal mark and the order of day and month. The second summarises, and merges as it goes.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from youden.analyses.summaries import ENDPOINT
from youden.data.budget import Budget
from youden.data.dataset import Dataset
from youden.data.summary_format import write_summary
from youden.engine.run import Answer, run
from youden.errors import Refusal, Unusable
from youden.ingest import cells
from youden.ingest.cells.text import is_text, plain
from youden.ingest.columns import Column, Kind
from youden.ingest.entries import entry_of
from youden.ingest.formats import Table, read_parts
from youden.ingest.formats.headers import EmptyFile, title
from youden.ingest.labels import Classes
from youden.ingest.precedents import read_with, telling
from youden.ingest.roles import RowColumns
from youden.ingest.rows import read_rows
from youden.ingest.sources import Fields, Part
from youden.ingest.summaries import merged, summarised
from youden.ingest.tables import named_columns
from youden.schemas.data import Columns
from youden.schemas.results import Note

Batches: TypeAlias = Callable[[Mapping[str, Kind], Set[str]], Iterator[tuple[str, Part]]]
"""One pass: from the wanted columns, and those that may be absent, to each batch and its name."""


def summarise_batches(batches: Batches, options: Columns) -> Answer:
    """The answer of `summaries`, in memory that grows with the groups and not with the rows."""
    any_options: Any = options
    needs = ENDPOINT.needs(any_options)
    names, wanted = named_columns(options)
    survey = _Survey(options, wanted)
    for place, table in _tables(batches, wanted, options):
        with _placing(place):
            survey.add(place, table)
    positive_label, is_positive = survey.classes()

    reading = options.model_copy(update={"positive_label": None})
    totals: dict[tuple[tuple[str, str | None], ...], Dataset] = {}
    notes: dict[str, Note] = {}
    for place, table in _tables(batches, wanted, options):
        with _placing(place):
            columns = RowColumns({}, keys={name: table.columns[name] for name in options.group_by})
            for role, name in names.items():
                if role == "labels" and name in table.columns:
                    columns.by_role[role] = _as_flags(table.columns[name], is_positive)
                elif role != "labels":
                    columns.by_role[role] = survey.settled(name, table.columns[name])
            rows = read_rows(columns, reading, needs, Budget())
        for note in table.notes + rows.notes:
            notes.setdefault(note.code, replace(note, message=f"In {place}: {note.message}"))
        for key, data in [({}, rows.overall)] if rows.groups is None else rows.groups:
            summary = summarised(replace(data, positive_label=positive_label))
            earlier = totals.get(tuple(key.items()))
            totals[tuple(key.items())] = merged([earlier, summary]) if earlier else summary
    if not totals:
        raise Unusable("There are no rows to summarise.")

    entries = [entry_of(dict(key), write_summary(data), options) for key, data in totals.items()]
    grouping = options.model_dump(include={"group_by", "window", "timezone"})
    answer = run(ENDPOINT, Fields({"summaries": entries, **grouping}), Budget())
    answer.reply["notes"] += notes.values()
    return answer


def _tables(
    batches: Batches, wanted: Mapping[str, Kind], options: Columns
) -> Iterator[tuple[str, Table]]:
    optional = set() if "label_column" in options.given() else {options.label_column}
    for place, part in batches(wanted, optional):
        with _placing(place):
            try:
                table = read_parts([part], wanted, Budget(), sheet=options.sheet, optional=optional)
            except EmptyFile:
                continue
        yield place, table


@contextmanager
def _placing(place: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        refusal.args = (f"In {place}: {refusal}",)
        raise


@dataclass(slots=True)
class _Survey:
    """What the batches show together."""

    options: Columns
    wanted: Mapping[str, Kind]
    labels: dict[str, str] = field(default_factory=dict)
    """Each spelling of a label, and the first batch that has it."""
    precedents: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    marks: dict[str, set[bool | None]] = field(default_factory=lambda: defaultdict(set))
    """Whether each file writes decimal commas."""

    def add(self, place: str, table: Table) -> None:
        for name, column in table.columns.items():
            self.marks[name].add(column.decimal_comma)
            if name == self.options.label_column:
                spellings = cells.categories(column, "label").names
                self.labels |= {text: place for text in spellings if text not in self.labels}
                self._read_labels()  # so that a third class is refused at once
            elif self._is_open(name, column):
                kind = self.wanted[name]
                found = [*self.precedents[name], *telling(kind, _as_text(column))]
                both = Column(column.title, pa.chunked_array([found], pa.string()))
                self.precedents[name] = list(telling(kind, both)) if found else []

    def classes(self) -> tuple[str | None, dict[str, bool | None]]:
        """The positive class's name, and whether each spelling means it; None for missing."""
        classes, given = self._read_labels(), self.options.positive_label
        positive = classes.positive(given)
        meanings = np.where(classes.missing(), np.array(None), classes.rows_of(positive)).tolist()
        return (given or positive).strip(), dict(zip(self.labels, meanings, strict=True))

    def settled(self, name: str, column: Column) -> Column:
        """A batch's column, read as the whole column would be."""
        if not self._is_open(name, column):
            return column
        marks = self.marks[name] - {None}
        if column.decimal_comma is None and len(marks) == 1:
            column = replace(column, decimal_comma=next(iter(marks)))
        if not self.precedents[name] or (len(marks) > 1 and self.wanted[name] == "number"):
            return column
        return read_with(self.precedents[name], self.wanted[name], _as_text(column), self.options)

    def _is_open(self, name: str, column: Column) -> bool:
        """Whether other cells bear on how these are read. Numbers as times settle themselves."""
        kind = column.values.type
        values = pa.chunked_array([], kind.value_type) if pa.types.is_dictionary(kind) else None
        if self.wanted[name] not in ("number", "time") or getattr(kind, "ordered", False):
            return False
        return is_text(plain(column if values is None else replace(column, values=values)))

    def _read_labels(self) -> Classes:
        values = pa.chunked_array([list(self.labels)], pa.string())
        places = list(self.labels.values())
        column = Column(title(self.options.label_column), values, places.__getitem__)
        return Classes.read(column, self.options.positive_label)


def _as_text(column: Column) -> Column:
    return replace(column, values=column.values.cast(pa.large_string()))


def _as_flags(labels: Column, is_positive: Mapping[str, bool | None]) -> Column:
    found = cells.categories(labels, "label")
    flags = pa.array([is_positive[name] for name in found.names], pa.bool_())
    codes: Any = pa.array(found.codes, mask=found.codes < 0)
    return replace(labels, values=pa.chunked_array([flags.take(codes)]))
