"""Work on the executors: a partition in parts of bounded size, with records of text as results."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any, TypeAlias

import pyarrow as pa
from pyspark import sql  # type: ignore[import-not-found, unused-ignore]

from youden.errors import Refusal, Unusable

ROWS_PER_PART = 2_000_000
"""An executor holds about this many rows at once. Spark's own batches are too small to pay."""
_RECORDS_PER_BATCH = 64
_REFUSED = ""
"""The key of a record whose text is a refusal's message."""

Batches: TypeAlias = Iterator[pa.RecordBatch]
Records: TypeAlias = Iterator[tuple[str, str]]
"""A key and a text, such as a group's key as JSON and a summary of some of its rows."""


def parts(batches: Batches) -> Iterator[pa.Table]:
    """A partition's rows, about `ROWS_PER_PART` at a time."""
    held, rows = [], 0
    for batch in batches:
        held.append(batch)
        rows += batch.num_rows
        if rows >= ROWS_PER_PART:
            yield pa.Table.from_batches(held)
            held, rows = [], 0
    if rows:
        yield pa.Table.from_batches(held)


def mapped(frame: sql.DataFrame, step: Callable[[Batches], Records]) -> sql.DataFrame:
    """The records that a step makes of each partition, as the columns `key` and `text`."""
    return frame.mapInArrow(partial(_as_batches, step), "key string, text string")


def unrefused(records: Iterable[tuple[Any, ...]]) -> Records:
    """The records, until one is a refusal, which is raised."""
    for key, text in records:
        if key == _REFUSED:
            raise Unusable(text)
        yield key, text


def _as_batches(step: Callable[[Batches], Records], batches: Batches) -> Batches:
    """A refusal travels as a record. Raised, Spark would retry it and bury it in stack traces."""
    records = step(batches)
    try:
        while some := list(islice(records, _RECORDS_PER_BATCH)):
            yield pa.RecordBatch.from_pylist([{"key": key, "text": text} for key, text in some])
    except Refusal as refusal:
        yield pa.RecordBatch.from_pylist([{"key": _REFUSED, "text": str(refusal)}])
