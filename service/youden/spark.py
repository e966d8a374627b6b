"""Summaries of a Spark DataFrame, made on the executors by the code behind /v1/summaries."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, islice
from operator import itemgetter
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

import pyarrow as pa
from pyspark import TaskContext, sql  # type: ignore[import-not-found, unused-ignore]

from youden.analyses.summaries import ENDPOINT
from youden.data.budget import Budget
from youden.data.dataset import Dataset
from youden.data.groups import WINDOW, Key, key_order
from youden.data.summary_format import read_summary, write_summary
from youden.engine.validation import from_document
from youden.errors import Refusal, Unusable
from youden.ingest.columns import Column
from youden.ingest.formats.headers import find_columns, title
from youden.ingest.formats.upload import Upload
from youden.ingest.labels import Classes
from youden.ingest.roles import RowColumns
from youden.ingest.rows import read_rows
from youden.ingest.summaries import merged, summarised
from youden.ingest.tables import named_columns
from youden.schemas.data import Columns
from youden.schemas.endpoints.summaries import SummariesOptions
from youden.schemas.grouping import Window
from youden.settings import Settings

ROWS_PER_PART = 2_000_000
"""An executor holds about this many rows at once. Spark's own batches are too small to pay."""
_MOST_SPELLINGS = 1000  # more than a column of labels may have
_RECORDS_PER_BATCH = 64
_REFUSED = ""
"""The key of a record whose text is a refusal's message."""

_Batches: TypeAlias = Iterator[pa.RecordBatch]
_Records: TypeAlias = Iterator[tuple[str, str]]
"""A group's key as JSON, and a summary of some of its rows."""


class Entry(TypedDict):
    """An item of a request's `summaries`."""

    summary: str
    key: NotRequired[Key]
    timestamp: NotRequired[str]


def summarize(
    frame: sql.DataFrame,
    *,
    label_column: str = "label",
    score_column: str = "score",
    weight_column: str | None = None,
    frequency_column: str | None = None,
    positive_label: str | float | None = None,
    missing: Literal["error", "drop"] = "error",
    group_by: str | Sequence[str] = (),
    timestamp_column: str = "timestamp",
    window: Window | None = None,
    timezone: str = "UTC",
) -> list[Entry]:
    """One summary for each group and window, sorted by key, to send as a request's `summaries`.

    The options are those of a table's query string. Data that the service would refuse raises
    `youden.errors.Refusal`. Every executor needs youden installed.
    """
    given = {
        "label_column": label_column,
        "score_column": score_column,
        "weight_column": weight_column,
        "frequency_column": frequency_column,
        "positive_label": positive_label,
        "missing": missing,
        "group_by": [group_by] if isinstance(group_by, str) else list(group_by),
        "timestamp_column": timestamp_column,
        "window": window,
        "timezone": timezone,
    }
    options = from_document(Columns, given)
    budget = Budget(Settings(api_keys=[]))  # it travels to the executors
    names, wanted = named_columns(options)
    positions = find_columns(Upload(pa.py_buffer(b""), wanted, budget), frame.columns)
    # By position, since Spark reads a dot or a backtick in a name as syntax.
    frame = frame.toDF(*(f"c{position}" for position in range(len(frame.columns))))
    columns = {name: frame[f"c{position}"] for name, position in positions.items()}

    is_positive, shown_label = _settle_labels(frame, columns[label_column], options)
    roles = {role: columns[name] for role, name in names.items()} | {"labels": is_positive}
    rows = frame.select(
        *(column.alias(role) for role, column in roles.items()),
        *(columns[name].alias(f"key{index}") for index, name in enumerate(options.group_by)),
    )
    reader = _Reader(names, options, shown_label, budget)
    parts = _mapped(rows, reader.summaries).repartition("key").sortWithinPartitions("key")
    records = _mapped(parts, _merge_by_key).limit(budget.limits.max_groups + 1).collect()
    budget.check_groups(len(records))
    groups = [(json.loads(key), text) for key, text in _unrefused(map(tuple, records))]
    groups.sort(key=lambda group: key_order(group[0], windowed=window is not None))
    return [_entry(key, text, options) for key, text in groups]


