"""The empirical AUC: P(X1 > X0) + P(X1 = X0) / 2 (Bamber 1975, J Math Psychol 12:387)."""

import numpy as np

from youden.stats.arrays import Floats, Numbers, blocks, dot
from youden.stats.core.tally import ClassCounts, Tally
from youden.stats.inference.intervals import Wilson, effective_size
from youden.stats.inference.measured import AREA_STEP, Measured
from youden.stats.inference.variance import Influence, Spread, spread
from youden.stats.kernels.parallel import on_both

CAUTION = 2.5
"""Newcombe's (2006, Stat Med 25:559) variance at an AUC of 0.5 has 3 here; 2.5 also holds when a
few positives look just like negatives."""


def measure_auc(tally: Tally) -> Measured:
    """Needs both classes."""
    positive, negative = tally.positive, tally.negative

    def outscored(sides: tuple[ClassCounts, ClassCounts]) -> tuple[Floats, float]:
        """DeLong's placement values of one class, as influences; and the pairs that it loses."""
        own, other = sides
        placements = _twice_the_mass_above(other.mass)
        lost = dot(own.mass, placements)
        placements -= lost / own.total
        placements *= (-0.5 if own is positive else 0.5) / own.total / other.total
        return placements, lost / 2

    (by_positive, losses), (by_negative, wins) = on_both(
        outscored, (positive, negative), (negative, positive), len(tally)
    )
    # Whole and half counts, so exact; and with weights no loss at all still gives exactly 1.
    pairs = wins + losses
    value = wins / pairs
    influence = Influence(by_positive, by_negative)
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


def _twice_the_mass_above(mass: Numbers) -> Floats:
    """Twice the mass before each entry, plus its own. Counts stay integers as they add up."""
    above, carried = np.empty(len(mass)), 0.0
    for block in blocks(len(mass)):
        own = mass[block]
        sums = own.astype(float if own.dtype.kind == "f" else np.int64)
        sums[1:] += own[:-1]
        np.add(np.add.accumulate(sums, out=sums), carried, out=above[block])
        carried = above[block.stop - 1] + own[-1]
    return above
