"""Tables in every accepted format, read into the columns that a call names."""

from collections.abc import Callable, Mapping, Set
from dataclasses import replace

import pyarrow as pa

from youden.data.budget import Budget
from youden.errors import Refusal, Unusable, quoted
from youden.ingest.columns import Kind
from youden.ingest.formats import media_types
from youden.ingest.formats.arrow import read_arrow, read_in_memory
from youden.ingest.formats.batches import file_batches
from youden.ingest.formats.delimited import read_csv, read_tsv
from youden.ingest.formats.headers import EmptyFile, MissingColumn
from youden.ingest.formats.media_types import MEDIA_TYPES, SUFFIXES, XLSX
from youden.ingest.formats.ndjson import read_ndjson
from youden.ingest.formats.parquet import read_parquet
from youden.ingest.formats.partitions import allowing_for, partition_of, with_partition
from youden.ingest.formats.parts import RunningBudget, joined
from youden.ingest.formats.upload import Table, Upload
from youden.ingest.formats.workbook import read_workbook
from youden.ingest.inflate import unpacked
from youden.ingest.sources import File, Part

__all__ = [
    "MEDIA_TYPES",
    "READERS",
    "SUFFIXES",
    "XLSX",
    "MissingColumn",
    "Table",
    "file_batches",
    "read_parts",
]

READERS: Mapping[str, Callable[[Upload], Table]] = {
    media_types.CSV: read_csv,
    media_types.TSV: read_tsv,
    media_types.ARROW_STREAM: read_arrow,
    media_types.ARROW_FILE: read_arrow,
    media_types.PARQUET: read_parquet,
    media_types.NDJSON: read_ndjson,
    **dict.fromkeys(media_types.WORKBOOKS, read_workbook),
}
_NO_BYTES = pa.py_buffer(b"")


def read_parts(
    parts: list[Part],
    wanted: Mapping[str, Kind],
    budget: Budget,
    *,
    sheet: str | None = None,
    optional: Set[str] = frozenset(),
) -> Table:
    """The wanted columns of a table, or all of them if none is named.

    Takes the parts out of the list, so that each is freed once it is read. A name in `optional`
    that no part has is left out of the result.
    """
    upload = Upload(_NO_BYTES, wanted, budget, sheet, optional=optional)
    table = _read_part(parts.pop(), upload) if len(parts) == 1 else _read_several(parts, upload)
    if sheet is not None and table.sheet is None:
        raise Unusable("`sheet` applies only to a workbook. Leave it out.")
    return table


def _read_several(parts: list[Part], upload: Upload) -> Table:
    budget = RunningBudget(upload.budget.limits, upload.budget.reserve, upload.budget.checkpoint)
    each = replace(upload, budget=budget, is_whole=False)
    tables = []
    parts.reverse()
    for number in range(1, len(parts) + 1):
        budget.checkpoint()
        file_name = parts[-1].name if isinstance(parts[-1], File) else None
        name = f"part {number}" if not file_name else f"part {quoted(file_name, 120)}"
        try:
            table = _read_part(parts.pop(), each)
        except EmptyFile:
            continue
        except Refusal as refusal:
            refusal.args = (f"In {name}: {refusal}",)
            raise
        budget.end_part(table.n_rows)
        tables.append((name, table))
    if not tables:
        raise EmptyFile("There is no file with anything in it. Use one with a header and rows.")
    return joined(tables, upload.wanted, upload.budget)


def _read_part(part: Part, upload: Upload) -> Table:
    if isinstance(part, pa.Table):
        return read_in_memory(upload, part)
    body = unpacked(part.body, part.content_encoding, upload.budget)
    stated, name, charset = part.media_type, part.name, part.charset
    del part  # which frees the compressed bytes
    if not body.size:
        raise EmptyFile
    media_type = media_types.format_of(body, stated, name)
    partition = partition_of(name, upload)
    upload = allowing_for(partition, replace(upload, body=body, charset=charset))
    return with_partition(READERS[media_type](upload), partition, upload)
