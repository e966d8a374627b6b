"""The fields that both versions have. Whatever youden could not have written is a ValueError."""

import struct
from fractions import Fraction
from typing import Any

import numpy as np

from youden.data.dataset import Dataset
from youden.stats.arrays import MOST_COUNTED, Floats, Numbers
from youden.stats.summary.binning import MOST_SHIFT, Keys, key_range, restored
from youden.stats.summary.fitting import MOST_BINS
from youden.stats.summary.summary import Summary, Weighed
from youden.stats.summary.varints import unpack

WEIGHTED, CASE_CONTROL = 1, 2
"""Flags."""
_DYADIC = struct.Struct("<HH")
_LONGEST_LABEL = 1024
_MOST_ROWS = 4 * MOST_COUNTED
"""Version 1 limited each class in each branch."""
_MOST_MASS = 1e120
_ROUNDING = 1e-3


def require(condition: object) -> None:
    if not condition:
        raise ValueError("not a summary that youden writes")


class Reader:
    """Reads a payload's fields, one after another."""

    def __init__(self, payload: bytes) -> None:
        self.payload, self.at = payload, 0

    def fixed(self, layout: struct.Struct) -> tuple[Any, ...]:
        self.at += layout.size
        return layout.unpack_from(self.payload, self.at - layout.size)

    def raw(self, length: int) -> bytes:
        self.at += length
        require(self.at <= len(self.payload))
        return self.payload[self.at - length : self.at]

    def label(self, length: int) -> str | None:
        require(length <= _LONGEST_LABEL)
        return self.raw(length).decode() or None

    def fraction(self) -> Fraction:
        exponent, length = self.fixed(_DYADIC)
        require(exponent <= 8192 and length <= 2048)
        return Fraction(int.from_bytes(self.raw(length), "little", signed=True), 1 << exponent)

    def block(self, length: int) -> Numbers:
        values, self.at = unpack(self.payload, self.at, length)
        return values

    def doubles(self, length: int) -> Floats:
        return np.frombuffer(self.raw(8 * length), "<f8")

    def keys(self, lower: int, upper: int, shift: int, spare: int = 0) -> Keys:
        require(shift + spare <= MOST_SHIFT and lower + upper <= MOST_BINS)
        gaps = self.block(lower + upper).view(np.int64)
        keys = restored(np.concatenate((gaps[:lower].cumsum(), gaps[lower:].cumsum())), spare)
        for branch, own in enumerate((keys[:lower], keys[lower:])):
            first, last = key_range(branch, shift)
            require(not len(own) or (first <= own[0] and own[-1] <= last))
            require((own[1:] > own[:-1]).all())
        return keys


def fraction_bytes(value: Fraction) -> bytes:
    """Of a fraction whose denominator is a power of two."""
    digits = value.numerator.to_bytes(value.numerator.bit_length() // 8 + 1, "little", signed=True)
    return _DYADIC.pack(value.denominator.bit_length() - 1, len(digits)) + digits


def count_type(values: Numbers) -> type[np.integer[Any]]:
    """The type that holds one more than any of these. Thousands of summaries may be held."""
    require(values.sum(dtype=float) <= _MOST_ROWS)
    return np.int16 if values.max(initial=0) < np.iinfo(np.int16).max else np.int64


def require_possible(weighed: Weighed, counts: Numbers) -> None:
    mass, squared = weighed
    require(((mass >= 0) & (mass <= _MOST_MASS)).all() and ((mass > 0) == (counts > 0)).all())
    # Between equal weights and one weight that is all of the mass.
    require(((squared <= mass * mass * (1 + _ROUNDING)) & ((squared > 0) == (counts > 0))).all())
    require((squared >= mass * (mass / np.maximum(counts, 1)) * (1 - _ROUNDING)).all())


def dataset_of(
    summary: Summary, label: str | None, flags: int, dropped: int, unlabelled: int
) -> Dataset:
    require(unlabelled <= dropped <= MOST_COUNTED and summary.counts.any(0).all())
    return Dataset("summaries", summary, label, dropped, unlabelled, bool(flags & CASE_CONTROL))
