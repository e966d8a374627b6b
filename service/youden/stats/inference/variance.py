"""One variance, from a statistic's influence values and the sampling design.

Weights scale influences, clusters sum them and pairing subtracts them. For the AUC this gives
DeLong, DeLong and Clarke-Pearson (1988, Biometrics 44:837) and, with clusters, Obuchowski
(1997, Biometrics 53:567).
"""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from youden.stats.arrays import Floats, Numbers, dot, dot_squares, ratio
from youden.stats.core.tally import RowIndex, Tally
from youden.stats.kernels.by_row import class_squares, cluster_sums, looked_up
from youden.stats.kernels.parallel import gathered, on_both


class Influence:
    """The statistic's derivative by each class's mass at each entry."""

    def __init__(self, positive: Floats, negative: Floats, pooled: bool = False) -> None:
        self.positive, self.negative = positive, negative
        self.pooled = pooled
        """Whether class sizes are random and matter. If not, each class's influences sum to 0."""
        self.by_cluster: tuple[Numbers, Floats] | None = None
        """`cluster_totals`, kept for a baseline that many datasets meet."""

    def squares(self, tally: Tally) -> tuple[float, float]:
        """Each class's sum of squared influences, each times the entry's squared mass."""
        positive, negative = _squared_masses(tally)
        terms = (positive, self.positive), (negative, self.negative)
        return on_both(lambda term: dot_squares(*term), terms[0], terms[1], len(positive))

    def by_row(self, tally: Tally) -> Floats:
        """Each row's influence, for each unit of its mass. The tally must have kept its rows."""
        assert tally.rows is not None
        return looked_up(tally.rows.entry, tally.rows.sample.positive, self.positive, self.negative)


def _squared_masses(tally: Tally) -> tuple[Numbers, Numbers]:
    positive, negative = tally.positive.squared, tally.negative.squared
    assert positive is not None
    assert negative is not None
    return positive, negative


class Scan(Protocol):
    """Adds up squared influences as it goes, and makes arrays of them only on request."""

    def squares(self, factors: tuple[Numbers, Numbers] | None, /) -> tuple[float, float]:
        """Each class's sum, each term times the entry's factor, or else its mass squared."""

    def influences(self) -> tuple[Floats, Floats]: ...

    def lone_influences(self) -> Floats: ...


class ScannedInfluence(Influence):
    """For independent rows, which are the commonest, the arrays are never needed."""

    def __init__(self, scan: Scan, pooled: bool = False) -> None:
        self._scan, self.pooled, self.by_cluster = scan, pooled, None

    def __getattr__(self, name: str) -> Floats:
        if name not in ("positive", "negative"):
            raise AttributeError(name)
        self.positive, self.negative = self._scan.influences()
        return self.positive if name == "positive" else self.negative

    def squares(self, tally: Tally) -> tuple[float, float]:
        if "positive" in vars(self):  # and so may have been rescaled
            return super().squares(tally)
        return self._scan.squares(None if tally.positive.is_lone else _squared_masses(tally))

    def by_row(self, tally: Tally) -> Floats:
        if "positive" in vars(self) or not tally.positive.is_lone:
            return super().by_row(tally)
        assert tally.rows is not None
        return gathered(self._scan.lone_influences(), tally.rows.entry)  # half the memory


@dataclass(slots=True)
class Spread:
    variance: float
    df: float
    """Degrees of freedom (Satterthwaite 1946)."""
    sizes: tuple[float, float]
    """The effective numbers of independent units, rows or clusters: positive, then negative."""
    design_effect: float = 1.0
    """How many times clustering multiplies the variance; at least 1."""
    by_class: tuple[float, float] = 0.0, 0.0
    """The parts of the variance that the positives, and the negatives, bring."""

    @property
    def standard_error(self) -> float:
        return math.sqrt(self.variance)


def centred(tally: Tally, positive: Floats, negative: Floats) -> Influence:
    """Influences with class sizes held fixed, from the raw derivatives, which it overwrites."""
    for side, values in ((tally.positive, positive), (tally.negative, negative)):
        values -= ratio(dot(side.mass, values), side.total)
    return Influence(positive, negative)


def spread(tally: Tally, influence: Influence) -> Spread:
    if not tally.has_variance:
        return Spread(math.nan, math.nan, (math.nan, math.nan))
    independent = spread_of_squares(tally, influence.squares(tally), influence.pooled)
    rows = tally.rows
    if rows is None or (rows.cluster is None and rows.sample.study is None):
        return independent
    by_row = influence.by_row(tally)
    found = independent if rows.cluster is None else _of_clusters(rows, by_row, influence.pooled)
    if independent.variance > 0 and found.variance > independent.variance:
        found.design_effect = found.variance / independent.variance
    return _of_study(found, tally, by_row)


def spread_of_rows(tally: Tally, by_row: Floats, *, pooled: bool) -> Spread:
    """The spread of a statistic whose influences are given for each of the tally's rows."""
    rows = tally.rows
    assert rows is not None
    if rows.cluster is not None:
        return _of_study(_of_clusters(rows, by_row, pooled), tally, by_row)
    sample = rows.sample
    squared = sample.frequencies if sample.weights is None else sample.squared_mass()
    sums = class_squares(by_row, sample.positive, squared)
    return _of_study(spread_of_squares(tally, sums, pooled), tally, by_row)


