"""Adding up rows at, and between, a few marked scores, with no sort of the rows."""

import numpy as np

from youden.stats.arrays import LARGEST, Flags, Floats, Indices, Numbers
from youden.stats.kernels.compiler import Kernel
from youden.stats.kernels.runs import Sums

CELLS_PER_MARK = 3
"""More cells spare few comparisons, and leave the cache."""


def entries_among(scores: Floats, marks: Floats) -> Indices:
    """Twice the number of marks above each score, plus 1 if it is a mark. `marks` are in order."""
    entry = np.empty(len(scores), np.intp)
    _find(scores, marks, entry)
    return entry


def add_entries(
    entry: Indices, entries: int, positive: Flags, weights: Floats, frequencies: Numbers
) -> Sums:
    """The sums of the rows at each entry."""
    counts = np.zeros((2, entries), np.int64)
    masses, squares = np.zeros((2, 2, entries if len(weights) else 0))
    _add(entry, positive, weights, frequencies, counts, masses, squares)
    return Sums(counts, masses, squares)


@Kernel
def _find(scores: Floats, rising: Floats, out_entry: Indices) -> None:
    """An even grid finds most scores' places at once, and halving finds those where marks crowd."""
    cells, marks = CELLS_PER_MARK * len(rising), np.empty(len(rising) + 1)
    firsts = np.zeros(cells + 2, np.uint32)
    # Halves, so that the span is finite.
    top = min(max(rising[-1], -LARGEST), LARGEST) / 2
    bottom = min(max(rising[0], -LARGEST), LARGEST) / 2
    scale, last = min(cells / (top - bottom), LARGEST), float(cells)
    for place in range(len(rising)):
        marks[place] = mark = rising[len(rising) - 1 - place]
        firsts[np.uintp(1 + int(min(max((top - mark / 2) * scale, 0.0), last)))] += 1
    marks[-1], passed = np.nan, 0  # nothing compares with NaN, so it ends every search
    for cell in range(cells + 2):
        firsts[cell] = passed = passed + int(firsts[cell])
    step = min(len(scores) + 1, 512)
    in_cell, places = np.empty(step, np.uint32), np.empty(step, np.uint32)
    for start in range(0, len(scores), step):
        own, entries = scores[start : start + step], out_entry[start : start + step]
        for row in range(len(own)):
            depth = (top - own[row] / 2) * scale
            depth = depth if depth > 0 else 0.0  # unlike `max`, this can be vectorised
            in_cell[row] = np.int32(depth if depth < last else last)
        for row in range(len(own)):
            places[row] = firsts[in_cell[row]]
        for _ in range(2):
            for row in range(len(own)):
                places[row] += marks[places[row]] > own[row]
        for row in range(len(own)):
            place = int(places[row])
            if marks[np.uintp(place)] > own[row]:
                left = int(firsts[1:][in_cell[row]]) - place
                while left > 1:
                    place += (left >> 1) * int(marks[np.uintp(place + (left >> 1))] > own[row])
                    left -= left >> 1
                place += 1
            entries[row] = 2 * place + int(marks[np.uintp(place)] == own[row])


@Kernel
def _add(
    entry: Indices,
    positive: Flags,
    weights: Floats,
    frequencies: Numbers,
    out_counts: Numbers,
    out_masses: Floats,
    out_squares: Floats,
) -> None:
    for row in range(len(entry)):
        side, column = np.uintp(not positive[row]), np.uintp(entry[row])
        count = frequencies[row] if len(frequencies) else 1
        out_counts[side, column] += count
        if len(weights):
            mass = count * weights[row]
            out_masses[side, column] += mass
            out_squares[side, column] += mass * weights[row]
