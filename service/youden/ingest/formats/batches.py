"""A file on disk as parts of bounded size, for work that needs only one part at a time."""

from collections.abc import Iterator, Mapping, Set
from pathlib import Path
from typing import Any

import pyarrow as pa

from youden.data.budget import Budget
from youden.ingest.columns import Kind
from youden.ingest.formats import media_types
from youden.ingest.formats.arrow import validate
from youden.ingest.formats.arrow_sizes import refuse_joined_files
from youden.ingest.formats.charsets import wide_encoding
from youden.ingest.formats.damage import refusing_damage
from youden.ingest.formats.delimited_layout import find_header
from youden.ingest.formats.headers import find_places
from youden.ingest.formats.members import folded
from youden.ingest.formats.parquet import as_instants, open_parquet
from youden.ingest.formats.parquet_pages import row_groups
from youden.ingest.formats.partitions import allowing_for, constant, partition_of
from youden.ingest.formats.upload import Upload
from youden.ingest.inflate import opened
from youden.ingest.sources import File, Part

BATCH_ROWS = 2**20
_TEXT_BYTES_PER_ROW = 16  # a label and a score
_LEAST_TEXT_BYTES = 2**14
_DELIMITERS = {media_types.CSV: ",", media_types.TSV: "\t"}


def file_batches(
    path: Path,
    wanted: Mapping[str, Kind],
    rows: int = BATCH_ROWS,
    *,
    name: str | None = None,
    optional: Set[str] = frozenset(),
) -> Iterator[Part]:
    """The file's rows in order, about `rows` at a time, each part ready for `read_parts`.

    `name` is as in `File`. A workbook, UTF-16 text, and Parquet or Arrow inside gzip or zstd come
    as one part.
    """
    name = name or path.name
    with opened(path) as stream:
        start = stream.read(max(rows * _TEXT_BYTES_PER_ROW, _LEAST_TEXT_BYTES))
        upload = Upload(pa.py_buffer(start), wanted, Budget(), optional=optional)
        partition = partition_of(name, upload)
        upload = allowing_for(partition, upload)
        media_type = media_types.format_of(upload.body, None, name)
        is_text = media_type in (*_DELIMITERS, media_types.NDJSON) and not wide_encoding(start[:4])
        if is_text and stream.peek(1):
            yield from _text_batches(upload, stream, media_type, name)
            return
    is_readable = start and start[:8] == _first_bytes(path)
    if is_readable and media_type == media_types.PARQUET:
        tables = _parquet_batches(upload, path, rows)
    elif is_readable and media_type in (media_types.ARROW_FILE, media_types.ARROW_STREAM):
        tables = _arrow_batches(path, media_type == media_types.ARROW_FILE, rows)
    else:
        yield File(pa.py_buffer(path.read_bytes()), name=name)
        return
    for table in tables:
        own = {*map(folded, table.column_names)}
        for key in (key for key in partition if folded(key) not in own):
            table = table.append_column(key, constant(partition[key], len(table)))
        yield table


def _first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(8)


def _text_batches(upload: Upload, stream: Any, media_type: str, name: str) -> Iterator[File]:
    """Blocks of whole rows, each under the file's own header."""
    size, header = upload.body.size, b""
    block = upload.body.to_pybytes()
    if media_type in _DELIMITERS:
        mark = len(block) - len(block.removeprefix(b"\xef\xbb\xbf"))
        end = mark + find_header(upload, upload.body[mark:], _DELIMITERS[media_type]).end
        header, block = block[:end], block[end:]
    while block:
        lines = [header, block, stream.readline()]
        quotes = sum(line.count(b'"') for line in lines[1:]) if header else 0
        extra = 0
        while quotes % 2 and extra < size and (line := stream.readline()):  # inside a cell
            lines.append(line)
            quotes, extra = quotes + line.count(b'"'), extra + len(line)
        block = stream.read(size)
        if len(block) < size:  # too few rows to show their decimal mark, or to tell a footer
            lines.append(block)
            block = b""
        yield File(pa.py_buffer(b"".join(lines)), media_type, name=name)


def _parquet_batches(upload: Upload, path: Path, rows: int) -> Iterator[pa.Table]:
    with refusing_damage("Parquet"), pa.OSFile(str(path), "rb") as source:
        with pa.memory_map(str(path)) as mapped:
            row_groups(memoryview(mapped.read_buffer()).cast("B"))  # which checks the footer
        file = open_parquet(source, buffer_size=2**20)
        headers = file.schema_arrow.names
        names = [*dict.fromkeys(headers[at] for at, _ in find_places(upload, headers).values())]
        if not file.metadata.num_rows:
            yield file.schema_arrow.empty_table()
        for batch in file.iter_batches(rows, columns=names):
            table = pa.Table.from_batches([batch])
            for at, field in enumerate(table.schema):
                values = as_instants(file, field.name, table.column(at))
                table = table.set_column(at, field.with_type(values.type), values)
            yield table


def _arrow_batches(path: Path, is_file: bool, rows: int) -> Iterator[pa.Table]:
    """Small batches are put together. A large one stays whole, as its writer held it."""
    with refusing_damage("Arrow IPC data"), pa.OSFile(str(path), "rb") as source:
        if is_file:
            with pa.memory_map(str(path)) as mapped:
                refuse_joined_files(mapped.read_buffer())
        reader: Any = pa.ipc.open_file(source) if is_file else pa.ipc.open_stream(source)
        batches = map(reader.get_batch, range(reader.num_record_batches)) if is_file else reader
        held: list[pa.RecordBatch] = []
        n_held = 0
        for batch in batches:
            if n_held >= rows:
                yield pa.Table.from_batches(held)
                held, n_held = [], 0
            for values in batch.columns:
                validate(values)
            held.append(batch)
            n_held += len(batch)
        if not is_file and source.read(8).strip(b"\0\r\n"):
            raise ValueError("more data follows the end of the stream")
        yield pa.Table.from_batches(held, reader.schema)
