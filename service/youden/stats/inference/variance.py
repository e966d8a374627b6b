"""One variance, from a statistic's influence values and the sampling design.

Weights scale influences, clusters sum them and pairing subtracts them. For the AUC this gives
DeLong, DeLong and Clarke-Pearson (1988, Biometrics 44:837) and, with clusters, Obuchowski
(1997, Biometrics 53:567).
"""

import math
from dataclasses import dataclass

import numpy as np

from youden.stats.arrays import Floats, Numbers, dot, dot_squares, ratio
from youden.stats.core.tally import RowIndex, Tally
from youden.stats.kernels.parallel import gathered, on_both


@dataclass(slots=True)
class Influence:
    """The statistic's derivative by each class's mass at each entry."""

    positive: Floats
    negative: Floats
    pooled: bool = False
    """Whether class sizes are random and matter. If not, each class's influences sum to zero."""


@dataclass(slots=True)
class Spread:
    variance: float
    df: float
    """Degrees of freedom (Satterthwaite 1946)."""
    sizes: tuple[float, float]
    """The effective numbers of independent units, rows or clusters: positive, then negative."""
    design_effect: float = 1.0
    """How many times clustering multiplies the variance; at least 1."""

    @property
    def standard_error(self) -> float:
        return math.sqrt(self.variance)


def centred(tally: Tally, positive: Floats, negative: Floats) -> Influence:
    """Influences with class sizes held fixed, from the raw derivatives, which it overwrites."""
    for side, values in ((tally.positive, positive), (tally.negative, negative)):
        values -= ratio(dot(side.mass, values), side.total)
    return Influence(positive, negative)


def spread(tally: Tally, influence: Influence) -> Spread:
    positive, negative = tally.positive, tally.negative
    if positive.squared is None or negative.squared is None:
        return Spread(math.nan, math.nan, (math.nan, math.nan))
    terms = (positive.squared, influence.positive), (negative.squared, influence.negative)
    sums = on_both(lambda term: dot_squares(*term), terms[0], terms[1], len(tally))
    independent = _of_rows(tally, sums, influence.pooled)
    if tally.rows is None or tally.rows.cluster is None:
        return independent
    clustered = _of_clusters(tally.rows, _by_row(tally.rows, influence), influence.pooled)
    if independent.variance > 0 and clustered.variance > independent.variance:
        clustered.design_effect = clustered.variance / independent.variance
    return clustered


def paired_spread(tally: Tally, influence: Influence, other: Tally, taken: Influence) -> Spread:
    """The spread of one statistic minus another of the same rows."""
    assert tally.rows is not None
    assert other.rows is not None
    terms = (tally.rows, influence), (other.rows, taken)
    difference, subtracted = on_both(lambda term: _by_row(*term), terms[0], terms[1], len(tally))
    difference -= subtracted
    if tally.rows.cluster is not None:
        return _of_clusters(tally.rows, difference, influence.pooled)
    squared, is_positive = tally.rows.sample.squared_mass(), tally.rows.sample.positive
    sums = [dot_squares(squared * member, difference) for member in (is_positive, ~is_positive)]
    return _of_rows(tally, (sums[0], sums[1]), influence.pooled)


def kish(masses: Numbers) -> float:
    """The effective number of units with these masses."""
    total = float(masses.sum())
    return 1 / float(np.square(masses / total).sum()) if total else 0.0


def _by_row(rows: RowIndex, influence: Influence) -> Floats:
    both = np.concatenate((influence.negative, influence.positive))
    places = rows.sample.positive * len(influence.negative)
    places += rows.entry
    return gathered(both, places)


def unbiased(units: float) -> float:
    """Bessel's correction; a class with no unit adds nothing, and one unit shows no variance."""
    if units > 1 + 1e-9:
        return units / (units - 1)
    return math.nan if units else 0.0


def _denoised(variance: float, size: float) -> float:
    """Weights leave rounding noise where the variance is 0, and noise must not pick a method."""
    return 0.0 if variance * size < 1e-24 else variance


def _combine(positive: float, negative: float, sizes: tuple[float, float]) -> Spread:
    positive, negative = _denoised(positive, sizes[0]), _denoised(negative, sizes[1])
    variance = positive + negative
    df_positive, df_negative = max(sizes[0] - 1, 1), max(sizes[1] - 1, 1)
    if not variance > 0:
        return Spread(variance, min(df_positive, df_negative), sizes)
    share = positive / variance
    return Spread(variance, 1 / (share**2 / df_positive + (1 - share) ** 2 / df_negative), sizes)


def _of_rows(tally: Tally, sums: tuple[float, float], pooled: bool) -> Spread:
    positives = tally.positive.rows or tally.positive.size
    negatives = tally.negative.rows or tally.negative.size
    if pooled:
        positives = negatives = positives + negatives
    sizes = tally.positive.size, tally.negative.size
    return _combine(sums[0] * unbiased(positives), sums[1] * unbiased(negatives), sizes)


def _of_clusters(rows: RowIndex, influence: Floats, pooled: bool) -> Spread:
    assert rows.cluster is not None
    mass = rows.sample.mass()
    slot = 2 * rows.cluster + ~rows.sample.positive
    slots = 2 * (int(rows.cluster.max()) + 1)
    masses = np.bincount(slot, mass, slots).reshape(-1, 2).T
    positive, negative = np.bincount(slot, influence * mass, slots).reshape(-1, 2).T
    overall = unbiased(int(np.count_nonzero(masses[0] + masses[1])))
    factors = [overall if pooled else unbiased(int(np.count_nonzero(side))) for side in masses]
    result = _combine(
        float(positive @ positive) * factors[0],
        float(negative @ negative) * factors[1],
        (kish(masses[0]), kish(masses[1])),
    )
    # Classes that share clusters share their degrees of freedom too.
    result.df = min(result.df, max(kish(masses[0] + masses[1]), *result.sizes, 2) - 1)
    shared = result.variance + 2 * overall * float(positive @ negative)
    result.variance = 0.0 if shared <= 1e-12 * result.variance else shared
    return result
