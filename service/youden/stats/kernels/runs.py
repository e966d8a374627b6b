"""Adding up each class in each run of tied scores, once the rows are in order."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from youden.stats.arrays import Flags, Floats, Indices, Numbers
from youden.stats.kernels.compiler import Kernel
from youden.stats.kernels.parallel import CHUNK, chunks, on_each, on_parts

NO_FLOATS, NO_INTEGERS = np.zeros(0), np.zeros(0, np.int64)
"""What a kernel is given for an array that is absent."""
NO_WEIGHTS = np.zeros((2, 0))


@dataclass(slots=True)
class Sums:
    """Each array has a row for the positives and one for the negatives, and a column an entry."""

    counts: Numbers
    masses: Floats
    """These have no columns when there are no weights."""
    squares: Floats
    """Nor have these, or when each entry is one row."""
    rows: tuple[int, int] | tuple[None, None] = None, None
    """Each class's, where they were counted on the way."""


def add_runs(
    order: Indices,
    is_start: Flags,
    positive: Flags,
    weights: Floats,
    frequencies: Numbers,
    out_entry: Indices,
) -> Sums:
    """Also writes each row's entry, unless that array is empty."""
    rows, entries = len(order), int(np.count_nonzero(is_start))
    counts = np.empty((2, entries), np.int64 if entries < rows or len(frequencies) else np.int8)
    masses = squares = NO_WEIGHTS
    if len(weights):
        masses = np.empty((2, entries))
        squares = NO_WEIGHTS if counts.itemsize == 1 else np.empty((2, entries))
    arrays = positive, weights, frequencies, counts, masses, squares, out_entry
    if rows <= CHUNK:
        _add(order, is_start, 0, *arrays)
        return Sums(counts, masses, squares)

    # Each part starts where a run does, so that no two write to one entry.
    edges = {part.start + int(is_start[part].argmax()) for part in chunks(rows)}
    parts = [slice(*ends) for ends in pairwise([*sorted(filter(is_start.item, edges)), rows])]
    firsts = accumulate([int(np.count_nonzero(is_start[part])) for part in parts], initial=0)
    tasks = list(zip(parts, firsts, strict=False))
    on_each(lambda task: _add(order[task[0]], is_start[task[0]], task[1], *arrays), tasks, rows)
    return Sums(counts, masses, squares)


def like_masses(factors: tuple[Numbers, Numbers] | None, mass: Numbers) -> tuple[Numbers, Numbers]:
    """Each class's factors in the masses' type, so that one version of a kernel serves. Or none."""
    if factors is None:
        return mass[:0], mass[:0]
    positive, negative = (np.ascontiguousarray(values, mass.dtype) for values in factors)
    return positive, negative


def chunk_starts(values: Numbers) -> list[float]:
    """The sum of the values before each chunk; last, of all."""
    totals = map(float, on_parts(_total, values))
    return [*accumulate(totals, initial=0.0)]


def running_sums(values: Numbers) -> Numbers:
    """From 0, in 64 bits. `cumsum` would widen small counts in a pass of its own."""
    sums = np.empty(len(values) + 1, float if values.dtype.kind == "f" else np.int64)
    _run_up(np.ascontiguousarray(values), sums)
    return sums


@Kernel
def _total(values: Numbers) -> float:
    total = 0.0
    for value in values:
        total += float(value)
    return total


@Kernel
def _run_up(values: Numbers, out_sums: Numbers) -> None:
    out_sums[0] = 0
    total = out_sums[0]
    for place in range(len(values)):
        total += values[place]
        out_sums[1:][place] = total


@Kernel
def _add(
    order: Indices,
    is_start: Flags,
    first: int,
    positive: Flags,
    weights: Floats,
    frequencies: Numbers,
    out_counts: Numbers,
    out_masses: Floats,
    out_squares: Floats,
    out_entry: Indices,
) -> None:
    # Short loops that only fetch let the processor wait for many shuffled rows at once.
    step, entry = min(len(order) + 1, 512), first - 1
    labels, counts, fetched = np.empty(step, np.int64), np.ones(step, np.int64), np.empty(step)
    entries = np.empty(step, np.uintp)
    positives = negatives = 0
    mass = other_mass = square = other_square = 0.0
    for start in range(0, len(order), step):
        rows, starts = order[start : start + step], is_start[start : start + step]
        for place in range(len(rows)):
            labels[place] = positive[np.uintp(rows[place])]
        for place in range(len(rows) if len(frequencies) else 0):
            counts[place] = frequencies[np.uintp(rows[place])]
        for place in range(len(rows) if len(weights) else 0):
            fetched[place] = weights[np.uintp(rows[place])]
        # Writing each run's sums over and over spares a branch that no processor could foresee.
        for place in range(len(rows)):
            kept, own = int(starts[place]) - 1, counts[place] * labels[place]
            positives = (positives & kept) + own
            negatives = (negatives & kept) + counts[place] - own
            entry += kept + 1
            entries[place] = column = np.uintp(entry)
            out_counts[0, column], out_counts[1, column] = positives, negatives
        for place in range(len(rows) if len(weights) else 0):
            if starts[place]:
                mass = other_mass = square = other_square = 0.0
            weight, column = fetched[place], entries[place]
            whole = counts[place] * weight
            share = whole * labels[place]
            mass, other_mass = mass + share, other_mass + (whole - share)
            square, other_square = square + share * weight, other_square + (whole - share) * weight
            out_masses[0, column], out_masses[1, column] = mass, other_mass
            if out_squares.size:
                out_squares[0, column], out_squares[1, column] = square, other_square
        for place in range(len(rows) if len(out_entry) else 0):
            out_entry[np.uintp(rows[place])] = entries[place]
