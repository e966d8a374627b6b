"""A JSON array of scalars as a column, read by simdjson in slices.

A slice stays in the cache, needs no memory in proportion to the body, and frees the event loop
within a millisecond. One that parses on its own was cut between two elements.
"""

import json
import re
import threading
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import simdjson

from youden.data.budget import Budget
from youden.errors import Unusable
from youden.ingest.cells import MISSING_SPELLINGS
from youden.schemas.fields import JsonArray

SLICE = 1 << 17
LONG_SLICE = 1000
"""From this many bytes or elements, it pays to look for a shorter way."""
STRING = rb'"(?:[^"\\]++|\\.)*+"'
_ELEMENT = rb'(?:%b|[^",\[\]{}]++)*+' % STRING
_SOME_ELEMENTS = re.compile(rb"(?:%b,){0,8000}+%b" % (_ELEMENT, _ELEMENT), re.DOTALL)
_FIELD_BEFORE = re.compile(rb'"(\w+)"\s*:\s*\[$')
_local = threading.local()


class BadJson(Exception):
    def __init__(self, reason: str, position: int) -> None:
        self.reason, self.position = reason, position


class _Nested(Exception):
    """The array holds an array or an object, at this index of the slice."""


@dataclass(slots=True)
class _Slice:
    values: Any
    """A numpy array of numbers, or a list."""
    end: int
    """Where the comma or bracket after it is."""
    codes: Any = None
    """If given, the elements are `values[codes]`."""


def read_scalars(text: memoryview, start: int, budget: Budget) -> tuple[JsonArray, int]:
    """From just after the opening bracket; also returns the place after the closing one."""
    chunks, first_non_number, rows, at = [], None, 0, start
    while True:
        try:
            found = _quick_slice(text, at) or _careful_slice(text, at, budget)
        except _Nested as nested:
            name = _FIELD_BEFORE.search(text, max(start - 80, 0), start)
            raise Unusable(
                f"{f'`{name[1].decode()}`' if name else 'An array'} holds a list or an object at "
                f"row {rows + nested.args[0] + 1}. Send one value for each row; of class "
                "probabilities, send the positive class's column, such as predict_proba(X)[:, 1]."
            ) from None
        is_last = text[found.end] == ord("]")
        if not len(found.values) and not (is_last and at == start):
            raise BadJson("Expecting value", found.end)
        if isinstance(found.values, list) and not first_non_number:
            first_non_number = _first_non_number(found, rows)
        chunk = _as_chunk(found.values)
        if found.codes is not None:
            chunk = pa.DictionaryArray.from_arrays(found.codes, chunk, safe=False)
        chunks.append(chunk)
        rows += len(chunks[-1])
        budget.check_rows(rows)
        budget.reserve(found.end - at + 8 * len(chunks[-1]) + 1000)
        at = found.end + 1
        if is_last:
            return JsonArray(_joined(chunks), first_non_number), at


def _quick_slice(text: memoryview, start: int) -> _Slice | None:
    """Elements up to the first `]` or the last comma in reach, if that cut turns out right."""
    window = text[start : start + SLICE].tobytes()
    if (length := window.find(b"]")) < 0:
        length = window.rfind(b",")
    if length < 0 or b"{" in (elements := window[:length]):
        return None
    end = start + length
    if length >= LONG_SLICE and (found := _repeated_words(elements, end)):
        return found
    try:
        parser = _local.parser
    except AttributeError:
        parser = _local.parser = simdjson.Parser()
    try:
        array = parser.parse(b"[%b]" % elements)
    except (ValueError, RuntimeError):
        return None
    # Whole numbers first: identifiers beyond 2^53 must stay distinct.
    for code, dtype in (("i", np.int64), ("d", np.float64))[b"." in elements :]:
        try:
            return _Slice(np.frombuffer(array.as_buffer(of_type=code), dtype), end)
        except TypeError:
            continue
        except ValueError:
            break
    return _Slice(array.as_list(), end)


