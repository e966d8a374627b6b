"""Scores as integers that sort as they do, with what a row must carry in the low bits.

`np.sort` of such keys is several times faster than `argsort`. A score's *level* is its magnitude's
bits, with the sign that puts the most positive-looking score first; 0.0 and -0.0 share one. Keys
are dealt into buckets of levels, which cores then sort apart.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from youden.stats.arrays import LARGEST, Flags, Floats, Indices, Numbers, bits_of
from youden.stats.kernels.codes import first_places
from youden.stats.kernels.compiler import Kernel
from youden.stats.kernels.parallel import WORTH_A_THREAD, chunks, cores, on_each

SAMPLED = 1024
"""So many scores place the buckets' edges to within a few percent of the rows."""
MOST_BUCKETS = 16
"""Past this, finding a row's bucket costs more than further cores save."""
_NO_LABELS = np.zeros(0, bool)


@dataclass(frozen=True, slots=True)
class SortedKeys:
    keys: Numbers
    ends: list[int]
    """Of the buckets, from 0. No tie spans two."""
    below_zero: int
    """How many rows have a negative level."""

    @property
    def buckets(self) -> list[slice]:
        return [slice(start, stop) for start, stop in pairwise(self.ends) if start < stop]


def with_labels(scores: Numbers, positive: Flags, sign: int) -> SortedKeys:
    """Keys of the scores' width, with the label in the last bit.

    A bucket's levels have one sign, so that bit is free to make room.
    """
    bits = bits_of(scores)
    return _sorted(bits, sign, np.ascontiguousarray(positive), 0, np.empty_like(bits))


def each_with_labels(
    scores: Numbers, positive: Flags, sign: int, ends: Indices
) -> tuple[Numbers, Indices]:
    """`with_labels` for many samples, one after another, each of which stops at one of `ends`.

    Returns the keys, and the ends of two buckets for each sample: below zero, and from it on.
    """
    bits, bucket_ends = bits_of(scores), np.zeros(2 * len(ends) + 1, np.intp)
    keys = np.empty_like(bits)
    _split(bits, positive, ends, sign, _magnitude(bits), keys, bucket_ends)
    for start, stop in pairwise(bucket_ends.tolist()):
        if stop - start > 1:
            keys[start:stop].sort()
    return keys, bucket_ends


def with_indices(scores: Numbers, sign: int) -> tuple[SortedKeys, int]:
    """Keys whose last bits are the row's index, and the mask of those bits.

    A double loses as many of its own.
    """
    mask, keys = (1 << len(scores).bit_length()) - 1, np.empty(len(scores), np.int64)
    return _sorted(bits_of(scores), sign, _NO_LABELS, mask, keys), mask


def scores_of(keys: Numbers, is_below_zero: Flags, sign: int) -> Floats:
    """The scores in `with_labels`' keys. An infinite one is read as the largest double."""
    half = (_magnitude(keys) >> 1) + 1
    levels = (keys >> 1) + np.where(is_below_zero, -half, half).astype(keys.dtype)
    sizes = np.minimum(np.abs(levels).view(f"f{keys.itemsize}"), LARGEST, dtype=float)
    return np.asarray(np.where(levels * sign > 0, -sizes, sizes))


def _magnitude(bits: Numbers) -> int:
    return (1 << (8 * bits.itemsize - 1)) - 1


