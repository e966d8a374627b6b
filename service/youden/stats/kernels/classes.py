"""Passes over rows that have a score for each of many classes."""

import numpy as np

from youden.stats.arrays import Floats, Indices, Numbers
from youden.stats.kernels.compiler import Kernel


@Kernel
def read_rows(
    scores: Floats, codes: Numbers, out_predicted: Numbers, out_own: Floats, out_outranked: Numbers
) -> float:
    """`scores` has a line for each class. Returns how far they are from being probabilities."""
    # Each loop writes one array of one width, so that it can be vectorised.
    classes, rows = scores.shape
    best, total, least = scores[0].copy(), np.zeros(rows), 0.0
    own, true = np.empty(rows), codes.astype(np.int64)
    predicted, outranked = np.zeros(rows, np.int64), np.zeros(rows, np.int64)
    for row in range(rows):
        own[row] = scores[true[row], row]
    for code in range(classes):
        line = scores[code]
        for row in range(rows):
            predicted[row] += (code - predicted[row]) & -np.int64(line[row] > best[row])
        for row in range(rows):
            best[row] = line[row] if line[row] > best[row] else best[row]
        for row in range(rows):
            total[row] += line[row]
        for row in range(rows):
            is_later_tie = (line[row] == own[row]) & (code > true[row])
            outranked[row] += (line[row] > own[row]) | is_later_tie
    excess = 0.0
    for row in range(rows):
        out_predicted[row], out_own[row], out_outranked[row] = (
            predicted[row],
            own[row],
            outranked[row],
        )
        least, excess = min(least, own[row]), max(excess, abs(total[row] - 1))
    return np.inf if least < -1e-4 or np.isnan(total).any() else excess


@Kernel
def add_scaled(entry: Indices, codes: Numbers, scales: Floats, mass: Floats, out: Floats) -> None:
    """To each row's entry, its class's scale times its mass, which is 1 if there are none."""
    for row in range(len(entry)):
        scale = scales[np.uintp(codes[row])]
        out[np.uintp(entry[row])] += scale * mass[row] if len(mass) else scale


@Kernel
def add_influences(
    entry: Indices,
    codes: Numbers,
    code: int,
    by_entry: Floats,
    factors: Floats,
    share: float,
    out_plain: Floats,
    out_weighted: Floats,
    out_pairwise: Floats,
) -> None:
    """Add one class's influences to each row's three sums.

    `by_entry` has a line for a negative's, a positive's and a positive's against each other class.
    A row's influence against each is the first or the last, times its class's factor.
    """
    for row in range(len(entry)):
        column = np.uintp(entry[row])
        rest = each = by_entry[0, column]
        if codes[row] == code:
            rest, each = by_entry[1, column], by_entry[2, column]
        out_plain[row] += rest
        out_weighted[row] += rest * share
        out_pairwise[row] += each * factors[np.uintp(codes[row])]
