"""Members of nested columns, such as `probability[1]` and `prediction.score`, and whole vectors."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from youden.data.budget import Budget
from youden.errors import Unusable, listed, quoted
from youden.ingest import cells
from youden.ingest.columns import Column, Values

Steps: TypeAlias = tuple[str | int, ...]
"""From a column to its member: the names of fields, and places in lists, counted from 0."""

SPARK_VECTOR = pa.struct(
    [
        ("type", pa.int8()),
        ("size", pa.int32()),
        ("indices", pa.list_(pa.int32())),
        ("values", pa.list_(pa.float64())),
    ]
)
"""How Spark ML stores a vector. `type` is 1 if it is dense, and then only `values` is filled."""

_LAST_STEP = re.compile(r"(.+)(?:\.([^.\[\]]+)|\[([0-9]{1,9})\])", re.DOTALL)
_MOST_STEPS = 8
_MOST_LISTED = 20  # classes, and not an embedding's hundreds of numbers
_FIRST_ROWS = 100
_TEXT = (pa.string(), pa.large_string(), pa.string_view())
_LIST_AS_TEXT = r"^\s*(?:\[[^\[\]]*\]|\{[^{}:]*\})\s*$"  # JSON, numpy and Spark; PostgreSQL
_BYTES_PER_ELEMENT = 48  # a vector's value, with the indices that put it in its place


class NoSuchMember(Unusable):
    """A name reads as a member of a column that has no members."""


def folded(name: str) -> str:
    """A name without the differences that do not count: letter case and outer spaces."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def readings(name: str) -> Iterator[tuple[str, Steps]]:
    """The columns that a name may mean, each with the steps to its member: the longest first."""
    steps: Steps = ()
    yield name, steps
    while len(steps) < _MOST_STEPS and (found := _LAST_STEP.fullmatch(name)):
        name, steps = found[1], (found[2] or int(found[3]), *steps)
        yield name, steps


def member(column: Column, steps: Steps, budget: Budget) -> Column:
    """What the steps lead to. It is missing in a row whose list is too short."""
    for step in steps:
        if isinstance(step, str):
            column = _field(column, step)
        else:
            column = _element(_as_lists(column, budget), step)
    return column


def vectors(column: Column, budget: Budget) -> Column:
    """A column of lists, of Spark ML vectors or of text such as [0.2, 0.8], as list<double>."""
    column = _as_lists(column, budget)
    lengths = np.asarray(pc.list_value_length(column.values).fill_null(0))
    offsets = _offsets(lengths, budget)
    flat: Any = pc.list_flatten(column.values)
    elements = replace(
        column,
        values=flat,
        locate=lambda index: column.locate(int(offsets.searchsorted(index, "right")) - 1),
    )
    numbers = pa.array(cells.numbers(elements), pa.float64(), from_pandas=True)
    return replace(column, values=_lists(offsets, numbers, column.values))


def first_members(column: Column, budget: Budget) -> Iterator[tuple[str, Column]]:
    """A struct's fields or a short list's elements, each with what to add to the column's name."""
    kind = _stored(column).type
    if pa.types.is_struct(kind) and not is_spark_vector(kind):
        steps: Steps = tuple(kind.names[:_MOST_LISTED])
    elif kind.num_fields:
        try:
            first = _as_lists(replace(column, values=column.values[:_FIRST_ROWS]), budget)
        except Unusable:
            return
        longest = pc.max(pc.list_value_length(first.values)).as_py() or 0
        steps = tuple(range(longest)) if longest <= _MOST_LISTED else ()
    else:
        return
    for step in steps:
        with suppress(Unusable):
            yield (
                f".{step}" if isinstance(step, str) else f"[{step}]",
                member(column, (step,), budget),
            )


def is_spark_vector(kind: pa.DataType) -> bool:
    """Whether a type has the fields of `SPARK_VECTOR`, or those of them that a dense one fills."""
    if not pa.types.is_struct(kind):
        return False
    return {"type", "values"} <= {field.name for field in kind} <= {*SPARK_VECTOR.names}


def _stored(column: Column) -> Any:
    values: Any = column.values
    if isinstance(values.type, pa.BaseExtensionType):
        storage: Any = values.type.storage_type
        return pa.chunked_array([part.storage for part in values.chunks], storage)
    return values


def _field(column: Column, name: str) -> Column:
    values = _stored(column)
    if pa.types.is_map(values.type) and pa.types.is_string(values.type.key_type):
        return replace(column, values=pc.map_lookup(values, pa.scalar(name), "first"))
    if not pa.types.is_struct(values.type):
        raise NoSuchMember(f"{column.title} names a member of a column that has none.")
    names = values.type.names
    found = [at for at, own in enumerate(names) if own == name]
    found = found or [at for at, own in enumerate(names) if folded(own) == folded(name)]
    if len(found) != 1:
        raise Unusable(f"{column.title} needs one member {quoted(name)} among: {listed(names)}.")
    return replace(column, values=pc.struct_field(values, found))