def _sorted(bits: Numbers, sign: int, labels: Flags, mask: int, keys: Numbers) -> SortedKeys:
    """Fills `keys`. They carry the labels, or else the rows' indices under `mask`."""
    shift = 8 * (keys.itemsize - bits.itemsize)
    lost = mask >> shift  # the bits of a level that its key lacks: no bucket may end inside them
    rows, magnitude, pivots = len(bits), _magnitude(bits), np.zeros(1, np.intp)
    if rows >= WORTH_A_THREAD:
        sample = bits[:: rows // SAMPLED].astype(np.intp)
        levels = np.sort(np.where(sample < 0, sample & magnitude, -sample) * sign)
        buckets = min(cores(), MOST_BUCKETS)
        pivots = np.union1d(pivots, levels[np.arange(1, buckets) * len(levels) // buckets] & ~lost)
    parts = chunks(rows)
    counts = np.array(on_each(lambda p: _count(bits[p], sign, magnitude, pivots), parts, rows))
    places, ends = first_places(counts), counts.sum(0).cumsum()

    def deal(index: int) -> None:
        part = parts[index]
        layout = part.start, sign, magnitude, shift, mask
        _deal(bits[part], labels[part], *layout, pivots, places[index], keys)

    on_each(deal, range(len(parts)), rows)
    found = SortedKeys(keys, [0, *ends.tolist()], int(ends[pivots.searchsorted(0)]))
    # The edge at 0 makes buckets uneven, and cores finish together if the largest go first.
    largest_first = sorted(found.buckets, key=lambda bucket: bucket.start - bucket.stop)
    on_each(lambda bucket: keys[bucket].sort(), largest_first, rows)
    return found


def _level(bits: int, sign: int, magnitude: int) -> int:
    size = bits & magnitude
    return size if (bits < 0) == (sign > 0) else -size


def _labelled(level: int, label: bool, magnitude: int) -> int:
    half = (magnitude >> 1) + 1
    return 2 * (level + (half if level < 0 else -half)) + label


@Kernel
def _count(bits: Numbers, sign: int, magnitude: int, pivots: Indices) -> Indices:
    """How many levels fall before, between and after the pivots."""
    counts = np.zeros(len(pivots) + 1, np.intp)
    counts[0] = len(bits)
    for index, pivot in enumerate(pivots):
        reaching = 0
        for row in range(len(bits)):
            reaching += _level(int(bits[row]), sign, magnitude) >= pivot
        counts[index] -= reaching
        counts[index + 1] = reaching
    return counts


@Kernel
def _deal(
    bits: Numbers,
    labels: Flags,
    first: int,
    sign: int,
    magnitude: int,
    shift: int,
    mask: int,
    pivots: Indices,
    places: Indices,
    out_keys: Numbers,
) -> None:
    # A short loop for each step takes half as long as one for all, since most can be vectorised.
    step, free = min(len(bits) + 1, 512), places.astype(np.uintp)
    levels, targets = np.empty(step, np.int64), np.empty(step, np.uintp)
    for start in range(0, len(bits), step):
        own, own_labels = bits[start : start + step], labels[start : start + step]
        for row in range(len(own)):
            levels[row], targets[row] = _level(int(own[row]), sign, magnitude), 0
        for pivot in pivots:
            for row in range(len(own)):
                targets[row] += np.uintp(levels[row] >= pivot)
        for row in range(len(own_labels)):
            levels[row] = _labelled(levels[row], own_labels[row], magnitude)
        for row in range(len(own) if mask else 0):
            levels[row] = ((levels[row] << shift) & ~mask) | (first + start + row)
        first_bucket, is_mixed = targets[0], False
        for row in range(len(own)):
            is_mixed |= targets[row] != first_bucket
        if not is_mixed:  # as when one core sorts scores of one sign
            run = out_keys[free[first_bucket] :]
            for row in range(len(own)):
                run[row] = levels[row]
            free[first_bucket] += np.uintp(len(own))
            continue
        for row in range(len(own)):
            bucket = targets[row]
            targets[row] = free[bucket]
            free[bucket] += np.uintp(1)
        for row in range(len(own)):
            out_keys[targets[row]] = levels[row]


@Kernel
def _split(
    bits: Numbers,
    labels: Flags,
    ends: Indices,
    sign: int,
    magnitude: int,
    out_keys: Numbers,
    out_ends: Indices,
) -> None:
    """Fills each sample's place from both ends: negative levels first, and the others last."""
    for sample in range(len(ends)):
        start, stop = out_ends[2 * sample], ends[sample]
        own, own_labels, keys = bits[start:stop], labels[start:stop], out_keys[start:stop]
        below = 0
        for row in range(len(own)):
            level = _level(int(own[row]), sign, magnitude)
            # Writing to both ends spares a branch. The wrong one is overwritten later.
            key = _labelled(level, own_labels[row], magnitude)
            keys[np.uintp(below)] = keys[np.uintp(len(own) - 1 - row + below)] = key
            below += level < 0
        out_ends[2 * sample + 1], out_ends[2 * sample + 2] = start + below, stop
