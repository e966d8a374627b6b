"""Summaries of a Spark DataFrame, made on the executors by the code behind /v1/summaries."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter
from typing import Literal

import pyarrow as pa
from pyspark import TaskContext, sql  # type: ignore[import-not-found, unused-ignore]

from youden.analyses.summaries import ENDPOINT
from youden.data.budget import Budget
from youden.data.dataset import Dataset
from youden.data.grouping import Key, key_order
from youden.data.summary_format import read_summary, write_summary
from youden.engine.validation import from_document
from youden.ingest.columns import Column
from youden.ingest.entries import entry_of
from youden.ingest.formats.headers import title
from youden.ingest.precedents import read_with
from youden.ingest.roles import RowColumns
from youden.ingest.rows import read_rows
from youden.ingest.summaries import merged, summarised
from youden.ingest.tables import named_columns
from youden.schemas.data import Columns
from youden.schemas.endpoints.summaries import Entry, SummariesOptions
from youden.schemas.grouping import TimestampUnit
from youden.settings import Settings
from youden.spark.precedents import KINDS, find_precedents
from youden.spark.selection import selected, settle_labels
from youden.spark.tasks import Batches, Records, mapped, parts, unrefused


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
    window: str | None = None,
    timezone: str = "UTC",
    timestamp_unit: TimestampUnit | None = None,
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
        "timestamp_unit": timestamp_unit,
    }
    options = from_document(Columns, given)
    budget = Budget(Settings(api_keys=[]))  # it travels to the executors
    names, wanted = named_columns(options)
    # Only the default name may be absent, so that a misspelt one is not taken for no labels.
    optional = set() if "label_column" in options.given() else {label_column}
    frame, columns = selected(frame, wanted, optional.difference(options.group_by), budget)
    is_positive, shown_label = sql.functions.lit(None).cast("boolean"), None
    if label_column in columns:
        is_positive, shown_label = settle_labels(frame, columns[label_column], options)
    roles = {role: columns[name] for role, name in names.items() if role != "labels"}
    rows = frame.select(
        is_positive.alias("labels"),
        *(column.alias(role) for role, column in roles.items()),
        *(columns[name].alias(f"key{index}") for index, name in enumerate(options.group_by)),
    )
    reader = _Reader(names, options, shown_label, find_precedents(rows, names), budget)
    by_key = mapped(rows, reader.summaries).repartition("key").sortWithinPartitions("key")
    records = mapped(by_key, _merge_by_key).limit(budget.limits.max_groups + 1).collect()
    budget.check_groups(len(records))
    groups = [(json.loads(key), text) for key, text in unrefused(map(tuple, records))]
    groups.sort(key=lambda group: key_order(group[0], windowed=window is not None))
    return [entry_of(key, text, options) for key, text in groups]


@dataclass(frozen=True, slots=True)
class _Reader:
    """What an executor needs to summarise a partition whose labels are already booleans."""

    names: Mapping[str, str]
    options: Columns
    positive_label: str | None
    precedents: Mapping[str, list[str]]
    budget: Budget

    def summaries(self, batches: Batches) -> Records:
        start = 0
        for part in parts(batches):
            yield from self._summarise(part, start)
            start += len(part)

    def _summarise(self, part: pa.Table, start: int) -> Records:
        def locate(index: int) -> str:
            task = TaskContext.get()
            return f"row {start + index + 1} of partition {task and task.partitionId()}"

        def column(field: str, name: str) -> Column:
            cells = Column(title(name), part[field], locate)
            if field in self.precedents:
                return read_with(self.precedents[field], KINDS[field], cells, self.options)
            return cells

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


def _merge_by_key(batches: Batches) -> Records:
    """Records arrive sorted by key, so a group streams through the merge however large it is."""
    records = (tuple(row.values()) for batch in batches for row in batch.to_pylist())
    for key, own in groupby(unrefused(records), itemgetter(0)):
        yield key, write_summary(merged(read_summary(text, "A part") for _, text in own))
