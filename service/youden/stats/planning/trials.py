"""Simulated studies of normal scores, for sizes at which a few misplaced cases decide a test."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.special import ndtri

from youden.stats.arrays import BLOCK, Floats

TRIALS = 2000
"""A power near 80% then has a standard error of 0.9 points."""
FEW_ERRORS = 2.0
"""Of the smaller class's size times AUC x (1 - AUC). Under this the formula can be far off."""
MOST_IN_SMALLER, MOST_IN_LARGER = 150, 1000
"""These bound the cost. A class that is cut down to the second loses little power."""


def simulated_sizes(auc: float, positives: int, negatives: int) -> tuple[int, int] | None:
    """The class sizes to simulate; None where the formula is enough, or a simulation too long."""
    smaller = min(positives, negatives)
    if smaller > MOST_IN_SMALLER or smaller * auc * (1 - auc) >= FEW_ERRORS:
        return None
    return min(positives, MOST_IN_LARGER), min(negatives, MOST_IN_LARGER)


def placements(
    aucs: tuple[float, ...], correlation: float, positives: int, negatives: int
) -> Iterator[list[Floats]]:
    """In batches, each marker's DeLong placements: a row for each study, positives first."""
    generator, rows = np.random.default_rng(0), positives + negatives
    batch = BLOCK // rows
    for start in range(0, TRIALS, batch):
        noise = generator.standard_normal((len(aucs), min(batch, TRIALS - start), rows))
        noise[1:] = correlation * noise[0] + math.sqrt(1 - correlation**2) * noise[1:]
        noise[..., :positives] += math.sqrt(2) * ndtri(aucs)[:, None, None]
        yield [_placed(scores, positives, negatives) for scores in noise]


def summarised(placed: Floats, positives: int) -> list[list[float]]:
    """For each study, its AUC and the parts of DeLong's variance that its two classes bring."""
    sides = placed[:, :positives], placed[:, positives:]
    parts = [side.var(1, ddof=1) / side.shape[1] for side in sides]
    studies: list[list[float]] = np.column_stack((sides[0].mean(1), *parts)).tolist()
    return studies


def _placed(scores: Floats, positives: int, negatives: int) -> Floats:
    order = scores.argsort(1)
    is_positive = order < positives
    positives_so_far = is_positive.cumsum(1)
    negatives_so_far = np.arange(1, positives + negatives + 1) - positives_so_far
    in_order = np.where(is_positive, negatives_so_far / negatives, 1 - positives_so_far / positives)
    placed = np.empty(scores.shape)
    np.put_along_axis(placed, order, in_order, 1)
    return placed
