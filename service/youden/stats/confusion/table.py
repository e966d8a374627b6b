"""A confusion matrix with its sampling design."""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from youden.stats.arrays import Floats, Numbers, ratio
from youden.stats.confusion.proportions import Proportion
from youden.stats.core.tally import Tally
from youden.stats.inference.intervals import effective_size
from youden.stats.inference.variance import kish, unbiased

TP, FP, FN, TN = range(4)
Cells: TypeAlias = tuple[int, ...]


@dataclass(slots=True)
class ConfusionTable:
    """Cells in the order TP, FP, FN, TN."""

    mass: list[float]
    squared: list[float] | None
    by_cluster: Floats | None = None
    is_plain: bool = True
    """Whether cells count independent, unweighted rows."""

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
        if (rows := tally.rows) and rows.cluster is not None and len(rows.cluster):
            is_outside = (rows.entry >= point) | (rows.entry < start)
            cell = 4 * rows.cluster + 2 * is_outside + ~rows.sample.positive
            totals = np.bincount(cell, rows.sample.mass(), 4 * (int(rows.cluster.max()) + 1))
            table.by_cluster = totals.reshape(-1, 4).T.astype(float, order="C")
        return table

    def proportion(self, hits: Cells, misses: Cells) -> Proportion:
        hit, miss = _sum(self.mass, hits), _sum(self.mass, misses)
        total = hit + miss
        if not total:
            return Proportion(math.nan, math.nan, variance=math.nan)
        value = hit / total
        if self.squared is None:
            return Proportion(value)
        if self.is_plain:
            return Proportion(value, total, variance=value * (1 - value) / total)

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
            clusters, independent = int(np.count_nonzero(totals)), variance
            variance = float(influence @ influence) * unbiased(clusters)
            cautious = kish(totals)
            events /= max(1.0, ratio(variance, independent))
            df = max(cautious - 1, 1)
        size = effective_size(value, variance, cautious, events / 4)
        return Proportion(value, size, df, variance, influence)


def _sum(cells: list[float], chosen: Cells) -> float:
    return sum([cells[cell] for cell in chosen])