def _element(column: Column, index: int) -> Column:
    values: Any = column.values
    lengths = pc.list_value_length(values)
    shortest, longest = pc.min(lengths).as_py(), pc.max(lengths).as_py()
    if longest is None:
        return replace(column, values=pa.chunked_array([pa.nulls(len(values))]))
    if longest <= index:
        raise Unusable(
            f"{column.title} is past the end of lists of {longest:,} values. "
            "Places are counted from 0."
        )
    if shortest <= index:
        values = pc.if_else(
            pc.greater(lengths, pa.scalar(index)), values, pa.scalar(None, values.type)
        )
    return replace(column, values=pc.list_element(values, index))


def _as_lists(column: Column, budget: Budget) -> Column:
    values = _stored(column)
    column = replace(column, values=values, decimal_comma=False)
    kind = values.type
    if values.null_count == len(values):
        return replace(
            column, values=pa.chunked_array([pa.nulls(len(values), pa.list_(pa.null()))])
        )
    if pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind):
        return column
    if pa.types.is_list_view(kind) or pa.types.is_large_list_view(kind):
        offsets = _offsets(np.asarray(pc.list_value_length(values).fill_null(0)), budget)
        return replace(column, values=_lists(offsets, pc.list_flatten(values), values))
    if is_spark_vector(kind):
        try:
            return replace(column, values=_dense(values, budget))
        except (pa.ArrowException, ValueError):
            raise Unusable(f"{column.title} has a Spark ML vector that is not valid.") from None
    if (kind.value_type if pa.types.is_dictionary(kind) else kind) in _TEXT:
        return replace(column, values=_split(column, budget))
    raise NoSuchMember(f"{column.title} needs a list in each row, not {quoted(kind, 80)}.")


def _split(column: Column, budget: Budget) -> Values:
    """Lists that were written as text."""
    text: Any = column.values
    if pa.types.is_dictionary(text.type):
        sizes = (pc.binary_length(part.dictionary).take(part.indices) for part in text.chunks)
        size = sum(pc.sum(part).as_py() or 0 for part in sizes)
    else:
        size = text.nbytes
    budget.check_bytes(size)
    budget.reserve(5 * size)
    text = text.cast(pa.large_string())
    is_list = pc.match_substring_regex(text, _LIST_AS_TEXT)
    blank = pc.is_in(
        pc.ascii_lower(pc.utf8_trim_whitespace(text)), pa.array(sorted(cells.MISSING_SPELLINGS))
    )
    row = pc.index(pc.or_(is_list, blank), False).as_py()
    if row >= 0:
        refusal = Unusable if pc.any(is_list).as_py() else NoSuchMember
        raise refusal(
            f"{column.title} has {quoted(text[row])} in {column.locate(row)}, "
            "which is not a list such as [0.2, 0.8]."
        )
    inside = pc.utf8_trim(pc.if_else(is_list, text, pa.scalar(None, text.type)), "[]{} \t\r\n")
    lists: Values = pc.split_pattern_regex(inside, r"\s*,\s*|\s+")
    return lists


def _dense(structs: Any, budget: Budget) -> Values:
    def field(name: str) -> Any:
        values: Any = pc.struct_field(structs, name)
        return values.cast(SPARK_VECTOR.field(name).type)

    is_sparse, stored = np.asarray(field("type").fill_null(1)) == 0, field("values")
    if not is_sparse.any():
        return pa.chunked_array(stored.chunks, stored.type)
    counts = np.asarray(pc.list_value_length(stored).fill_null(0))
    sizes = np.where(is_sparse, np.asarray(field("size").fill_null(0)), counts)
    indices = field("indices").filter(is_sparse)
    n_indices = np.asarray(pc.list_value_length(indices).fill_null(0))
    if (sizes < counts).any() or (n_indices != counts[is_sparse]).any():
        raise ValueError
    offsets = _offsets(sizes, budget)
    rows = np.repeat(np.arange(len(counts)), counts)
    places = np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
    places[is_sparse[rows]] = np.asarray(pc.list_flatten(indices).fill_null(-1))
    if ((places < 0) | (places >= sizes[rows])).any():
        raise ValueError
    elements = np.zeros(offsets[-1])
    elements[offsets[rows] + places] = np.asarray(pc.list_flatten(stored))
    return _lists(offsets, pa.array(elements), structs)


def _offsets(lengths: Any, budget: Budget) -> Any:
    """Where each list starts, and the last ends, once there is room for their elements."""
    offsets = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
    budget.check_bytes(8 * int(offsets[-1]), "The vectors are too large, in bytes")
    budget.reserve(_BYTES_PER_ELEMENT * int(offsets[-1]))
    return offsets


def _lists(offsets: Any, elements: Any, nulls_of: Values) -> Values:
    if isinstance(elements, pa.ChunkedArray):
        elements = elements.combine_chunks()
    mask: Any = nulls_of.is_null().combine_chunks()
    lists: Any = pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), elements, mask=mask)
    return pa.chunked_array([lists])
