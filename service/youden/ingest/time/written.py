"""The ways people write a date and time, split into fields that are not yet interpreted."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

Fields: TypeAlias = NDArray[np.int16]

_BLOCK = 2**16
_NO_MONTH = 13
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:length]: number
    for number, name in enumerate(_MONTHS.split(), 1)
    for length in (3, 4, len(name))
}
_WRITTEN = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
    r"(?P<first>\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?(?P<mark>[-/. ]) *"
    r"(?P<second>\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ] *(?P<third>\d{1,4})"
    r"(?:(?:t|,? +(?:at )?)(?P<hour>\d{1,2})"
    r"(?::(?P<minute>\d\d)(?::(?P<seconds>\d\d)(?:[.,]\d+)?)?)?"
    r"[ \x{a0}\x{202f}]*(?:(?P<half>[ap])\.?m\.?)?"
    r" *(?P<zone>(?:z|utc|gmt)?"
    r"(?:(?P<sign>[+-])(?P<zone_hours>\d\d?)(?::?(?P<zone_minutes>\d\d))?(?: utc|\[.+\])?)?))?$"
)
_REWRITINGS = (
    (r"^(\d{4})(\d\d)(\d\d)([t ])", r"\1-\2-\3\4"),  # 20240131T14:05
    (r"^(\d{4}-\d\d-\d\d[t ])(\d\d)(\d\d)(\d\d)", r"\1\2:\3:\4"),  # 20240131T140500
    (r"^(\d\d?)([a-z]{3})(\d\d)", r"\1-\2-\3"),  # Stata and SAS: 31jan2024
    (r"^(\d\d?[-/][a-z]{3}[-/]\d{2,4}):", r"\1 "),  # SAS and web logs: 31/Jan/2024:14:05:00
    (r"^(\S+\d)[ -](\d\d)\.(\d\d)\.(\d\d)\b", r"\1 \2:\3:\4"),  # Oracle and Db2: 14.05.00
    (r"^[a-z]{3} ([a-z]{3}) +(\d\d?) (\d\d:.*) (\d{4})$", r"\1 \2 \4 \3"),  # C's ctime
    (r"^(\d{4})[-/m](\d\d?)$", r"\1-\2-1"),  # months: 2024-01, and Stata's 2024m1
    (r"^(\d\d?)/(\d{4})$", r"\2-\1-1"),  # 01/2024
    (r"^([a-z]{3,9})[- ]?(\d{4})$", r"\1 1 \2"),  # Jan 2024
    (r"^(\d{4}-\d\d-\d\d)/\d{4}-\d\d-\d\d$", r"\1"),  # pandas' weeks, by their first day
)
"""From rarer forms to those of `_WRITTEN`, in turn."""


def _number(word: str) -> int:
    """A month's name is its number negated."""
    return -_MONTH_NUMBERS.get(word, _NO_MONTH) if word.isalpha() else int(word)


_READINGS: dict[str, Callable[[str], int]] = {
    **dict.fromkeys(("first", "second", "third", "hour", "minute", "seconds"), _number),
    **dict.fromkeys(("zone_hours", "zone_minutes"), _number),
    **dict.fromkeys(("mark", "half", "sign"), ord),
    **dict.fromkeys(("first_length", "third_length"), len),
    "zone": bool,
}


def split_times(text: Any) -> dict[str, Fields]:
    """The fields of lower-case text, each 0 where it is absent or the form is unknown."""
    fields: dict[str, Fields] = defaultdict(lambda: np.empty(len(text), np.int16))
    for start in range(0, len(text), _BLOCK):
        block = text.slice(start, _BLOCK).combine_chunks()
        if pc.match_substring_regex(block, _WRITTEN).false_count:
            for pattern, replacement in _REWRITINGS:
                block = pc.replace_substring_regex(block, pattern, replacement)
        parts = pc.extract_regex(block, _WRITTEN)
        for name, read in _READINGS.items():
            words: Any = pc.struct_field(parts, name.removesuffix("_length"))
            words = words.fill_null("").dictionary_encode()
            known = [read(word) if word else 0 for word in words.dictionary.to_pylist()]
            fields[name][start : start + _BLOCK] = np.take(known, words.indices.to_numpy())
    return fields
