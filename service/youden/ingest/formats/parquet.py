"""Parquet."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from youden.ingest.columns import Values
from youden.ingest.formats.arrow import stored_column
from youden.ingest.formats.damage import check_type, refusing_damage
from youden.ingest.formats.headers import find_places, wanted_columns
from youden.ingest.formats.members import Steps
from youden.ingest.formats.parquet_pages import Page, footer_size, pages, row_groups
from youden.ingest.formats.upload import Table, Upload

_TOO_LARGE = "The Parquet data is too large once decoded, in bytes"
_FOOTER_GROWTH = 48  # parsed metadata against its stored size
_TEXT_OFFSET_BYTES = 4
_NESTED_VALUE_BYTES = 16  # a double, with its offset and its levels
_LEAST_PAGE_BYTES = 64  # so that empty pages cannot go on for ever


@dataclass(slots=True)
class _Survey:
    """What one column's pages add up to."""

    is_text: bool
    rows: int = 0
    size: int = 0
    """The least that it takes once decoded."""
    largest_page: int = 1
    has_dictionary: bool = False
    is_categorical: bool = False
    """Its type is a dictionary already. Asking for one would lose the order that it declares."""
    deltas: set[str] = field(default_factory=set)

    @property
    def needs_dictionary(self) -> bool:
        return self.has_dictionary and not self.deltas and not self.is_categorical

    @property
    def may_grow(self) -> bool:
        """Whether text may decode to more than its pages, by repeating entries or prefixes."""
        return "prefixes" in self.deltas or (self.has_dictionary and bool(self.deltas))


def read_parquet(upload: Upload) -> Table:
    """Only the wanted columns are decoded, once their pages show that they fit the limits."""
    with refusing_damage("Parquet"):
        data = memoryview(upload.body).cast("B")
        upload.reserve(_FOOTER_GROWTH * footer_size(data))
        file: Any = parquet.ParquetFile(pa.BufferReader(upload.body))
        schema, groups = file.schema_arrow, row_groups(data)
        places = find_places(upload, schema.names)
        upload.budget.check_rows(file.metadata.num_rows)
        surveys, paths = {}, file.reader.column_paths
        by_root: dict[str, list[int]] = {}
        for leaf, path in enumerate(paths):
            by_root.setdefault(path[0], []).append(leaf)
        for place in places.values():
            upload.budget.checkpoint()
            field = schema.field(place.position)
            check_type(field.type)
            for leaf in _leaves(paths, by_root[field.name], field, place.steps):
                stored = file.schema.column(leaf)
                is_list = stored.max_repetition_level > 0
                width = _width(stored, field.type)
                surveys[leaf] = _survey(upload, pages(data, groups, leaf, is_list), width)
                surveys[leaf].is_categorical = pa.types.is_dictionary(field.type)
                if not is_list and surveys[leaf].rows != file.metadata.num_rows:
                    raise ValueError("its row groups and its footer disagree on the number of rows")
        decoded = _decode(upload, file.metadata, surveys)
        read = {
            at: stored_column(schema.field(at), decoded[schema.field(at).name])
            for at, _ in places.values()
        }
        return Table(wanted_columns(upload, schema.names, places, read))


def _leaves(paths: list[list[str]], leaves: list[int], field: Any, steps: Steps) -> list[int]:
    """The stored columns that hold a member: of a struct, only those under the named field."""
    if steps and pa.types.is_struct(field.type):
        return [leaf for leaf in leaves if paths[leaf][1] == steps[0]] or leaves
    return leaves


def _survey(upload: Upload, pages: Iterable[Page], width: int | None) -> _Survey:
    """`width` is a decoded value's bytes, or None for text."""
    survey, inflated = _Survey(is_text=not width), 0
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
    if stored.physical_type == "BYTE_ARRAY" and stored.logical_type.type != "DECIMAL":
        return None
    if stored.path != stored.name:
        return max(_NESTED_VALUE_BYTES, stored.length)
    return 1 if kind == pa.null() else max(kind.bit_width // 8, 1)


def _decode(upload: Upload, metadata: Any, surveys: dict[int, _Survey]) -> dict[str, Values]:
    """The columns that these leaves belong to, by name."""
    size = sum(survey.size for survey in surveys.values())
    upload.budget.check_bytes(size, _TOO_LARGE)
    text = sum(survey.size for survey in surveys.values() if survey.is_text)
    upload.reserve(size + size // 2 + 2 * text)  # a buffer of text doubles as it grows
    dictionaries = [leaf for leaf in surveys if surveys[leaf].needs_dictionary]
    file = open_parquet(pa.BufferReader(upload.body), metadata, dictionaries)
    paths = file.reader.column_paths
    growing = {paths[leaf][0] for leaf, survey in surveys.items() if survey.may_grow}
    bounded = sorted(leaf for leaf in surveys if paths[leaf][0] not in growing)
    table = file.reader.read_all(bounded, use_threads=size > 2**20)
    decoded = dict(zip(table.column_names, table.columns, strict=True))
    for name in sorted(growing):
        leaves = sorted(leaf for leaf in surveys if paths[leaf][0] == name)
        if any(file.schema.column(leaf).max_repetition_level for leaf in leaves):
            raise pa.ArrowNotImplementedError("lists of delta-encoded text")
        # No value outgrows its page, so no batch of this many rows outgrows the limit.
        row_bytes = sum(surveys[leaf].largest_page for leaf in leaves)
        rows = max(upload.budget.limits.max_body_bytes // row_bytes, 1)
        size, chunks = size - sum(surveys[leaf].size for leaf in leaves), []
        rows, groups = min(rows, max(metadata.num_rows, 1)), range(metadata.num_row_groups)
        for batch in file.reader.iter_batches(rows, groups, leaves, False):
            size += batch.nbytes
            upload.budget.check_bytes(size, _TOO_LARGE)
            upload.budget.reserve(batch.nbytes)
            chunks.append(batch.column(0))
        decoded[name] = pa.chunked_array(chunks or [[]])
    for name, values in decoded.items():
        values.validate(full=True)
        if len(values) != metadata.num_rows:
            raise ValueError("a column is shorter than its footer says")
        decoded[name] = as_instants(file, name, values)
    return decoded


def open_parquet(source: Any, metadata: Any = None, dictionaries: Any = None, **more: Any) -> Any:
    """A reader that checks what it decodes. Leaves in `dictionaries` are not written out."""
    return parquet.ParquetFile(
        source,
        metadata=metadata,
        read_dictionary=dictionaries,
        pre_buffer=False,
        coerce_int96_timestamp_unit="us",
        page_checksum_verification=True,
        **more,
    )


def as_instants(file: Any, name: str, values: Values) -> Values:
    """Spark's and Hive's INT96 times are in UTC, though their type does not say so."""
    if pa.types.is_timestamp(values.type):
        leaf = file.reader.column_paths.index([name])
        if file.schema.column(leaf).physical_type == "INT96":
            return values.cast(pa.timestamp("us", "UTC"))
    return values
