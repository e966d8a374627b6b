"""A file on disk as parts of bounded size, for work that needs only one part at a time."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from youden.ingest.columns import Kind
from youden.ingest.formats import media_types
from youden.ingest.formats.damage import refusing_damage
from youden.ingest.formats.members import folded, readings
from youden.ingest.sources import File, Part

BATCH_ROWS = 2**20


def file_batches(path: Path, wanted: Mapping[str, Kind], rows: int = BATCH_ROWS) -> Iterator[Part]:
    """The file's rows in order, about `rows` at a time, each part ready for `read_parts`."""
    with pa.OSFile(str(path), "rb") as source:
        media_type = media_types.PARQUET if source.read(4) == b"PAR1" else None
        source.seek(0)
        if media_type == media_types.PARQUET:
            yield from _parquet_batches(source, wanted, rows)
        else:
            yield File(source.read_buffer(), name=path.name)


def _parquet_batches(source: Any, wanted: Mapping[str, Kind], rows: int) -> Iterator[Part]:
    roots = {folded(root) for name in wanted for root, _ in readings(name)}
    with refusing_damage("Parquet"):
        file = parquet.ParquetFile(source, pre_buffer=False, buffer_size=2**20)
        names = [name for name in file.schema_arrow.names if folded(name) in roots]
        for batch in file.iter_batches(rows, columns=names):
            yield pa.Table.from_batches([batch])
