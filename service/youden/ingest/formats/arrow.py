"""Arrow IPC streams and files, and Arrow tables in memory."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from youden.ingest.cells.encoding import same_memory
from youden.ingest.cells.periods import named_periods
from youden.ingest.columns import Column, Values
from youden.ingest.formats.arrow_sizes import inflated_size, messages
from youden.ingest.formats.damage import check_type, refusing_damage
from youden.ingest.formats.headers import EmptyFile, find_places, wanted_columns
from youden.ingest.formats.upload import Table, Upload

_TOO_LARGE = "The Arrow data is too large once inflated, in bytes"
_BYTES_PER_CHUNK = 1024  # the objects that describe one column of one batch


def read_arrow(upload: Upload) -> Table:
    """Either layout is taken under either media type, since the first bytes tell them apart."""
    is_file = upload.body[:6].to_pybytes() == b"ARROW1"
    open_reader: Any = pa.ipc.open_file if is_file else pa.ipc.open_stream
    with refusing_damage("Arrow IPC data"):
        reader = open_reader(upload.body)
        headers = reader.schema.names
        places = find_places(upload, headers)
        fields = sorted({place.position for place in places.values()})
        for field in fields:
            check_type(reader.schema.field(field).type)
        inflated = _check_inflated_size(upload, is_file, len(fields))
        if len(fields) < len(reader.schema) or inflated:
            options = pa.ipc.IpcReadOptions(included_fields=fields, use_threads=inflated > 2**20)
            reader = open_reader(upload.body, options=options)
        table = pa.Table.from_batches(_checked_batches(upload, reader, is_file), reader.schema)
        read = {
            position: stored_column(table.field(at), table.column(at))
            for at, position in enumerate(fields)
        }
        return Table(wanted_columns(upload, headers, places, read))


def read_in_memory(upload: Upload, table: pa.Table) -> Table:
    """A table that the caller holds, without a copy."""
    if not table.num_columns:
        raise EmptyFile("The table is empty. Use one with columns and rows.")
    headers = table.column_names
    places = find_places(upload, headers)
    upload.budget.check_rows(len(table))
    read = {at: stored_column(table.field(at), table.column(at)) for at, _ in places.values()}
    return Table(wanted_columns(upload, headers, places, read))


def stored_column(field: Any, values: Values) -> Column:
    """A typed column, with what only its field can tell."""
    return Column("", named_periods(values, field.metadata))


def _check_inflated_size(upload: Upload, is_file: bool, columns: int) -> int:
    inflated = count = 0
    for message in messages(upload.body, is_file):
        inflated += inflated_size(message) or 0
        count += 1
        upload.budget.check_bytes(inflated + (count - 1) // 64 * 64 * _BYTES_PER_CHUNK, _TOO_LARGE)
    upload.reserve(inflated + count * columns * _BYTES_PER_CHUNK)
    return inflated


def _checked_batches(upload: Upload, reader: Any, is_file: bool) -> Iterator[pa.RecordBatch]:
    """Valid batches within the limits. Views and grown dictionaries can far outweigh the body."""
    batches = map(reader.get_batch, range(reader.num_record_batches)) if is_file else reader
    rows = repeated = 0
    dictionaries: dict[int, Any] = {}
    for batch in batches:
        batch.validate()
        rows += batch.num_rows
        upload.budget.check_rows(rows)
        size = 0
        for field, values in enumerate(batch.columns):
            if isinstance(values, pa.ExtensionArray):
                values = values.storage
            if isinstance(values, pa.DictionaryArray):
                _check_indices(values)
                values, earlier = values.dictionary, dictionaries.get(field)
                if earlier is not None and same_memory(values, earlier):
                    continue
                dictionaries[field] = values
                upload.budget.check_rows(len(values))
                size += 0 if earlier is None else values.get_total_buffer_size() + len(values)
            validate(values)
            size += _viewed_bytes(values)
            if values.type.num_fields:  # whose members are copied out
                size += values.nbytes
        repeated += size
        upload.budget.check_bytes(repeated, _TOO_LARGE)
        if repeated > 2**20 and size:
            upload.budget.reserve(size)
        yield batch


def validate(values: Any) -> None:
    """In full, except that a date64 may have a time of day, as Java and JavaScript write it."""
    values.validate(full=values.type != pa.date64())


def _check_indices(values: Any) -> None:
    """As a full validation would, without going over a shared dictionary for every batch."""
    values.indices.validate(full=True)
    pa.DictionaryArray.from_arrays(values.indices, values.dictionary, safe=True)


def _viewed_bytes(values: Any) -> int:
    if pa.types.is_struct(values.type):
        return sum(_viewed_bytes(values.field(at)) for at in range(values.type.num_fields))
    if values.type.num_fields == 1:
        return _viewed_bytes(values.values)
    if not len(values) or values.type not in (pa.string_view(), pa.binary_view()):
        return 0
    lengths = np.frombuffer(values.buffers()[1], np.uint32, 4 * len(values))[::4]
    return int(lengths.sum(dtype=np.int64, where=np.asarray(values.is_valid())))
