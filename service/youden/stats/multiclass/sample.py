"""Rows of many classes, and the interval of any statistic of them."""

import math
from dataclasses import dataclass, replace

import numpy as np

from youden.caching import cached_property
from youden.stats.arrays import Flags, Floats, Numbers
from youden.stats.confusion.table import FN, TP, ConfusionTable
from youden.stats.core.counting import tally_rows
from youden.stats.core.sample import Sample
from youden.stats.core.tally import Tally
from youden.stats.inference.intervals import Estimate, Wilson, effective_size
from youden.stats.inference.variance import Spread, spread_of_rows


@dataclass
class MulticlassSample:
    """At least one row."""

    codes: Numbers
    n_classes: int
    weights: Floats | None = None
    frequencies: Numbers | None = None
    clusters: Numbers | None = None

    def __post_init__(self) -> None:
        self.codes = np.ascontiguousarray(self.codes, np.int16)  # one version of each kernel

    def against_the_rest(self, code: int, scores: Numbers) -> Sample:
        return Sample(self.codes == code, scores, self.weights, self.frequencies, self.clusters)

    @cached_property
    def _as_one_class(self) -> Sample:
        everyone = np.ones(len(self.codes), bool)
        return Sample(everyone, everyone, self.weights, self.frequencies, self.clusters)

    @cached_property
    def whole(self) -> Tally:
        """All rows as one class, for their design."""
        return tally_rows(self._as_one_class, 1, keep_rows=True)

    @cached_property
    def mass(self) -> Floats | None:
        """Each row's; None when all are 1."""
        is_plain = self.weights is None and self.frequencies is None
        return None if is_plain else np.ascontiguousarray(self._as_one_class.mass(), float)

    def added(self, codes: Numbers, length: int, values: Floats | None = None) -> Floats:
        """For each code, the share of the whole mass that has it, each row times its value."""
        terms = values if self.mass is None else self.mass * (1 if values is None else values)
        return np.bincount(codes, terms, length) / self.whole.positive.total

    @cached_property
    def class_shares(self) -> Floats:
        return self.added(self.codes, self.n_classes)

    @cached_property
    def class_rows(self) -> Numbers:
        return np.bincount(self.codes, self.frequencies, self.n_classes).astype(np.int64)

    @cached_property
    def class_sizes(self) -> Floats:
        """The effective number of independent units, rows or clusters, in each (Kish 1965)."""
        if self.clusters is None and self.weights is None:
            return self.class_rows.astype(float)
        within: Numbers = self._as_one_class.mass() / self.whole.positive.total
        within /= self.class_shares[self.codes]
        codes, repeats = self.codes, 1 if self.frequencies is None else self.frequencies
        if self.clusters is not None:
            both = self.clusters.astype(np.intp) * self.n_classes + codes
            units, unit = np.unique(both, return_inverse=True)
            codes, within, repeats = units % self.n_classes, np.bincount(unit, within), 1
        squares = np.bincount(codes, within * within / repeats, self.n_classes)
        return np.divide(1, squares, out=np.zeros(self.n_classes), where=squares > 0)

    def share_of(self, chosen: Flags, z: float) -> Estimate:
        """A proportion of all rows, such as the accuracy."""
        tally = tally_rows(replace(self._as_one_class, scores=chosen), 1)
        return ConfusionTable.at(tally, 1).proportion((TP,), (FN,)).estimate("auto", z)

    def spread(self, by_row: Floats) -> Spread:
        """From each row's influence, for the whole mass. They sum to zero."""
        return spread_of_rows(self.whole, by_row / self.whole.positive.total, pooled=True)

    def estimate(
        self, value: float, by_row: Floats, cautious: float, events: float, z: float
    ) -> Estimate:
        """Of a statistic from 0 to 1 that is worth `cautious` trials until `events` accumulate."""
        if math.isnan(value):
            return Estimate(value)
        value, variation = min(max(value, 0.0), 1.0), self.spread(by_row)
        size = effective_size(value, variation.variance, cautious, events)
        units = self.class_sizes[self.class_sizes > 0]
        # Satterthwaite's rule, as if each class brought a variance of 1 / its size.
        df = np.sum(1 / units) ** 2 / np.sum(1 / units**2 / np.maximum(units - 1, 1))
        interval = Wilson(value, size, min(variation.df, float(df)))
        return interval.estimate(z, variation.standard_error)
