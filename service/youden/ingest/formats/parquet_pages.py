"""The pages of a Parquet column, with the sizes that a reader will allocate for them.

pyarrow does not show page headers, and its `RowGroupMetaData.column` aborts the process on some
damaged footers. So both are read here, by the field numbers of parquet.thrift.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from youden.ingest.formats.damage import refuse_joined
from youden.ingest.formats.thrift import Cursor

_TRAILER = 8  # the footer's length, then PAR1
_ROW_GROUPS, _GROUP_CHUNKS, _GROUP_ROWS, _CHUNK_METADATA = 4, 1, 3, 3
_CHUNK_VALUES, _CHUNK_SIZE, _DATA_OFFSET, _DICTIONARY_OFFSET = 5, 7, 9, 11
_OFFSET_INDEX, _COLUMN_INDEX, _BLOOM_FILTER = 4, 6, 14  # each an offset, followed by a length
_INFLATED_SIZE, _STORED_SIZE, _DATA, _DICTIONARY, _DATA_V2 = 2, 3, 5, 7, 8
_PAGE_VALUES, _ENCODING, _ENCODING_V2 = 1, 2, 4
_DELTA_ENCODINGS = {6: "lengths", 7: "prefixes"}


class Page(NamedTuple):
    size: int
    """Bytes once inflated."""
    values: int
    is_dictionary: bool
    delta: str | None
    """How its text is delta-encoded, if it is."""


def footer_size(data: memoryview) -> int:
    if bytes(data[-4:]) != b"PAR1":
        raise ValueError("it does not end in PAR1")
    return min(int.from_bytes(data[-_TRAILER:-4], "little"), len(data))


def row_groups(data: memoryview) -> list[Any]:
    """The footer's row groups, checked not to be those of the last of several joined files."""
    start = len(data) - _TRAILER - footer_size(data)
    groups: list[Any] = Cursor(data, start).struct()[_ROW_GROUPS]
    ends = (_end(chunk) for group in groups for chunk in group[_GROUP_CHUNKS])
    if max(ends, default=0) < start:  # bytes that the footer does not account for
        refuse_joined(data, b"PAR1")
    return groups


def _start(metadata: Any) -> int:
    start: int = metadata[_DATA_OFFSET]
    dictionary: int = metadata.get(_DICTIONARY_OFFSET, 0)
    return dictionary if 0 < dictionary < start else start


def _end(chunk: Any) -> int:
    """Where the last of a column chunk's pages, indexes and Bloom filter ends."""
    metadata = chunk[_CHUNK_METADATA]
    spans = [(chunk, _OFFSET_INDEX), (chunk, _COLUMN_INDEX), (metadata, _BLOOM_FILTER)]
    ends = [fields.get(at, 0) + fields.get(at + 1, 0) for fields, at in spans]
    return int(max(_start(metadata) + metadata[_CHUNK_SIZE], *ends))


def pages(data: memoryview, groups: list[Any], leaf: int, is_list: bool) -> Iterator[Page]:
    """A stored column's pages. Those of a list count its elements, not its rows."""
    for group in groups:
        yield from _pages_of_chunk(data, group, leaf, is_list)


def _pages_of_chunk(data: memoryview, group: Any, leaf: int, is_list: bool) -> Iterator[Page]:
    chunk = group[_GROUP_CHUNKS][leaf][_CHUNK_METADATA]
    cursor, rows = Cursor(data, _start(chunk)), 0
    while rows < chunk[_CHUNK_VALUES]:
        header = cursor.struct()
        kinds = [kind for kind in (_DATA, _DATA_V2, _DICTIONARY) if kind in header]
        if len(kinds) != 1:
            raise ValueError("a page is of an unknown kind")
        contents, is_dictionary = header[kinds[0]], _DICTIONARY in header
        inflated, stored = header[_INFLATED_SIZE], header[_STORED_SIZE]
        if min(inflated, stored, contents[_PAGE_VALUES]) < 0:
            raise ValueError("a page has a negative size")
        cursor.position += stored
        rows += 0 if is_dictionary else contents[_PAGE_VALUES]
        delta = _DELTA_ENCODINGS.get(contents[_ENCODING_V2 if _DATA_V2 in header else _ENCODING])
        yield Page(max(inflated, stored), contents[_PAGE_VALUES], is_dictionary, delta)
    if not is_list and rows != group[_GROUP_ROWS]:
        raise ValueError("its pages and its footer disagree on the number of rows")