def _repeated_words(elements: bytes, end: int) -> _Slice | None:
    """Labels and group names, each distinct one parsed once and none a Python object per row."""
    if elements[:LONG_SLICE].lstrip()[:1] not in (b'"', b"t", b"f"):
        return None
    data = np.frombuffer(elements + b",", np.uint8)
    offsets = np.append(0, np.flatnonzero(data == ord(",")) + 1)
    buffers: list[Any] = [None, pa.py_buffer(offsets.data), pa.py_buffer(data.data)]
    words: Any = pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, buffers)
    coded = words.dictionary_encode()
    if len(coded.dictionary) > len(words) // 2:
        return None
    try:
        values = json.loads(f"[{b''.join(coded.dictionary.to_pylist()).decode()[:-1]}]")
    except ValueError:
        return None
    # As many values as words means that no comma was inside a string.
    is_whole = len(values) == len(coded.dictionary) and list not in map(type, values)
    return _Slice(values, end, coded.indices) if is_whole else None


def _careful_slice(text: memoryview, start: int, budget: Budget) -> _Slice:
    """For strings that hold brackets, for NaN, and for errors, which it places."""
    end = _SOME_ELEMENTS.match(text, start).end()  # type: ignore[union-attr]
    if end - start > 8 * SLICE:
        budget.reserve(8 * (end - start))
    stop = bytes(text[end : end + 1])
    is_nested = stop in (b"[", b"{")
    try:
        values = json.loads(f"[{str(text[start:end], 'utf-8')}{'0' * is_nested}]")
    except json.JSONDecodeError as error:
        raise BadJson(error.msg, min(start + len(error.doc[1 : error.pos].encode()), end)) from None
    if is_nested:
        raise _Nested(len(values) - 1)
    if stop not in (b",", b"]"):
        raise BadJson("Expecting ',' or ']'", end)
    return _Slice(values, end)


def _first_non_number(found: _Slice, offset: int) -> tuple[int, object] | None:
    if {str, bool}.isdisjoint(map(type, found.values)):
        return None
    items = found.values
    if found.codes is not None:
        items = (found.values[code] for code in found.codes.to_numpy())
    for index, item in enumerate(items, offset):
        if type(item) is bool or (type(item) is str and item.casefold() not in MISSING_SPELLINGS):
            return index, item
    return None


def _as_chunk(items: Any) -> Any:
    if not isinstance(items, list):
        is_small = items.dtype.kind == "i" and len(items) > LONG_SLICE and not (items >> 7).any()
        return pa.array(items.astype(np.int8) if is_small else items)
    kinds = set(map(type, items)) - {type(None)}
    if len(kinds) < 2 or kinds == {int, float}:
        try:
            return pa.array(items, from_pandas=float in kinds)
        except (OverflowError, pa.ArrowInvalid):
            pass  # a whole number that no numeric type holds exactly
    return pa.array([_as_text(item) for item in items], pa.string())


def _as_text(item: object) -> str | None:
    if item is None or isinstance(item, str):
        return item
    if isinstance(item, float) and item != item:
        return None
    return json.dumps(item).removesuffix(".0")


def _joined(chunks: list[Any]) -> Any:
    """One column, whatever types its slices turned out to have."""
    if len(chunks) == 1 or len(kinds := {chunk.type for chunk in chunks}) == 1:
        return pa.chunked_array(chunks)
    if coded := [chunk for chunk in chunks if pa.types.is_dictionary(chunk.type)]:
        if kinds == {coded[0].type, coded[0].type.value_type}:  # as when the last slice is short
            return pa.chunked_array([chunk.dictionary_encode() for chunk in chunks])
        return _joined(
            [c.dictionary_decode() if pa.types.is_dictionary(c.type) else c for c in chunks]
        )
    kinds.discard(pa.null())
    numeric = [kind for kind in (pa.float64(), pa.int64(), pa.int8()) if kind in kinds]
    if len(kinds) in (1, len(numeric)):
        try:
            common = numeric[0] if numeric else kinds.pop()
            return pa.chunked_array([chunk.cast(common) for chunk in chunks])
        except pa.ArrowInvalid:
            pass
    return pa.chunked_array([pa.array(map(_as_text, c.to_pylist()), pa.string()) for c in chunks])
