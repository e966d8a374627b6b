"""What every reading of text cells shares: their type, missing values and refusals by row."""

from string import ascii_lowercase
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from youden.errors import Unusable, quoted
from youden.ingest.cells.periods import named_periods
from youden.ingest.columns import Column, Values

MISSING_SPELLINGS = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "-nan", "nat", "null", "(null)"}
    | {"none", "nil", "missing", "\\n", ".", "?", "-", "--", "\N{EN DASH}", "\N{EM DASH}"}
    | {"#null!", "nan(ind)", "-nan(ind)"}  # SPSS; C on Windows
    | {f".{letter}" for letter in ascii_lowercase + "_"}  # Stata's and SAS's kinds of missing
)
_MISSING = pa.array(sorted(MISSING_SPELLINGS))
_DOUBLE = pa.float64()
_TEXT = frozenset({pa.string().id, pa.large_string().id})
_TEXT_IN_ANOTHER_LAYOUT = frozenset(
    {pa.string_view().id, pa.binary_view().id, pa.binary().id, pa.large_binary().id}
)


def is_text(values: Values) -> bool:
    return values.type.id in _TEXT


def plain(column: Column) -> Values:
    """The column's values in a type that Arrow's kernels take."""
    if column.values.type == _DOUBLE:  # as thousands of columns of scores may each be
        return column.values
    values = named_periods(column.values)
    if isinstance(values.type, pa.BaseExtensionType):
        values = values.cast(values.type.storage_type)
    _refuse_nested(column.title, values.type)
    if pa.types.is_run_end_encoded(values.type):
        runs: Any = pa.dictionary(pa.int32(), values.type.value_type)
        return pa.chunked_array([_runs_as_dictionary(chunk) for chunk in values.chunks], runs)
    if pa.types.is_date64(values.type):  # some writers leave a time of day in it
        return values.cast(pa.int64()).cast(pa.timestamp("ms"))
    if values.type.id in _TEXT_IN_ANOTHER_LAYOUT:
        try:
            return values.cast(pa.large_string())
        except pa.ArrowInvalid:
            raise Unusable(f"{column.title} holds bytes that are not UTF-8. Send text.") from None
    return values.cast(pa.float32()) if pa.types.is_float16(values.type) else values


def _runs_as_dictionary(runs: Any) -> Any:
    """Not decoded, since a few long texts in long runs could take gigabytes."""
    first, count = runs.find_physical_offset(), runs.find_physical_length()
    ends = runs.run_ends.slice(first, count).to_numpy().astype(np.int64) - runs.offset
    lengths = np.diff(ends.clip(max=len(runs)), prepend=0)
    indices = np.arange(count, dtype=np.int32).repeat(lengths)
    return pa.DictionaryArray.from_arrays(indices, runs.values.slice(first, count))


def _refuse_nested(title: str, kind: pa.DataType) -> None:
    """Refuse a list, a struct or the like."""
    if (kind.value_type if pa.types.is_run_end_encoded(kind) else kind).num_fields:
        raise Unusable(
            f"{title} has the type {quoted(kind, 80)}. Name one of its members, as in `name[1]` "
            "or `name.field`: of class probabilities, the positive class's column."
        )


def tidy(text: Any) -> Any:
    """Text in lower case without outer spaces, and null where it spells a missing value."""
    text = pc.ascii_lower(pc.utf8_trim_whitespace(text))
    return pc.if_else(pc.is_in(text, value_set=_MISSING), pa.scalar(None, text.type), text)


def matches(text: Any, pattern: str) -> NDArray[np.bool_]:
    """Where the pattern is found; a null does not match."""
    return np.asarray(pc.match_substring_regex(text, pattern).fill_null(False))


def present(values: Any) -> NDArray[np.bool_]:
    return np.asarray(values.is_valid())


def refuse_first(column: Column, bad: NDArray[np.bool_], problem: str) -> None:
    """Refuse the first bad cell, if there is one. `problem` continues "..., which"."""
    if bad.any():
        index = int(bad.argmax())
        try:
            value = quoted(column.values[index].as_py())
        except (OverflowError, ValueError, KeyError):  # a time that Python cannot hold
            value = "a value"
        raise Unusable(f"{column.title} has {value} in {column.locate(index)}, which {problem}")


def wrong_type(column: Column, remedy: str) -> Unusable:
    return Unusable(f"{column.title} has the type {quoted(column.values.type, 80)}. {remedy}")
