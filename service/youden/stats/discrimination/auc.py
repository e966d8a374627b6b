"""The empirical AUC: P(X1 > X0) + P(X1 = X0) / 2 (Bamber 1975, J Math Psychol 12:387)."""

import numpy as np

from youden.stats.arrays import Floats, dot
from youden.stats.core.tally import Tally
from youden.stats.inference.intervals import Wilson, effective_size
from youden.stats.inference.measured import AREA_STEP, Measured
from youden.stats.inference.variance import ScannedInfluence, Spread, spread
from youden.stats.kernels.placements import Placements

CAUTION = 2.5
"""Newcombe's (2006, Stat Med 25:559) variance at an AUC of 0.5 has 3 here; 2.5 also holds when a
few positives look just like negatives."""


def measure_auc(tally: Tally) -> Measured:
    """Needs both classes."""
    positive, negative = tally.positive, tally.negative
    placements = Placements.of(positive.mass, negative.mass)
    # With weights, no loss at all still gives exactly 1.
    wins, pairs = placements.wins, placements.wins + placements.losses
    value, influence = wins / pairs, ScannedInfluence(placements)
    variation = spread(tally, influence)

    bounds = None
    if tally.peaks is not None:
        unordered = dot(positive.mass, negative.mass * (tally.unresolved() / 2))
        bounds = max((wins - unordered) / pairs, 0.0), min((wins + unordered) / pairs, 1.0)
    interval = area_interval(tally, value, variation)
    one_row = AREA_STEP / min(variation.sizes)
    return Measured(
        tally, value, influence, variation, interval, auc_of, one_row, bounds, is_pairwise=True
    )


def auc_of(positive: Floats, negative: Floats) -> Floats:
    wins = (negative * (positive.cumsum(-1) - positive / 2)).sum(-1)
    return np.asarray(wins / (positive.sum(-1) * negative.sum(-1)))


def area_interval(
    tally: Tally, value: float, variation: Spread, shares: tuple[float, float] = (1.0, 1.0)
) -> Wilson:
    """Wilson's interval at the area's effective size; `shares` of each class bear on the area."""
    positives, negatives = variation.sizes[0] * shares[0], variation.sizes[1] * shares[1]
    if not variation.variance >= 0:
        return Wilson(value, min(positives, negatives))
    cautious = CAUTION * positives * negatives / (positives + negatives + 1)
    rows = min(tally.positive.size * shares[0], tally.negative.size * shares[1])
    events = rows * value * (1 - value) / variation.design_effect
    return Wilson(value, effective_size(value, variation.variance, cautious, events), variation.df)
