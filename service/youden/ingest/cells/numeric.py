"""Cells as floating-point numbers."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from youden.errors import Unusable
from youden.ingest.cells.categorical import through_dictionary
from youden.ingest.cells.encoding import same_memory
from youden.ingest.cells.text import (
    is_text,
    matches,
    plain,
    present,
    refuse_first,
    tidy,
    wrong_type,
)
from youden.ingest.columns import Column, Values

Floats: TypeAlias = NDArray[np.floating[Any]]

_EXACT_INTEGERS = 2**53
_EXACT_DIGITS = 15
_SPACERS = " '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{RIGHT SINGLE QUOTATION MARK}"


def _number_pattern(decimal_mark: str, group_mark: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group_mark}{_SPACERS}]\d{{3}})+"
    digits = rf"(?:(?:\d+|{grouped})(?:[{decimal_mark}]\d*)?|[{decimal_mark}]\d+)"
    return rf"^[+-]?(?:{digits}(?:[eE][+-]?\d+|[{_SPACERS}]?%)?|inf|infinity)$"


_LOWEST_GRADES = r"(?i)^\s*(?:none|nil|--?|\x{2013}|\x{2014})\s*$"
"""Spellings of "missing" that are grades when a scale declares them, as in - < + < ++."""
_WITH_POINT, _WITH_COMMA = _number_pattern(".", ","), _number_pattern(",", ".")


def numbers(column: Column) -> Floats:
    """float64, or float32 as it came, with NaN for missing. May be a read-only view."""
    values = plain(column)
    kind = values.type
    if pa.types.is_floating(kind):
        return _floats(values)
    if pa.types.is_boolean(kind):
        return _floats(values.cast(pa.float64()))
    if values.null_count == len(values):
        return np.full(len(values), np.nan)
    if pa.types.is_dictionary(kind):
        ranks = _declared_ranks(column, values) if kind.ordered else None
        return through_dictionary(column, numbers, np.nan) if ranks is None else ranks
    if pa.types.is_integer(kind):
        floats = _floats(values.cast(pa.float64(), safe=False))
    elif pa.types.is_decimal(kind):
        # Through text, which rounds correctly: a decimal 0.3 must meet a threshold of 0.3.
        floats = _floats(values.cast(pa.large_string()).cast(pa.float64()))
    elif is_text(values):
        floats = _parse(column, values)
    else:
        raise wrong_type(column, "Send numbers, or name another column.")
    _refuse_false_ties(column, values, floats)
    return floats


def _declared_ranks(column: Column, values: Any) -> Floats | None:
    """An ordered dictionary's levels as 1, 2, 3, ...; None if they are numbers in that order."""
    levels = max((chunk.dictionary for chunk in values.chunks), key=len)
    is_level = present(levels)
    if is_text(levels):
        is_level = present(tidy(levels)) | matches(levels, _LOWEST_GRADES)
    with suppress(Unusable):
        own = numbers(replace(column, values=pa.chunked_array([levels])))[is_level]
        if not np.isnan(own).any() and (own[1:] > own[:-1]).all():
            return None
    ranks = pa.array(is_level.cumsum(dtype=float), mask=~is_level)
    parts = [
        ranks.take(_places(column, chunk.dictionary, levels)).take(chunk.indices)
        for chunk in values.chunks
    ]
    return _floats(pa.chunked_array(parts))


def _places(column: Column, own: Any, levels: Any) -> Any:
    """Where a batch's levels are among all the levels."""
    if same_memory(own, levels) or own.equals(levels):
        return np.arange(len(levels))
    with suppress(pa.ArrowException):
        places = pc.index_in(own, value_set=levels)
        if not places.null_count and (np.diff(places.to_numpy()) > 0).all():
            return places
    raise Unusable(
        f"{column.title} is an ordered scale whose parts declare different levels. "
        "Give every part the same levels, or send their ranks."
    )


def writes_decimal_commas(sample: Iterable[str]) -> bool | None:
    """What a file's first numbers tell of its decimal mark, which settles a later 1,234."""
    for cell in sample:
        point, comma = (bool(re.match(form, cell.strip())) for form in (_WITH_POINT, _WITH_COMMA))
        if point != comma:
            return comma
    return None


