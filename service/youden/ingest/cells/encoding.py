"""Cells as dense codes that stand for their distinct values."""

from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from youden.ingest.cells.names import respelt
from youden.ingest.cells.text import is_text, plain
from youden.ingest.columns import Column, Values
from youden.stats.kernels.parallel import WORTH_A_THREAD, on_chunks

Codes: TypeAlias = NDArray[np.signedinteger[Any]]
_Distinct: TypeAlias = Any  # an Arrow array, or a numpy array for close integers

_BLOCK = 2**16  # rows that stay in the cache between two passes
_GLANCE = 1000  # rows that show whether a column has few values
_ROWS_PER_CODE = 32  # so many nearly always show every code, when codes are equally common
_FEW = 8  # up to here a pass for each value beats a look-up table


def encode(column: Column) -> tuple[Codes, _Distinct]:
    """Each row's index among the distinct values, or -1 where it is null, NaN or empty."""
    values = plain(column)
    kind = values.type
    if values.null_count == len(values):
        return np.full(len(values), -1, np.int8), np.empty(0)
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind):
        return _encode_close_integers(values) or encode_by_hash(values)
    if pa.types.is_dictionary(kind):
        return _encode_dictionary(column, values)
    if pa.types.is_decimal(kind):
        values = values.cast(pa.decimal256(kind.precision, kind.scale))
    row_codes, distinct = encode_by_hash(values)
    if is_text(values):
        twins = respelt(distinct)
        if not twins.equals(distinct):
            merged, distinct = encode_by_hash(pa.chunked_array([twins]))
            row_codes = recode(row_codes, merged)
    return row_codes, distinct


def _encode_close_integers(values: Values) -> tuple[Codes, _Distinct] | None:
    """Whole numbers in a narrow range need no hashing: a code is an offset from the least."""
    if values.null_count:
        valid = _encode_close_integers(values.drop_null())
        if valid is None:
            return None
        row_codes = np.full(len(values), -1, valid[0].dtype)
        row_codes[np.asarray(values.is_valid())] = valid[0]
        return row_codes, valid[1]
    boolean = pa.types.is_boolean(values.type)
    parts = [_unpack(chunk) if boolean else chunk.to_numpy() for chunk in values.chunks]
    whole = _as_int8(parts, len(values))
    if whole is None:
        if pa.types.is_floating(values.type):
            return None
        whole = values.to_numpy()
    least = whole.min()
    span = int(whole.max()) - int(least) + 1
    if span > max(len(whole), 256):
        return None
    if span > 127 and whole.itemsize < 4:
        whole = whole.astype(np.int32)
    offsets = (whole - least if least else whole).astype(_code_type(span), copy=False)
    if span <= 2:
        row_codes, used = offsets, np.arange(span)
    else:
        row_codes, used = _close_gaps(offsets, span)
    distinct = used.astype(whole.dtype) + least
    return row_codes, distinct.astype(bool) if boolean else distinct


def _unpack(booleans: Any) -> NDArray[np.int8]:
    bits = np.frombuffer(booleans.buffers()[1] or b"", np.uint8)
    skipped, start = divmod(booleans.offset, 8)
    unpacked = np.unpackbits(bits[skipped:], count=start + len(booleans), bitorder="little")
    return unpacked[start:].view(np.int8)


def _as_int8(parts: list[NDArray[Any]], rows: int) -> NDArray[Any] | None:
    """The parts joined as int8, or None if that would change a value."""
    if parts[0].dtype == np.int8:
        return parts[0] if len(parts) == 1 else np.concatenate(parts)
    narrow, filled = np.empty(rows, np.int8), 0
    with np.errstate(invalid="ignore"):
        for part in parts:
            for start in range(0, len(part), _BLOCK):
                block = part[start : start + _BLOCK]
                target = narrow[filled : filled + len(block)]
                target[:] = block
                if np.count_nonzero(target != block):
                    return None
                filled += len(block)
    return narrow


