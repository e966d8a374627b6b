"""Sums over both classes, at the data's own prevalence or at a given one."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from youden.stats.arrays import Floats, dot, ratio
from youden.stats.core.tally import Tally
from youden.stats.inference.measured import Statistic
from youden.stats.inference.variance import Influence, Spread, centred

Terms: TypeAlias = tuple[Floats, Floats]
"""What a positive, and a negative, adds to a sum at each entry."""


class Mixture:
    """Needs a row. A given prevalence reweights the classes, and needs both."""

    def __init__(self, tally: Tally, prevalence: float | None) -> None:
        self.tally, self.prevalence = tally, prevalence
        self.totals = totals = tally.positive.total, tally.negative.total
        self.scales = 1 / sum(totals), 1 / sum(totals)
        """What turns each class's masses into shares of the population."""
        if prevalence is not None:
            self.scales = prevalence / totals[0], (1 - prevalence) / totals[1]
        self.class_shares = self.scales[0] * totals[0], self.scales[1] * totals[1]

    def mean(self, terms: Terms) -> float:
        positive = self.scales[0] * dot(self.tally.positive.mass, terms[0])
        return positive + self.scales[1] * dot(self.tally.negative.mass, terms[1])

    def influence(self, positive: Floats, negative: Floats) -> Influence:
        """From derivatives by shares of the population, which it overwrites."""
        positive *= self.scales[0]
        negative *= self.scales[1]
        if self.prevalence is None:
            return Influence(positive, negative, pooled=True)
        return centred(self.tally, positive, negative)

    def quotient(self, top: Terms, bottom: Terms) -> tuple[float, Influence]:
        """One sum over another, and its influences; NaN when the second is 0."""
        per_unit = 1 / divisor if (divisor := self.mean(bottom)) else np.nan
        value = self.mean(top) * per_unit
        slopes = (
            (above - value * below) * per_unit for above, below in zip(top, bottom, strict=True)
        )
        return value, self.influence(*slopes)

    def units(self, sizes: tuple[float, float]) -> float:
        """The effective number of independent units, from each class's, once they are weighted."""
        terms = zip(self.class_shares, sizes, strict=True)
        return ratio(1.0, sum(share * share / size for share, size in terms if share))

    def events(self, rate: float, variation: Spread) -> float:
        """How many independent events so common the rows are worth."""
        rows = self.units((self.tally.positive.size, self.tally.negative.size))
        return rows * rate / variation.design_effect

    def statistic(self, sums: Callable[[], tuple[Terms, Terms]]) -> Statistic:
        """A quotient's bootstrap statistic. `sums` gives its two sums' terms for each cell."""
        prevalence = self.prevalence

        def quotient(positive: Floats, negative: Floats) -> Floats:
            if prevalence is not None:
                positive = positive * (prevalence / positive.sum(-1, keepdims=True))
                negative = negative * ((1 - prevalence) / negative.sum(-1, keepdims=True))
            top, bottom = (positive @ terms[0] + negative @ terms[1] for terms in sums())
            return np.asarray(top / np.where(bottom > 0, bottom, np.nan))

        return quotient
