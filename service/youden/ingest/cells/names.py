"""The one name of a value, whichever program wrote it and in whichever format."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from youden.ingest.cells.text import wrong_type
from youden.ingest.columns import Column

_DATE, _TIME = r"\d{4}-\d\d-\d\d", r"\d\d:\d\d:\d\d"
_RESPELLINGS = (
    # As pandas, Python, R and Excel write whole numbers and booleans. 1.10 and 007 are left alone.
    (r"^-0\.0$", "0"),
    (r"^(-?[1-9]\d*|0)\.0$", r"\1"),
    (r"^(?:True|TRUE)$", "true"),
    (r"^(?:False|FALSE)$", "false"),
    # Times, less what only shows their column's type: zeros at the end, and a midnight.
    (rf"^({_DATE}) ({_TIME}\S*)$", r"\1T\2"),
    (rf"^({_DATE}T{_TIME}[.\d]*)\+00(?::?00)?$", r"\1Z"),
    (rf"^((?:{_DATE}T)?{_TIME})(?:\.0+|(\.\d*[1-9])0+)(Z?)$", r"\1\2\3"),
    (rf"^({_DATE})T00:00:00$", r"\1"),
)
_ANY_RESPELLING = "|".join(f"(?:{pattern})" for pattern, _ in _RESPELLINGS)
_LONGEST_WHOLE = 1e16  # from here Python writes a float with an exponent


def respelt(text: Any) -> Any:
    """Text without outer spaces, composed (Unicode's NFC) and in one spelling; null if empty.

    A value's name never depends on the other rows, so that it is the same in every batch.
    """
    text = pc.utf8_trim_whitespace(text)
    if pc.string_is_ascii(text).false_count:
        text = pc.call_function("utf8_normalize", [text], pc.Utf8NormalizeOptions("NFC"))
    if pc.match_substring_regex(text, _ANY_RESPELLING).true_count:
        for pattern, replacement in _RESPELLINGS:
            text = pc.replace_substring_regex(text, pattern, replacement)
    is_empty = pc.equal(pc.binary_length(text), pa.scalar(0, pa.int32()))
    return pc.if_else(is_empty, pa.scalar(None, text.type), text) if is_empty.true_count else text


def names_of(column: Column, distinct: Any) -> Any:
    """The names, as Arrow text, of a column's distinct values. Text is already `respelt`."""
    if isinstance(distinct, np.ndarray):
        distinct = pa.array(distinct)
    kind = distinct.type
    if pa.types.is_floating(kind):
        floats = distinct.to_numpy()
        if (np.abs(floats, dtype=float) < _LONGEST_WHOLE).all() and (floats % 1 == 0).all():
            return pa.array(floats.astype(np.int64)).cast(pa.large_string())
        return pa.array((str(value).removesuffix(".0") for value in floats), pa.large_string())
    if pa.types.is_decimal(kind):
        digits = (f"{value:f}" for value in distinct.to_pylist())
        short = (text.rstrip("0").rstrip(".") if "." in text else text for text in digits)
        return pa.array(short, pa.large_string())
    if pa.types.is_fixed_size_binary(kind):
        return pa.array((value.hex() for value in distinct.to_pylist()), pa.large_string())
    if pa.types.is_timestamp(kind) and kind.tz:  # in UTC, so that its zone's name is not needed
        distinct = distinct.cast(pa.timestamp(kind.unit, "UTC"))
    try:
        names = distinct.cast(pa.large_string())
    except pa.ArrowException:
        raise wrong_type(column, "Send it as text.") from None
    return respelt(names) if pa.types.is_temporal(kind) else names