def telling_numbers(column: Column) -> list[NDArray[np.bool_]]:
    """The kinds of text cell that bear on how the other cells of their column are read."""
    text = pc.replace_substring(tidy(plain(column)), "\N{MINUS SIGN}", "-")
    point, comma = matches(text, _WITH_POINT), matches(text, _WITH_COMMA)
    return [point & ~comma, comma & ~point, (point | comma) & matches(text, "%")]


def may_be_rounded(floats: Values) -> bool:
    """Whether a parser's floats could have been integers that it merged."""
    parts = (chunk.to_numpy(zero_copy_only=False) for chunk in floats.chunks)
    return any(np.count_nonzero(np.abs(part) >= _EXACT_INTEGERS) for part in parts)


def _floats(values: Values) -> Floats:
    if values.num_chunks == 1:
        return values.chunk(0).to_numpy(zero_copy_only=False)
    return values.to_numpy()


def _parse(column: Column, text: Any) -> Floats:
    if (floats := _parse_plain(column, text)) is not None:
        return floats
    text = pc.replace_substring(tidy(text), "\N{MINUS SIGN}", "-")
    if (floats := _parse_plain(column, text)) is not None:
        return floats
    filled = present(text)
    comma = _has_decimal_comma(column, text, filled)
    percent = matches(text, "%")
    if percent.any():
        refuse_first(
            column, filled & ~percent, "has no % sign as other rows do. Write all rows one way."
        )
        text = pc.replace_substring(text, "%", "e-2")
    text = pc.replace_substring_regex(text, f"[{'.' if comma else ','}{_SPACERS}]", "")
    return _floats(pc.replace_substring(text, ",", ".").cast(pa.float64()))


def _parse_plain(column: Column, text: Values) -> Floats | None:
    try:
        return None if column.decimal_comma else _floats(text.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None


def _has_decimal_comma(column: Column, text: Values, filled: NDArray[np.bool_]) -> bool:
    point, comma = matches(text, _WITH_POINT), matches(text, _WITH_COMMA)
    refuse_first(
        column,
        filled & ~point & ~comma,
        "is not a number. Write a plain number, or leave the cell empty if it is missing.",
    )
    only_point, only_comma = point & ~comma, comma & ~point
    if only_point.any() and only_comma.any():
        refuse_first(
            column,
            only_point if only_point.argmax() > only_comma.argmax() else only_comma,
            "has another decimal mark than earlier rows. Write all rows one way.",
        )
    if only_point.any() or only_comma.any():
        return bool(only_comma.any())
    if column.decimal_comma is None:
        refuse_first(
            column,
            matches(text, ","),
            "is ambiguous: the comma may mark decimals or thousands. "
            "Use a decimal point and no thousands separator.",
        )
    return bool(column.decimal_comma)


def _refuse_false_ties(column: Column, values: Values, floats: Floats) -> None:
    """Ties mean exact equality, so rounding must not make one."""
    if pa.types.is_decimal(values.type) and values.type.precision > _EXACT_DIGITS:
        rounded = ~np.isnan(floats)
        values = values.cast(pa.large_string())
    else:
        rounded = np.abs(floats) >= _EXACT_INTEGERS
        if is_text(values) and rounded.any():
            values = pc.utf8_trim_whitespace(values)
            rounded &= matches(values, r"^-?[1-9]\d*$")
    if not rounded.any():
        return
    rows = np.flatnonzero(rounded)
    rows = rows[np.argsort(floats[rows], kind="stable")]
    tied = np.flatnonzero(floats[rows[1:]] == floats[rows[:-1]])
    earlier, later = rows[tied], rows[tied + 1]
    merged = np.zeros(len(floats), bool)
    merged[later] = np.asarray(pc.not_equal(values.take(earlier), values.take(later)))
    refuse_first(
        column,
        merged,
        "has too many digits for a 64-bit float to tell it from another row's value. "
        "Round the column, subtract a constant or send ranks.",
    )