def shared_covariance(tally: Tally, influence: Influence, other: Tally, taken: Influence) -> float:
    """Of two statistics of different rows, through the clusters that have rows in both."""
    if not (tally.is_clustered and other.is_clustered):
        return 0.0
    (codes, totals), (other_codes, other_totals) = (
        cluster_totals(tally, influence),
        cluster_totals(other, taken),
    )
    places = np.minimum(np.searchsorted(other_codes, codes), len(other_codes) - 1)
    shared = np.flatnonzero(other_codes[places] == codes)
    if not len(shared):
        return 0.0
    correction = math.sqrt(unbiased(len(codes)) * unbiased(len(other_codes)))
    return correction * dot(totals[shared], other_totals[places[shared]])


def cluster_totals(tally: Tally, influence: Influence) -> tuple[Numbers, Floats]:
    """The clusters' own codes, increasing, and each one's influence."""
    if influence.by_cluster is None:
        assert tally.rows is not None
        sample, by_row = tally.rows.sample, influence.by_row(tally)
        if study := sample.study:
            sample, by_row = study.rows, study.weights.influences(by_row, study.rows.mass())
        assert sample.clusters is not None
        codes, cluster = np.unique(sample.clusters, return_inverse=True)
        influence.by_cluster = codes, np.bincount(cluster, by_row * sample.mass()).astype(float)
    return influence.by_cluster


def _of_study(fixed: Spread, tally: Tally, by_row: Floats) -> Spread:
    """The spread with the weights held fixed, corrected for their having been estimated."""
    study = None if tally.rows is None else tally.rows.sample.study
    if study is not None and study.weights.follows_scores and tally.has_both_classes:
        # A positive that looks like a negative is as heavy as one, and may not have been met yet.
        heft = (tally.positive.total / tally.positive.size) / (
            tally.negative.total / tally.negative.size
        )
        fixed.sizes = fixed.sizes[0] * min(heft, 1), fixed.sizes[1] / max(heft, 1)
        fixed.design_effect *= max(heft, 1 / heft)
    if study is not None and fixed.variance > 0:
        units = study.by_unit(by_row)
        variance = dot(units, units) * unbiased(study.units)
        if study.weights.follows_scores and variance > 0:
            # A few heavy rows can be most of it: Satterthwaite's rule, with each unit a term.
            repeats = study.rows.frequencies if study.cluster is None else None
            shares = np.square(units) / variance
            fixed.df = min(fixed.df, 2 / dot(shares, shares / (1 if repeats is None else repeats)))
        shrinkage = variance / fixed.variance
        fixed.variance = variance
        fixed.by_class = shrinkage * fixed.by_class[0], shrinkage * fixed.by_class[1]
    return fixed


def kish(masses: Numbers) -> float:
    """The effective number of units with these masses."""
    total = float(masses.sum())
    return 1 / float(np.square(masses / total).sum()) if total else 0.0


def unbiased(units: float) -> float:
    """Bessel's correction; a class with no unit adds nothing, and one unit shows no variance."""
    if units > 1 + 1e-9:
        return units / (units - 1)
    return math.nan if units else 0.0


def _denoised(variance: float, size: float) -> float:
    """Weights leave rounding noise where the variance is 0, and noise must not pick a method."""
    return 0.0 if variance * size < 1e-24 else variance


def spread_of_classes(positive: float, negative: float, sizes: tuple[float, float]) -> Spread:
    """From the variance that each class brings, and its number of independent units."""
    positive, negative = _denoised(positive, sizes[0]), _denoised(negative, sizes[1])
    variance = positive + negative
    df_positive, df_negative = max(sizes[0] - 1, 1), max(sizes[1] - 1, 1)
    if not variance > 0:
        return Spread(variance, min(df_positive, df_negative), sizes, by_class=(positive, negative))
    share = positive / variance
    df = 1 / (share**2 / df_positive + (1 - share) ** 2 / df_negative)
    return Spread(variance, df, sizes, by_class=(positive, negative))


def spread_of_squares(tally: Tally, sums: tuple[float, float], pooled: bool) -> Spread:
    """Of independent rows, from each class's sum of squared influences."""
    positives = tally.positive.rows or tally.positive.size
    negatives = tally.negative.rows or tally.negative.size
    if pooled:
        positives = negatives = positives + negatives
    sizes = tally.positive.size, tally.negative.size
    return spread_of_classes(sums[0] * unbiased(positives), sums[1] * unbiased(negatives), sizes)


def _of_clusters(rows: RowIndex, influence: Floats, pooled: bool) -> Spread:
    assert rows.cluster is not None
    sample = rows.sample
    mass = sample.frequencies if sample.weights is None else sample.mass()
    *masses, positive, negative = cluster_sums(rows.cluster, sample.positive, influence, mass)
    overall = unbiased(int(np.count_nonzero(masses[0] + masses[1])))
    factors = [overall if pooled else unbiased(int(np.count_nonzero(side))) for side in masses]
    result = spread_of_classes(
        dot(positive, positive) * factors[0],
        dot(negative, negative) * factors[1],
        (kish(masses[0]), kish(masses[1])),
    )
    # Classes that share clusters share their degrees of freedom too.
    result.df = min(result.df, max(kish(masses[0] + masses[1]), *result.sizes, 2) - 1)
    shared = result.variance + 2 * overall * dot(positive, negative)
    result.variance = 0.0 if shared <= 1e-12 * result.variance else shared
    return result
