"""Array types, and sums that stay in the processor's cache."""

import math
import sys
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]
Numbers: TypeAlias = NDArray[Any]
"""Any real type. Counts stay narrow integers, which numpy accumulates four times faster."""

LARGEST = sys.float_info.max
"""Stands for an infinite score, and for the open end of a bin."""
MOST_COUNTED = 2**53
"""Past this a double no longer counts exactly."""
BLOCK = 1 << 16
"""Half a megabyte of doubles, which a core's own cache holds."""
ONE_BLAS_THREAD = 8192
"""OpenBLAS splits a sum of over 10,000 terms among its threads."""


def blocks(stop: int, first: int = 0) -> list[slice]:
    """Slices short enough that a chain of operations on one never leaves the cache."""
    if first < stop <= BLOCK:
        return [slice(first, stop)]
    return [slice(start, min(start + BLOCK, stop)) for start in range(first, stop, BLOCK)]


def runs_within(sizes: Indices, total: int, longest: int = sys.maxsize) -> list[slice]:
    """Runs of items whose sizes add up to no more than `total`. A larger item is on its own."""
    passed, runs, first = sizes.cumsum(), [], 0
    while first < len(sizes):
        stop = int(passed.searchsorted(passed[first] - sizes[first] + total, "right"))
        runs.append(slice(first, min(max(stop, first + 1), first + longest)))
        first = runs[-1].stop
    return runs


def dot(mass: Numbers, values: Numbers) -> float:
    """The sum of mass x value, in the same digits however many threads BLAS has."""
    if len(mass) <= ONE_BLAS_THREAD:
        return float(values.dot(mass))
    if len(mass) <= BLOCK:
        return float(np.einsum("i,i", mass.astype(float, copy=False), values))
    return math.fsum(dot(mass[block], values[block]) for block in blocks(len(mass)))


def dot_squares(mass: Numbers, values: Floats) -> float:
    """The sum of mass x value squared."""
    if len(mass) <= BLOCK:
        return dot(values, values * mass)
    return math.fsum(dot_squares(mass[block], values[block]) for block in blocks(len(mass)))


def bits_of(values: Numbers) -> Numbers:
    """The same bytes as integers, so that one version of a kernel serves each width."""
    return np.ascontiguousarray(values).view(f"i{values.itemsize}")


def changes(values: Numbers) -> Flags:
    """True where a run of equal values starts."""
    is_start = np.empty(len(values), dtype=bool)
    is_start[:1] = True
    np.not_equal(values[1:], values[:-1], out=is_start[1:])
    return is_start


def distinct(*parts: Numbers) -> Numbers:
    """All their values, increasing. On a few, `np.unique` takes several times as long."""
    values = np.concatenate(parts)
    values.sort()
    return values[changes(values)]


def even_shares(count: int) -> Floats:
    """Two or more, from 0 to 1, as `np.linspace` gives them in thrice the time."""
    shares = np.arange(count, dtype=float)
    shares *= 1 / (count - 1)
    shares[-1] = 1
    return shares


def of_one_type(first: Numbers, second: Numbers) -> tuple[Numbers, Numbers]:
    """Contiguous, and as floats if their types differ, so that a kernel needs few versions."""
    if first.dtype != second.dtype:
        first, second = first.astype(float), second.astype(float)
    return np.ascontiguousarray(first), np.ascontiguousarray(second)


def ratio(top: float, bottom: float) -> float:
    """Division of non-negative numbers by IEEE rules: x/0 is infinite and 0/0 is NaN."""
    if bottom:
        return top / bottom
    return math.inf if top > 0 else math.nan