def _settle_labels(
    frame: sql.DataFrame, labels: sql.Column, options: Columns
) -> tuple[sql.Column, str]:
    """Whether each row is positive, and that class's name.

    No part can tell: the others may hold a third class, or decide whether "None" is a class.
    """
    values = frame.select(labels).distinct().limit(_MOST_SPELLINGS).toArrow().column(0)
    column = Column(title(options.label_column), values, lambda _: "some row of the frame")
    classes = Classes.read(column, options.positive_label)
    positive = classes.positive(options.positive_label)
    known, positives = (
        values.filter(pa.array(chosen)).to_pylist()
        for chosen in (~classes.missing(), classes.rows_of(positive))
    )
    is_positive = sql.functions.when(labels.isin(known), labels.isin(positives))
    return is_positive, (options.positive_label or positive).strip()


@dataclass(frozen=True, slots=True)
class _Reader:
    """What an executor needs to summarise a partition whose labels are already booleans."""

    names: Mapping[str, str]
    options: Columns
    positive_label: str
    budget: Budget

    def summaries(self, batches: _Batches) -> _Records:
        start = 0
        for part in _parts(batches):
            yield from self._summarise(part, start)
            start += len(part)

    def _summarise(self, part: pa.Table, start: int) -> _Records:
        def locate(index: int) -> str:
            task = TaskContext.get()
            return f"row {start + index + 1} of partition {task and task.partitionId()}"

        def column(field: str, name: str) -> Column:
            return Column(title(name), part[field], locate)

        columns = RowColumns(
            {role: column(role, name) for role, name in self.names.items()},
            keys={name: column(f"key{i}", name) for i, name in enumerate(self.options.group_by)},
        )
        reading = self.options.model_copy(update={"positive_label": None})
        submission = read_rows(columns, reading, ENDPOINT.needs(SummariesOptions()), self.budget)
        groups: Iterable[tuple[Key, Dataset]] = (
            [({}, submission.overall)] if submission.groups is None else submission.groups
        )
        for key, data in groups:
            named = replace(data, positive_label=self.positive_label)
            yield json.dumps(key), write_summary(summarised(named))


def _parts(batches: _Batches) -> Iterator[pa.Table]:
    held, rows = [], 0
    for batch in batches:
        held.append(batch)
        rows += batch.num_rows
        if rows >= ROWS_PER_PART:
            yield pa.Table.from_batches(held)
            held, rows = [], 0
    if rows:
        yield pa.Table.from_batches(held)


def _merge_by_key(batches: _Batches) -> _Records:
    """Records arrive sorted by key, so a group streams through the merge however large it is."""
    records = (tuple(row.values()) for batch in batches for row in batch.to_pylist())
    for key, parts in groupby(_unrefused(records), itemgetter(0)):
        yield key, write_summary(merged(read_summary(text, "A part") for _, text in parts))


def _mapped(frame: sql.DataFrame, step: Callable[[_Batches], _Records]) -> sql.DataFrame:
    return frame.mapInArrow(partial(_as_batches, step), "key string, text string")


def _as_batches(step: Callable[[_Batches], _Records], batches: _Batches) -> _Batches:
    """A refusal travels as a record. Raised, Spark would retry it and bury it in stack traces."""
    records = step(batches)
    try:
        while some := list(islice(records, _RECORDS_PER_BATCH)):
            yield pa.RecordBatch.from_pylist([{"key": key, "text": text} for key, text in some])
    except Refusal as refusal:
        yield pa.RecordBatch.from_pylist([{"key": _REFUSED, "text": str(refusal)}])


def _unrefused(records: Iterable[tuple[Any, ...]]) -> _Records:
    for key, text in records:
        if key == _REFUSED:
            raise Unusable(text)
        yield key, text


def _entry(key: Key, summary: str, options: Columns) -> Entry:
    entry: Entry = {"summary": summary}
    if options.window and (start := key.pop(WINDOW)):
        entry["timestamp"] = start
    if key:
        entry["key"] = key
    return entry
