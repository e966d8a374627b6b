"""Wilcoxon's rank-sum test (Mann and Whitney 1947, Ann Math Stat 18:50), two-sided."""

import math
from functools import lru_cache

import numpy as np

from youden.stats.arrays import blocks, dot
from youden.stats.core.tally import Tally
from youden.stats.inference.intervals import normal_tail

EXACT_UP_TO = 8
"""SciPy's rule: exact when a class is this small and nothing is tied."""


def rank_sum_p_value(tally: Tally, auc: float) -> float:
    """For unweighted, independent rows of both classes."""
    positives, negatives = int(tally.positive.total), int(tally.negative.total)
    rows, pairs = positives + negatives, positives * negatives
    ties = 0.0
    if len(tally) < rows:
        for block in blocks(len(tally)):
            tied = np.add(tally.positive.mass[block], tally.negative.mass[block], dtype=float)
            ties += dot(tied, tied * tied - 1)
    elif min(positives, negatives) <= EXACT_UP_TO:
        fewer_wins = round(min(auc, 1 - auc) * pairs)
        return min(1.0, 2 * _exact_tail(fewer_wins, *sorted((positives, negatives))))
    variance = pairs / 12 * (rows + 1 - ties / (rows * (rows - 1)))
    distance = abs(auc - 0.5) * pairs - 0.5
    if distance <= 0 or variance <= 0:
        return 1.0
    return 2 * normal_tail(distance / math.sqrt(variance))


@lru_cache(maxsize=4096)  # many small groups repeat a few sizes
def _exact_tail(wins: int, smaller: int, larger: int) -> float:
    """P(U <= wins), from U's generating function, the product of (1 - q^(n+i)) / (1 - q^i)."""
    # With only the denominators expanded, each subset of numerator terms is one look-up.
    ways = np.ones(wins + 1)
    terms = [(0, 1)]
    for step in range(1, smaller + 1):
        for start in range(step):
            np.add.accumulate(ways[start::step], out=ways[start::step])
        shift = larger + step
        terms += [(power + shift, -sign) for power, sign in terms if power + shift <= wins]
    count = math.fsum(sign * ways[wins - power] for power, sign in terms)
    return count / math.comb(smaller + larger, smaller)
