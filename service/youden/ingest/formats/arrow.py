"""Arrow IPC streams and files."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from youden.ingest.cells.categorical import same_memory
from youden.ingest.columns import Column
from youden.ingest.formats.arrow_sizes import inflated_size, messages
from youden.ingest.formats.damage import check_type, refusing_damage
from youden.ingest.formats.headers import find_columns, title
from youden.ingest.formats.upload import Upload

_TOO_LARGE = "The Arrow data is too large once inflated, in bytes"
_BYTES_PER_CHUNK = 1024  # the objects that describe one column of one batch


def read_arrow(upload: Upload) -> dict[str, Column]:
    """Either layout is taken under either media type, since the first bytes tell them apart."""
    is_file = upload.body[:6].to_pybytes() == b"ARROW1"
    open_reader: Any = pa.ipc.open_file if is_file else pa.ipc.open_stream
    with refusing_damage("Arrow IPC data"):
        reader = open_reader(upload.body)
        positions = find_columns(upload, reader.schema.names)
        fields = sorted(set(positions.values()))
        for field in fields:
            check_type(reader.schema.field(field).type)
        inflated = _check_inflated_size(upload, is_file, len(fields))
        if len(fields) < len(reader.schema) or inflated:
            options = pa.ipc.IpcReadOptions(included_fields=fields, use_threads=inflated > 2**20)
            reader = open_reader(upload.body, options=options)
        table = pa.Table.from_batches(_checked_batches(upload, reader, is_file), reader.schema)
    return {
        name: Column(title(name), table.column(fields.index(position)))
        for name, position in positions.items()
    }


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
            if not values.type.num_fields:  # nested columns are refused by type, unread
                values.validate(full=True)
                size += _viewed_bytes(values)
        repeated += size
        upload.budget.check_bytes(repeated, _TOO_LARGE)
        if repeated > 2**20 and size:
            upload.budget.reserve(size)
        yield batch


def _check_indices(values: Any) -> None:
    """As a full validation would, without going over a shared dictionary for every batch."""
    values.indices.validate(full=True)
    pa.DictionaryArray.from_arrays(values.indices, values.dictionary, safe=True)


def _viewed_bytes(values: Any) -> int:
    if not len(values) or values.type not in (pa.string_view(), pa.binary_view()):
        return 0
    lengths = np.frombuffer(values.buffers()[1], np.uint32, 4 * len(values))[::4]
    return int(lengths.sum(dtype=np.int64, where=np.asarray(values.is_valid())))
