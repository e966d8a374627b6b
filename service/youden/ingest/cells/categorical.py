"""Cells as dense codes that stand for their distinct values."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from youden.errors import Unusable, listed
from youden.ingest.cells.text import is_text, plain, wrong_type
from youden.ingest.columns import Column, Values

Codes: TypeAlias = NDArray[np.signedinteger[Any]]
_Distinct: TypeAlias = Any  # an Arrow array, or a numpy array for close integers

_MOST_LABELS = 200  # room for two classes and missing values in many spellings
_BLOCK = 2**16  # rows that stay in the cache between two passes
_FEW = 8  # up to here a pass for each value beats a look-up table


@dataclass(frozen=True, slots=True)
class Categories:
    codes: Codes
    """Each row's index in `names`, or -1 where it is missing. May be read-only."""
    names: list[str]


def categories(
    column: Column,
    kind: Literal["label", "key"],
    check_count: Callable[[int], None] = lambda count: None,
) -> Categories:
    """Codes and their names. Only null, NaN and empty text are missing.

    Keys go to `check_count` before they are named, in case the column is a row identifier.
    """
    if kind == "key":
        row_codes, distinct = _encode(column)
        check_count(len(distinct))
        return Categories(row_codes, _names(column, distinct))
    if len(column.values) > _BLOCK and not pa.types.is_dictionary(column.values.type):
        categories(replace(column, values=column.values[: 5 * _MOST_LABELS]), kind)
    row_codes, distinct = _encode(column)
    names = _names(column, distinct[: _MOST_LABELS + 1])
    if len(names) > _MOST_LABELS:
        raise Unusable(
            f"{column.title} should hold two classes, but has over {_MOST_LABELS} different "
            f"values: {listed(names, 8)}. Check that it is the right column."
        )
    return Categories(row_codes, names)


def codes(column: Column) -> Codes:
    """Codes for identifiers, which need no names. As in a key, `NA` is one like any other."""
    return _encode(column)[0]


def joint_codes(columns: Sequence[Column]) -> list[Codes]:
    """Codes for the identifiers of several columns, the same wherever the name is."""
    found = [categories(column, "key") for column in columns]
    names = pa.chunked_array([part.names for part in found], pa.large_string())
    joint = np.split(_encode_by_hash(names)[0], np.cumsum([len(p.names) for p in found[:-1]]))
    return [_recode(part.codes, own) for part, own in zip(found, joint, strict=True)]


def through_dictionary(
    column: Column, convert: Callable[[Column], NDArray[Any]], missing: object
) -> NDArray[Any]:
    """Convert each value of a dictionary column once, since decoding it could take gigabytes."""
    row_codes, distinct = _encode(column)
    first_rows = np.full(len(distinct) + 1, len(row_codes))
    np.minimum.at(first_rows, row_codes, np.arange(len(row_codes)))
    order = np.argsort(first_rows[:-1])  # so that a refusal names the first bad row
    converted = convert(
        replace(
            column,
            values=pa.chunked_array([distinct.take(order)]),
            locate=lambda index: column.locate(int(first_rows[order[index]])),
        )
    )
    by_code = np.full(len(distinct) + 1, missing, converted.dtype)
    by_code[order] = converted
    return by_code[row_codes]


def _encode(column: Column) -> tuple[Codes, _Distinct]:
    values = plain(column)
    kind = values.type
    if values.null_count == len(values):
        return np.full(len(values), -1, np.int8), np.empty(0)
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind):
        return _encode_close_integers(values) or _encode_by_hash(values)
    if pa.types.is_dictionary(kind):
        return _encode_dictionary(column, values)
    if pa.types.is_decimal(kind):
        values = values.cast(pa.decimal256(kind.precision, kind.scale))
    row_codes, distinct = _encode_by_hash(values)
    if is_text(values):
        trimmed = pc.utf8_trim_whitespace(distinct)
        empty = pc.equal(pc.binary_length(trimmed), pa.scalar(0, pa.int32()))
        if empty.true_count or not trimmed.equals(distinct):
            twins = pc.if_else(empty, pa.scalar(None, kind), trimmed)
            merged, distinct = _encode_by_hash(pa.chunked_array([twins]))
            row_codes = _recode(row_codes, merged)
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


def _encode_by_hash(values: Values) -> tuple[Codes, _Distinct]:
    if pa.types.is_floating(values.type):
        zero: Any = pa.scalar(0, values.type)  # adding it turns -0.0 into 0.0
        values = pc.if_else(pc.is_nan(values), pa.scalar(None, values.type), pc.add(values, zero))
    chunks: list[Any] = values.dictionary_encode().chunks
    distinct = chunks[-1].dictionary
    parts = [_indices(chunk) for chunk in chunks]
    return np.concatenate(parts, dtype=_code_type(len(distinct))), distinct


def _encode_dictionary(column: Column, values: Values) -> tuple[Codes, _Distinct]:
    chunks: list[Any] = values.chunks
    dictionaries, starts, entries = [chunks[0].dictionary], [], 0
    for chunk in chunks:
        if not same_memory(chunk.dictionary, dictionaries[-1]):
            entries += len(dictionaries[-1])
            dictionaries.append(chunk.dictionary)
        starts.append(entries)
    entry_codes, distinct = _encode(replace(column, values=pa.chunked_array(dictionaries)))
    parts = [
        _recode(_indices(chunk), entry_codes[start : start + len(chunk.dictionary)])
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
    occurs[offsets] = True
    kept = np.flatnonzero(occurs[:-1])
    ranks = np.cumsum(occurs[:-1], dtype=_code_type(len(kept))) - 1
    return offsets if len(kept) == span else _recode(offsets, ranks), kept


def _recode(old: Codes, new_by_old: Codes) -> Codes:
    if len(new_by_old) <= _FEW and new_by_old.tolist() == list(range(len(new_by_old))):
        return old.astype(new_by_old.dtype, copy=False)
    table = np.full(len(new_by_old) + 1, -1, new_by_old.dtype)
    table[:-1] = new_by_old
    return table.take(old) if len(old) <= 16 * _BLOCK else table[old]  # take() widens `old`


def _code_type(count: int) -> type[np.signedinteger[Any]]:
    return np.int8 if count < 2**7 else np.int16 if count < 2**15 else np.int32


def _names(column: Column, distinct: _Distinct) -> list[str]:
    if isinstance(distinct, np.ndarray):
        return [str(value).lower() for value in distinct.tolist()]
    kind = distinct.type
    if pa.types.is_floating(kind):
        return [str(value).removesuffix(".0") for value in distinct.to_numpy()]
    if pa.types.is_decimal(kind):
        digits = (f"{value:f}" for value in distinct.to_pylist())
        return [text.rstrip("0").rstrip(".") if "." in text else text for text in digits]
    if pa.types.is_fixed_size_binary(kind):
        return [value.hex() for value in distinct.to_pylist() if value is not None]
    if pa.types.is_timestamp(kind) and kind.tz:  # in UTC, so that its zone's name is not needed
        distinct = distinct.cast(pa.timestamp(kind.unit, "UTC"))
    try:
        names: list[Any] = distinct.cast(pa.large_string()).to_pylist()
    except pa.ArrowException:
        raise wrong_type(column, "Send it as text.") from None
    if pa.types.is_timestamp(kind) or pa.types.is_time(kind):
        return [re.sub(r"\.0+(?!\d)", "", name.replace(" ", "T")) for name in names]
    return names
