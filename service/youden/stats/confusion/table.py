"""A confusion matrix with its sampling design."""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from youden.stats.arrays import Floats, Numbers, dot, ratio
from youden.stats.confusion.proportions import Proportion
from youden.stats.core.tally import Tally
from youden.stats.inference.intervals import effective_size
from youden.stats.inference.variance import kish, unbiased

TP, FP, FN, TN = range(4)
Cells: TypeAlias = tuple[int, ...]
LONE_TRUST = 0.25
"""With more, a lone proportion loses coverage on heavy rows or clusters."""


@dataclass(frozen=True, slots=True)
class _StudySize:
    """With estimated weights, `by_cluster` holds influences, which do not tell these."""

    units: int
    cluster_masses: Floats | None
    """Each cluster's mass in each cell, if there are clusters."""
    heft: list[float] | None
    """Where weights go with the score: a typical one among the rows of each cell's prediction."""


@dataclass(slots=True)
class ConfusionTable:
    """Cells in the order TP, FP, FN, TN."""

    mass: list[float]
    squared: list[float] | None
    by_cluster: Floats | None = None
    """What each cluster adds to each cell; with estimated weights, each independent unit."""
    is_plain: bool = True
    """Whether cells count independent, unweighted rows."""
    study: "_StudySize | None" = None

    @classmethod
    def at(cls, tally: Tally, point: int, start: int = 0) -> "ConfusionTable":
        """The matrix when the entries from `start` up to `point` are predicted positive."""

        def cells(*sides: Numbers) -> list[float]:
            inside = [float(np.add.reduce(side[start:point])) for side in sides]
            after = [float(np.add.reduce(side[point:])) for side in sides]
            before = [float(np.add.reduce(side[:start])) if start else 0.0 for side in sides]
            return [*inside, before[0] + after[0], before[1] + after[1]]

        positive, negative = tally.positive, tally.negative
        mass = cells(positive.mass, negative.mass)
        if tally.is_plain:
            return cls(mass, mass)
        table = cls(mass, None, is_plain=False)
        if positive.squared is not None and negative.squared is not None:
            table.squared = cells(positive.squared, negative.squared)
        rows = tally.rows
        if rows is None or not len(rows.entry) or not (tally.is_clustered or rows.sample.study):
            return table
        cell = 2 * ((rows.entry >= point) | (rows.entry < start)) + ~rows.sample.positive
        if rows.cluster is not None:
            slots = 4 * (int(rows.cluster.max()) + 1)
            totals = np.bincount(4 * rows.cluster + cell, rows.sample.mass(), slots)
            table.by_cluster = totals.reshape(-1, 4).T.astype(float, order="C")
        if study := rows.sample.study:
            heft = None
            if study.weights.follows_scores and (squared := table.squared):
                columns = (TP, FP), (FN, TN)
                heft = [ratio(_sum(squared, c), _sum(mass, c)) for c in columns for _ in c]
            table.study = _StudySize(study.units, table.by_cluster, heft)
            table.by_cluster = np.array([study.by_unit(1.0 * (cell == c)) for c in range(4)])
        return table

    def transposed(self) -> "ConfusionTable":
        """With truth and prediction in each other's place."""
        swap, study = [TP, FN, FP, TN], self.study
        if study is not None:
            masses = None if study.cluster_masses is None else study.cluster_masses[swap]
            study = _StudySize(study.units, masses, study.heft and [study.heft[c] for c in swap])
        return ConfusionTable(
            [self.mass[cell] for cell in swap],
            None if self.squared is None else [self.squared[cell] for cell in swap],
            None if self.by_cluster is None else self.by_cluster[swap],
            self.is_plain,
            study,
        )

    def proportion(self, hits: Cells, misses: Cells, trust: float = LONE_TRUST) -> Proportion:
        """Each event counts for `trust` in replacing a cautious size by the observed one."""
        hit, miss = _sum(self.mass, hits), _sum(self.mass, misses)
        total = hit + miss
        if not total:
            return Proportion(math.nan, math.nan, variance=math.nan)
        value = hit / total
        if self.squared is None:
            return Proportion(value)
        if self.is_plain:
            return Proportion(value, total, math.inf, value * (1 - value) / total)

        hit_squared, miss_squared = _sum(self.squared, hits), _sum(self.squared, misses)
        variance = (hit_squared * (1 - value) ** 2 + miss_squared * value**2) / total / total
        cautious = total * ratio(total, hit_squared + miss_squared)
        events = 0.0
        if hit_squared and miss_squared:
            events = 1 / (hit_squared / hit / hit + miss_squared / miss / miss)
        df, influence = math.inf, None
        if self.by_cluster is not None:
            # The variance of a ratio of cluster totals (Rao and Scott 1992, Biometrics 48:577).
            totals = self.by_cluster[list(hits + misses)].sum(0)
            influence = (self.by_cluster[list(hits)].sum(0) - value * totals) / total
            units, masses, independent = int(np.count_nonzero(totals)), totals, variance
            if self.study is not None:
                units, by_cell = self.study.units, self.study.cluster_masses
                masses = totals[:0] if by_cell is None else by_cell[list(hits + misses)].sum(0)
            variance = dot(influence, influence) * unbiased(units)
            events /= max(1.0, ratio(variance, independent))
            if len(masses):
                cautious = kish(masses)
                df = max(cautious - 1, 1)
        if self.study is not None and (heft := self.study.heft):
            # An error that has not been met yet would be as heavy as the rows of its prediction.
            of_hits, of_misses = (max(heft[cell] for cell in cells) for cells in (hits, misses))
            cautious = min(cautious, total / ((1 - value) * of_hits + value * of_misses))
        size = effective_size(value, variance, cautious, events * trust)
        return Proportion(value, size, df, variance, influence)


def _sum(cells: list[float], chosen: Cells) -> float:
    return sum(map(cells.__getitem__, chosen))
