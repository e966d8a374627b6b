"""Passes over rows that have a score for each of many classes."""

import numpy as np

from youden.stats.arrays import Floats, Numbers
from youden.stats.kernels.compiler import Kernel


@Kernel
def read_rows(
    scores: Floats, codes: Numbers, out_predicted: Numbers, out_own: Floats, out_outranked: Numbers
) -> float:
    """`scores` has a line for each class. Returns how far they are from being probabilities."""
    classes, rows = scores.shape
    best, total, least = scores[0].copy(), np.zeros(rows), 0.0
    for row in range(rows):
        out_predicted[row], out_outranked[row], out_own[row] = 0, 0, scores[codes[row], row]
    for code in range(classes):
        for row in range(rows):
            score = scores[code, row]
            out_predicted[row] = code if score > best[row] else out_predicted[row]
            best[row], total[row] = max(score, best[row]), total[row] + score
            is_before = (score > out_own[row]) | ((score == out_own[row]) & (code > codes[row]))
            out_outranked[row] += is_before
    excess = 0.0
    for row in range(rows):
        least, excess = min(least, out_own[row]), max(excess, abs(total[row] - 1))
    return np.inf if least < -1e-4 or np.isnan(total).any() else excess
