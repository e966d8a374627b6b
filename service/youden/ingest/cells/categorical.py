"""Cells that name something: classes, groups and clusters."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from youden.caching import cached_property
from youden.errors import Unusable, listed
from youden.ingest.cells.encoding import Codes, encode, encode_by_hash, recode, same_memory
from youden.ingest.cells.names import names_of
from youden.ingest.cells.text import is_text
from youden.ingest.columns import Column

__all__ = ["same_memory"]

SPELLINGS_OF_TWO = 200
"""Room for two classes and missing values, each in many spellings."""
_LONG_COLUMN = 2**16
_SAMPLED = 64
"""One row in this many tells how much of a column is distinct."""
_KEPT_COPIES = 2
"""Of each distinct text: the one that names it, in a buffer that may be twice too large."""
_PASSING_COPIES = 3
"""And those in Arrow's hash table while it doubles, and while the text is respelt."""


@dataclass(frozen=True)
class Categories:
    """A column's distinct values. They are named only when asked, since they may be millions."""

    codes: Codes
    """Each row's index in `names`, or -1 where it is missing. May be read-only."""
    _column: Column
    _distinct: Any

    def __len__(self) -> int:
        return len(self._distinct)

    def texts(self) -> "pa.LargeStringArray":
        """The names, with no Python object for each."""
        texts: pa.LargeStringArray = names_of(self._column, self._distinct)
        return texts

    @cached_property
    def names(self) -> list[str]:
        if isinstance(self._distinct, np.ndarray):  # labels 0 and 1 need no call of Arrow
            return [str(value).lower() for value in self._distinct.tolist()]
        names: list[Any] = self.texts().to_pylist()
        return names


def categories(
    column: Column,
    kind: Literal["label", "key"],
    check_count: Callable[[int], None] = lambda count: None,
    most_labels: int = SPELLINGS_OF_TWO,
) -> Categories:
    """Codes and their names. Only null, NaN and empty text are missing.

    The number of keys goes to `check_count`, in case the column is a row identifier.
    """
    is_long = len(column.values) > max(_LONG_COLUMN, 5 * most_labels)
    if kind == "label" and is_long and not pa.types.is_dictionary(column.values.type):
        # Scores that are sent as labels show in the first rows, before all are hashed.
        head = replace(column, values=column.values[: 5 * most_labels])
        categories(head, kind, most_labels=most_labels)
    row_codes, distinct = encode(column)
    if kind == "key":
        check_count(len(distinct))
    elif len(distinct) > most_labels:
        wanted = "two" if most_labels == SPELLINGS_OF_TWO else f"at most {most_labels:,}"
        shown = names_of(column, distinct[: most_labels + 1]).to_pylist()
        raise Unusable(
            f"{column.title} should hold {wanted} classes, but has over {most_labels:,} different "
            f"values: {listed(shown, 8)}. Check that it is the right column."
        )
    return Categories(row_codes, column, distinct)


def codes(column: Column) -> Codes:
    """Codes for identifiers, which need no names. As in a key, `NA` is one like any other."""
    return encode(column)[0]


def joint_codes(columns: Sequence[Column]) -> list[Codes]:
    """Codes for the identifiers of several columns, the same wherever the name is."""
    found = [categories(column, "key") for column in columns]
    names = pa.chunked_array([part.texts() for part in found], pa.large_string())
    joint = np.split(encode_by_hash(names)[0], np.cumsum([len(part) for part in found[:-1]]))
    return [recode(part.codes, own) for part, own in zip(found, joint, strict=True)]


def bytes_to_encode(*columns: Column) -> int:
    """The memory that encoding these columns in turn takes, beyond a few bytes for each row."""
    sizes = [_distinct_bytes(column) for column in columns]
    return _KEPT_COPIES * sum(sizes) + _PASSING_COPIES * max(sizes, default=0)


def _distinct_bytes(column: Column) -> int:
    """A random sample holds a larger share of distinct values than the whole, so this errs high."""
    values, size = column.values, column.values.get_total_buffer_size()
    if size < 2**20 or pa.types.is_primitive(values.type):
        return 0
    if pa.types.is_dictionary(values.type):
        chunks: list[Any] = values.chunks
        entries = pa.chunked_array([chunk.dictionary for chunk in chunks])
        return entries.get_total_buffer_size()  # which counts a shared one once
    if not is_text(values) or len(values) < _LONG_COLUMN:
        return size
    is_sampled = np.zeros(len(values), bool)
    is_sampled[np.random.default_rng(0).integers(len(values), size=len(values) // _SAMPLED)] = True
    distinct = values.filter(pa.array(is_sampled)).unique()
    return min(size, _SAMPLED * distinct.nbytes)


def through_dictionary(
    column: Column, convert: Callable[[Column], NDArray[Any]], missing: object
) -> NDArray[Any]:
    """Convert each value of a dictionary column once, since decoding it could take gigabytes."""
    row_codes, distinct = encode(column)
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