def encode_by_hash(values: Values) -> tuple[Codes, _Distinct]:
    """As `encode`, with text taken as it is."""
    if pa.types.is_floating(values.type):
        zero: Any = pa.scalar(0, values.type)  # adding it turns -0.0 into 0.0
        values = pc.if_else(pc.is_nan(values), pa.scalar(None, values.type), pc.add(values, zero))
    chunks: list[Any] = _dictionary_encoded(values).chunks
    distinct = chunks[-1].dictionary
    parts = [_indices(chunk) for chunk in chunks]
    return np.concatenate(parts, dtype=_code_type(len(distinct))), distinct


def _dictionary_encoded(values: Values) -> Values:
    """Cores share a column of few values, such as labels, since joining their tables is free."""
    if len(values) < WORTH_A_THREAD or len(values[:_GLANCE].unique()) > _FEW:
        return values.dictionary_encode()
    parts = on_chunks(lambda part: values[part].dictionary_encode(), len(values))
    return pa.chunked_array([chunk for part in parts for chunk in part.chunks]).unify_dictionaries()


def _encode_dictionary(column: Column, values: Values) -> tuple[Codes, _Distinct]:
    chunks: list[Any] = values.chunks
    dictionaries, starts, entries = [chunks[0].dictionary], [], 0
    for chunk in chunks:
        if not same_memory(chunk.dictionary, dictionaries[-1]):
            entries += len(dictionaries[-1])
            dictionaries.append(chunk.dictionary)
        starts.append(entries)
    entry_codes, distinct = encode(replace(column, values=pa.chunked_array(dictionaries)))
    parts = [
        recode(_indices(chunk), entry_codes[start : start + len(chunk.dictionary)])
        for chunk, start in zip(chunks, starts, strict=True)
    ]
    row_codes, used = _close_gaps(np.concatenate(parts), len(distinct))
    return row_codes, distinct if len(used) == len(distinct) else distinct.take(used)


def same_memory(one: "pa.Array[Any]", other: "pa.Array[Any]") -> bool:
    """Whether two arrays are one, as the dictionaries of a file's batches mostly are."""

    def place(array: "pa.Array[Any]") -> list[int]:
        return [array.offset, len(array), *(part.address for part in array.buffers() if part)]

    return one is other or place(one) == place(other)


def _indices(chunk: "pa.DictionaryArray[Any, Any]") -> Codes:
    indices = chunk.indices
    if indices.null_count:
        indices = indices.cast(pa.int32()).fill_null(-1)
    return indices.to_numpy()


def _close_gaps(offsets: Codes, span: int) -> tuple[Codes, NDArray[np.intp]]:
    """Renumber offsets in range(span) so that each code occurs; also return those that did."""
    if span <= _FEW:
        used = [offset for offset in range(span) if np.count_nonzero(offsets == offset)]
        for gap in sorted(set(range(span)).difference(used), reverse=True):
            offsets = offsets - (offsets > gap).view(np.int8)
        return offsets, np.array(used, np.intp)
    occurs = np.zeros(span + 1, bool)  # the last place takes the missing rows

    def mark(part: slice) -> None:
        occurs[offsets[part].astype(np.intp)] = True  # numpy is slow to widen an index itself

    mark(slice(_ROWS_PER_CODE * span))
    if not occurs[:-1].all():
        on_chunks(mark, len(offsets))
    kept = np.flatnonzero(occurs[:-1])
    ranks = np.cumsum(occurs[:-1], dtype=_code_type(len(kept))) - 1
    return offsets if len(kept) == span else recode(offsets, ranks), kept


def recode(old: Codes, new_by_old: Codes) -> Codes:
    """Each code replaced by its new one, with -1 left as it is."""
    if len(new_by_old) <= _FEW and new_by_old.tolist() == list(range(len(new_by_old))):
        return old.astype(new_by_old.dtype, copy=False)
    table = np.full(len(new_by_old) + 1, -1, new_by_old.dtype)
    table[:-1] = new_by_old
    return table.take(old) if len(old) <= 16 * _BLOCK else table[old]  # take() widens `old`


def _code_type(count: int) -> type[np.signedinteger[Any]]:
    return np.int8 if count < 2**7 else np.int16 if count < 2**15 else np.int32
