"""Parquet."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from youden.ingest.cells.text import refuse_nested
from youden.ingest.columns import Column, Values
from youden.ingest.formats.damage import check_type, refusing_damage
from youden.ingest.formats.headers import find_columns, title
from youden.ingest.formats.parquet_pages import Page, footer_size, pages, row_groups
from youden.ingest.formats.upload import Upload

_TOO_LARGE = "The Parquet data is too large once decoded, in bytes"
_FOOTER_GROWTH = 48  # parsed metadata against its stored size
_TEXT_OFFSET_BYTES = 4
_LEAST_PAGE_BYTES = 64  # so that empty pages cannot go on for ever


@dataclass(slots=True)
class _Survey:
    """What one column's pages add up to."""

    rows: int = 0
    size: int = 0
    """The least that it takes once decoded."""
    largest_page: int = 1
    has_dictionary: bool = False
    deltas: set[str] = field(default_factory=set)

    @property
    def stays_dictionary(self) -> bool:
        return self.has_dictionary and not self.deltas

    @property
    def may_grow(self) -> bool:
        """Whether text may decode to more than its pages, by repeating entries or prefixes."""
        return "prefixes" in self.deltas or (self.has_dictionary and bool(self.deltas))


def read_parquet(upload: Upload) -> dict[str, Column]:
    with refusing_damage("Parquet"):
        data = memoryview(upload.body).cast("B")
        upload.reserve(_FOOTER_GROWTH * footer_size(data))
        file: Any = parquet.ParquetFile(pa.BufferReader(upload.body))
        schema = file.schema_arrow
        positions = find_columns(upload, schema.names)
        upload.budget.check_rows(file.metadata.num_rows)
        roots = [path[0] for path in file.reader.column_paths]
        groups, leaves, surveys = row_groups(data), {}, {}
        for name, position in positions.items():
            kind = schema.field(position).type
            check_type(kind)
            refuse_nested(title(name), kind)
            leaves[name] = leaf = roots.index(schema.names[position])
            width = _width(file.schema.column(leaf), kind)
            surveys[leaf] = _survey(upload, pages(data, groups, leaf), width)
            if surveys[leaf].rows != file.metadata.num_rows:
                raise ValueError("its row groups and its footer disagree on the number of rows")
        decoded = _decode(upload, file.metadata, surveys)
    return {name: Column(title(name), decoded[leaf]) for name, leaf in leaves.items()}


def _survey(upload: Upload, pages: Iterable[Page], width: int | None) -> _Survey:
    """`width` is a decoded value's bytes, or None for text."""
    survey, inflated = _Survey(), 0
    for page in pages:
        survey.rows += 0 if page.is_dictionary else page.values
        inflated += max(page.size, page.values if page.is_dictionary else 0, _LEAST_PAGE_BYTES)
        upload.budget.check_bytes(inflated, _TOO_LARGE)
        survey.largest_page = max(survey.largest_page, page.size)
        survey.has_dictionary |= page.is_dictionary and not width
        if page.delta:
            survey.deltas.add(page.delta)
    values = survey.rows * (width or _TEXT_OFFSET_BYTES)
    survey.size = max(values, inflated) if width else values + inflated
    return survey


def _width(stored: Any, kind: pa.DataType) -> int | None:
    if stored.physical_type == "BYTE_ARRAY" and not pa.types.is_decimal(kind):
        return None
    return 1 if kind == pa.null() else max(kind.bit_width // 8, 1)


def _decode(upload: Upload, metadata: Any, surveys: dict[int, _Survey]) -> dict[int, Values]:
    size = sum(survey.size for survey in surveys.values())
    upload.budget.check_bytes(size, _TOO_LARGE)
    upload.reserve(size + size // 2)
    dictionaries: list[Any] = [leaf for leaf in surveys if surveys[leaf].stays_dictionary]
    file: Any = parquet.ParquetFile(
        pa.BufferReader(upload.body),
        metadata=metadata,
        read_dictionary=dictionaries,
        pre_buffer=False,
        coerce_int96_timestamp_unit="us",
        page_checksum_verification=True,
    )
    bounded = sorted(leaf for leaf, survey in surveys.items() if not survey.may_grow)
    table = file.reader.read_all(bounded, use_threads=size > 2**20)
    decoded = dict(zip(bounded, table.columns, strict=True))
    for leaf in sorted(surveys.keys() - decoded.keys()):
        # No value outgrows its page, so no batch of this many rows outgrows the limit.
        rows = upload.budget.limits.max_body_bytes // surveys[leaf].largest_page
        size, chunks = size - surveys[leaf].size, []
        for batch in file.reader.iter_batches(rows, range(metadata.num_row_groups), [leaf], False):
            size += batch.nbytes
            upload.budget.check_bytes(size, _TOO_LARGE)
            upload.budget.reserve(batch.nbytes)
            chunks.append(batch.column(0))
        decoded[leaf] = pa.chunked_array(chunks or [[]])
    for leaf, values in decoded.items():
        values.validate(full=True)
        if len(values) != metadata.num_rows:
            raise ValueError("a column is shorter than its footer says")
        if file.schema.column(leaf).physical_type == "INT96":  # Spark's and Hive's instants
            decoded[leaf] = values.cast(pa.timestamp("us", "UTC"))
    return decoded
