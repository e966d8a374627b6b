"""Columns that a file's folders hold, as in country=DE/day=2024-01-01/part-0.parquet."""

from dataclasses import replace
from typing import Any, TypeAlias
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from youden.ingest.columns import Column, Values
from youden.ingest.formats.headers import title
from youden.ingest.formats.members import folded
from youden.ingest.formats.upload import Table, Upload

Partition: TypeAlias = dict[str, str | None]

_NULL = "__HIVE_DEFAULT_PARTITION__"


def partition_of(path: str | None, upload: Upload) -> Partition:
    """The wanted names that a path gives a value to."""
    if path is None:
        return {}
    pairs = (folder.split("=", 1) for folder in path.split("/")[:-1] if "=" in folder)
    found = {unquote(key): None if value == _NULL else unquote(value) for key, value in pairs}
    if not upload.wanted:
        return found
    loose = {folded(key): value for key, value in found.items()}
    return {name: loose[folded(name)] for name in upload.wanted if folded(name) in loose}


def allowing_for(partition: Partition, upload: Upload) -> Upload:
    """The file need not have what its folders give."""
    return replace(upload, optional={*upload.optional, *partition}) if partition else upload


def with_partition(table: Table, partition: Partition, upload: Upload) -> Table:
    """A column of the file's own is kept."""
    rows = table.n_rows if partition else 0
    for name, value in partition.items():
        if name not in table.columns:
            upload.reserve(rows)
            table.columns[name] = Column(title(name), constant(value, rows))
    return table


def constant(value: str | None, rows: int) -> Values:
    """One text in every row, at a byte for each."""
    codes: Any = pa.nulls(rows, pa.int8()) if value is None else np.zeros(rows, np.int8)
    values: Any = pa.DictionaryArray.from_arrays(codes, pa.array([value or ""]))
    return pa.chunked_array([values])
