"""Bins on a float's leading bits. They nest, so summaries merge the same way in any order.

A bin's key is the score's bits, read as a signed integer, with the last `shift` dropped. Scores
from 0.5 up are a branch of their own, measured from 1, so that probabilities near 1 keep as much
detail as those near 0. In each branch key 0 holds one score alone: 0, and 1.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from youden.stats.arrays import LARGEST, Floats

Keys: TypeAlias = NDArray[np.int64]
Precision: TypeAlias = type[np.floating[Any]]

UPPER_BRANCH_FROM = 0.5
MOST_SHIFT = 52
"""One bin for each power of two, which is about 4,150 bins for all the floats there are."""


def _bits(score: float) -> int:
    return int(np.float64(score).view(np.int64))


_ONE, _HALF, _LARGEST = _bits(1.0), _bits(UPPER_BRANCH_FROM), _bits(LARGEST)
_RANGES = (-_LARGEST, _HALF - 1), (-_HALF, _LARGEST - _ONE)
"""The first and last position in each branch."""


def exact_keys(scores: Floats, branch: int) -> Keys:
    """Keys at shift 0 of increasing scores of one branch."""
    split = int(np.searchsorted(scores, branch))
    # Subtracting 1 from a score between 0.5 and 1 is exact (Sterbenz 1974).
    below = -np.abs(scores[:split] - branch).view(np.int64)
    above = np.abs(scores[split:]).view(np.int64) - _ONE * branch
    return np.concatenate((below, above + (above > 0)))


def coarsened(keys: Keys, shift: int) -> Keys:
    """The keys of the bins that hold these, with `shift` more bits dropped."""
    if not shift:
        return keys
    is_above = keys > 0
    return ((keys - is_above) >> shift) + is_above


def spare_bits(keys: Keys, shift: int) -> int:
    """How many more bits could be dropped and restored, as round or float32 scores allow."""
    used = int(np.bitwise_or.reduce(keys - (keys > 0)))
    return min((used & -used).bit_length() - 1, MOST_SHIFT - shift) if used else 0


def restored(keys: Keys, spare: int) -> Keys:
    """Undoes `coarsened`, for keys that had so many bits to spare."""
    if not spare:
        return keys
    is_above = keys > 0
    return ((keys - is_above) << spare) + is_above


def key_range(branch: int, shift: int) -> tuple[int, int]:
    first, last = _RANGES[branch]
    return first >> shift, (last >> shift) + 1


def extent(keys: Keys, branch: int, shift: int) -> tuple[Floats, Floats]:
    """The least and the greatest score that each bin can hold."""
    first = (keys - (keys > 0)) << shift
    if not shift:
        scores = _score_at(first, branch)
        return scores, scores
    last = np.where(keys == 0, 0, first + ((1 << shift) - 1))
    first = np.where(keys > 0, np.maximum(first, min(shift, 1)), first)
    low, high = (
        _score_at(np.clip(position, *_RANGES[branch]), branch) for position in (first, last)
    )
    if branch:
        # Most positions below 1 are no float's, and the sum may have rounded into the next bin.
        is_past = (keys < 0) & (np.abs(high - 1).view(np.int64) < -last)
        high = np.where(is_past, np.nextafter(high, 0), high)
    return low, np.maximum(low, high)


def narrowed(low: Floats, high: Floats, precision: Precision) -> tuple[Floats, Floats]:
    """The least and the greatest score of this precision in each bin, which may be the same."""
    if precision is np.float64:
        return low, high
    with np.errstate(over="ignore"):
        least, most = low.astype(precision), high.astype(precision)
        least = np.where(least < low, np.nextafter(least, precision(np.inf)), least)
        most = np.where(most > high, np.nextafter(most, precision(-np.inf)), most)
    # The bins of infinite scores hold no finite one of this precision.
    holds_one = least <= most
    return np.where(holds_one, least, low), np.where(holds_one, most, high)


def _score_at(position: Keys, branch: int) -> Floats:
    below = branch - np.abs(position).view(np.float64)
    return np.where(position < 0, below, (position + _ONE * branch).view(np.float64))
