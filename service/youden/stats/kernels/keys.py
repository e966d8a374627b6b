"""Scores as integers that sort as they do, with what a row must carry in the low bits.

`np.sort` of such keys is several times faster than `argsort`. A score's *level* is its magnitude's
bits, with the sign that puts the most positive-looking score first; 0.0 and -0.0 share one. Keys
are dealt into buckets of levels, which are short enough to sort in the cache, each on any core.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from youden.stats.arrays import LARGEST, Flags, Floats, Indices, Numbers, bits_of, changes
from youden.stats.kernels.codes import first_places
from youden.stats.kernels.compiler import Kernel
from youden.stats.kernels.parallel import WORTH_A_THREAD, chunks, cores, on_each

SAMPLED = 256
"""So many scores show the range in which all but a few percent of the rows lie."""
ROWS_PER_BUCKET = 4096
MOST_BUCKETS = 256
"""Past these, dealing the keys out costs more than their shorter sorts save."""
CELLS_PER_BUCKET = 16
_NO_LABELS = np.zeros(0, bool)


@dataclass(frozen=True, slots=True)
class SortedKeys:
    keys: Numbers
    ends: list[int]
    """Of a few stretches for the cores to share, from 0. No tie spans two."""
    below_zero: int
    """With labels, how many rows have a negative level."""

    @property
    def stretches(self) -> list[slice]:
        return [slice(start, stop) for start, stop in pairwise(self.ends) if start < stop]


def with_labels(scores: Numbers, positive: Flags, sign: int) -> SortedKeys:
    """Keys of the scores' width, with the label in the last bit.

    A bucket's levels have one sign, so that bit is free to make room.
    """
    bits, labels = bits_of(scores), np.ascontiguousarray(positive)
    if len(bits) >= WORTH_A_THREAD:
        return _sorted(bits, sign, labels, 0, np.empty_like(bits))
    keys, ends = each_with_labels(scores, labels, sign, np.array([[0, len(bits)]]))
    return SortedKeys(keys, ends.tolist(), int(ends[1]))


def each_with_labels(
    scores: Numbers, positive: Flags, sign: int, stretches: Indices
) -> tuple[Numbers, Indices]:
    """`with_labels` for many stretches of the rows, which are pairs of a start and a stop.

    Returns the keys, and the ends of two buckets for each stretch: below zero, and from it on.
    """
    bits, ends = bits_of(scores), np.zeros(stretches.size + 1, np.intp)
    keys = np.empty((stretches[:, 1] - stretches[:, 0]).sum(), bits.dtype)
    _split(keys, bits, positive, stretches, sign, _magnitude(bits), ends)
    for start, stop in pairwise(ends.tolist()):
        if stop - start > 1:
            keys[start:stop].sort()
    return keys, ends


def with_indices(scores: Numbers, sign: int) -> tuple[SortedKeys, int]:
    """Keys whose last bits are the row's index, and the mask of those bits.

    A double loses as many of its own.
    """
    mask, keys = (1 << len(scores).bit_length()) - 1, np.empty(len(scores), np.int64)
    bits, widening = bits_of(scores), 8 * (keys.itemsize - scores.itemsize)
    if len(bits) >= WORTH_A_THREAD:
        return _sorted(bits, sign, _NO_LABELS, mask, keys), mask
    _number(bits, sign, _magnitude(bits), widening, mask, keys)
    keys.sort()
    return SortedKeys(keys, [0, len(keys)], 0), mask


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
    rows, parts, widening = len(bits), chunks(len(bits)), 8 * (keys.itemsize - bits.itemsize)
    buckets = min(rows // ROWS_PER_BUCKET, MOST_BUCKETS)
    cells = _Cells.over(bits, CELLS_PER_BUCKET * buckets // 2, lost=mask >> widening)
    grid = sign, _magnitude(bits), *cells
    counts = np.zeros((len(parts), 2 * cells.each_way), np.intp)
    on_each(lambda index: _count(bits[parts[index]], *grid, counts[index]), range(len(parts)), rows)

    # A bucket is a run of cells, all on one side of zero.
    before = np.add.accumulate(sizes := counts.sum(0)) - sizes
    is_first = changes(before * buckets // rows)
    is_first[cells.each_way] = True
    firsts, bucket_of_cell = np.flatnonzero(is_first), is_first.cumsum(dtype=np.int16) - 1
    places = first_places(np.add.reduceat(counts, firsts, axis=1))
    ends, below_zero = [*places[0].tolist(), rows], int(before[cells.each_way])

    def deal(index: int) -> None:
        part = parts[index]
        layout = bucket_of_cell, part.start, widening, mask
        _deal(bits[part], labels[part], *grid, *layout, places[index], keys)

    on_each(deal, range(len(parts)), rows)
    _sort_each([keys[start:stop] for start, stop in pairwise(ends)], rows)
    shared = ends[:: 1 + len(firsts) // (2 * cores())]
    return SortedKeys(keys, sorted({0, *shared, below_zero, rows}), below_zero)


class _Cells(NamedTuple):
    """Even steps of the levels, each way from zero. The first and the last have no bound."""

    least: int
    shift: int
    each_way: int

    @classmethod
    def over(cls, bits: Numbers, each_way: int, lost: int) -> "_Cells":
        """No cell ends inside the `lost` bits, which a level's key lacks."""
        sizes = np.sort(bits[:: 1 + len(bits) // SAMPLED] & _magnitude(bits))
        # Zero, and the few scores nearest it, would stretch the range over many empty cells.
        sizes = sizes[min(sizes.searchsorted(1) + len(sizes) // 64, len(sizes) - 1) :]
        least = int(sizes[0]) & ~lost
        return cls(least, max((int(sizes[-1]) - least) // each_way, lost).bit_length(), each_way)


def _sort_each(buckets: list[Numbers], rows: int) -> None:
    """Cores finish together if the largest go first, and none is more than one core's share."""
    buckets.sort(key=len, reverse=True)
    while len(buckets[0]) > max(rows / cores(), WORTH_A_THREAD):
        crowded = buckets.pop(0)
        crowded.partition(len(crowded) // 2)
        buckets += np.split(crowded, [len(crowded) // 2])
        buckets.sort(key=len, reverse=True)
    on_each(np.ndarray.sort, buckets, rows)


def _level(bits: int, sign: int, magnitude: int) -> int:
    size = bits & magnitude
    return size if (bits < 0) == (sign > 0) else -size


def _labelled(level: int, label: bool, magnitude: int) -> int:
    half = (magnitude >> 1) + 1
    return 2 * (level + (half if level < 0 else -half)) + label


def _numbered(level: int, row: int, widening: int, mask: int) -> int:
    return ((level << widening) & ~mask) | row


def _cell(level: int, least: int, shift: int, each_way: int) -> int:
    side = level >> 63
    steps = max((level ^ side) - least, 0) >> shift
    return each_way + (min(steps, each_way - 1) ^ side)


@Kernel
def _count(
    bits: Numbers, sign: int, magnitude: int, least: int, shift: int, each_way: int, out: Indices
) -> None:
    """How many levels fall in each cell."""
    # A short loop for each step takes half as long as one for all, since most can be vectorised.
    step = min(len(bits) + 1, 512)
    cells = np.empty(step, np.uintp)
    for start in range(0, len(bits), step):
        own = bits[start : start + step]
        for row in range(len(own)):
            cells[row] = _cell(_level(int(own[row]), sign, magnitude), least, shift, each_way)
        for row in range(len(own)):
            out[cells[row]] += 1


@Kernel
def _deal(
    bits: Numbers,
    labels: Flags,
    sign: int,
    magnitude: int,
    least: int,
    shift: int,
    each_way: int,
    bucket_of_cell: Numbers,
    first: int,
    widening: int,
    mask: int,
    places: Indices,
    out_keys: Numbers,
) -> None:
    step, free = min(len(bits) + 1, 512), places.astype(np.uintp)
    levels, targets = np.empty(step, np.int64), np.empty(step, np.uintp)
    for start in range(0, len(bits), step):
        own, own_labels = bits[start : start + step], labels[start : start + step]
        for row in range(len(own)):
            levels[row] = level = _level(int(own[row]), sign, magnitude)
            targets[row] = _cell(level, least, shift, each_way)
        for row in range(len(own_labels)):
            levels[row] = _labelled(levels[row], own_labels[row], magnitude)
        for row in range(len(own) if mask else 0):
            levels[row] = _numbered(levels[row], first + start + row, widening, mask)
        for row in range(len(own)):
            bucket = np.uintp(bucket_of_cell[targets[row]])
            targets[row] = place = free[bucket]
            free[bucket] = place + np.uintp(1)
        for row in range(len(own)):
            out_keys[targets[row]] = levels[row]


@Kernel
def _number(
    bits: Numbers, sign: int, magnitude: int, widening: int, mask: int, out_keys: Numbers
) -> None:
    for row in range(len(bits)):
        out_keys[row] = _numbered(_level(int(bits[row]), sign, magnitude), row, widening, mask)


@Kernel
def _split(
    out_keys: Numbers,
    bits: Numbers,
    labels: Flags,
    stretches: Indices,
    sign: int,
    magnitude: int,
    out_ends: Indices,
) -> None:
    """Fills each stretch's place from both ends: negative levels first, and the others last."""
    for index in range(len(stretches)):
        rows, start = slice(stretches[index, 0], stretches[index, 1]), out_ends[2 * index]
        own, own_labels, keys = bits[rows], labels[rows], out_keys[start:]
        below = 0
        for row in range(len(own)):
            level = _level(int(own[row]), sign, magnitude)
            # Writing to both ends spares a branch. The wrong one is overwritten later.
            key = _labelled(level, own_labels[row], magnitude)
            keys[np.uintp(below)] = keys[np.uintp(len(own) - 1 - row + below)] = key
            below += level < 0
        out_ends[2 * index + 1], out_ends[2 * index + 2] = start + below, start + len(own)
