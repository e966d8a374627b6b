"""Means of the classes' AUCs.

A row is a positive for its own class and a negative for each other, so its influences on all their
AUCs add up.
"""

from dataclasses import dataclass
from operator import call

import numpy as np

from youden.stats.arrays import Floats, Indices, dot
from youden.stats.discrimination.auc import CAUTION
from youden.stats.inference.intervals import Estimate
from youden.stats.inference.measured import Measured
from youden.stats.kernels.classes import add_influences, add_scaled
from youden.stats.kernels.parallel import on_chunks, on_each
from youden.stats.kernels.runs import NO_FLOATS
from youden.stats.multiclass.sample import MulticlassSample


@dataclass(frozen=True, slots=True)
class ClassArea:
    """What one class's score brings to the means. Influences are for the whole mass."""

    code: int
    against_rest: float
    against_each: float
    """The mean of its AUCs against each other class (Hand and Till 2001, Mach Learn 45:171)."""
    entry: Indices
    by_entry: Floats
    factors: Floats
    """These are as `add_influences` takes them. Those against each class are not yet centred."""

    @classmethod
    def of(cls, sample: MulticlassSample, code: int, area: Measured) -> "ClassArea":
        """From its AUC against the rest, on a tally that kept its rows."""
        tally, rows, shares = area.tally, area.tally.rows, sample.class_shares
        assert rows is not None
        whole = sample.whole.positive.total
        # That mean is the AUC against the rest, once each other class is given the same mass.
        scales = 1 / np.where(shares > 0, shares, np.inf) / (np.count_nonzero(shares) - 1)
        scales[code] = 0
        others = np.zeros(len(tally))
        mass = NO_FLOATS if sample.mass is None else sample.mass
        add_scaled(rows.entry, sample.codes, scales / whole, mass, others)
        outscored = others[::-1].cumsum()[::-1] - others / 2
        against_each = dot(tally.positive.mass, outscored) / tally.positive.total
        by_entry = np.array([area.influence.negative, area.influence.positive, outscored])
        by_entry[:2] *= whole
        # A negative's influence is its placement among the positives, as against the rest.
        factors = scales * (tally.negative.total / whole)
        factors[code] = 1 / shares[code]
        return cls(code, area.value, against_each, rows.entry, by_entry, factors)


class MeanAreas:
    """Takes each class that has rows, of which there are at least two."""

    def __init__(self, sample: MulticlassSample) -> None:
        self.sample, self.areas = sample, np.zeros(sample.n_classes)
        self.against_each = 0.0
        self.macro, self.weighted, self.pairwise = np.zeros((3, len(sample.codes)))

    def add(self, area: ClassArea) -> None:
        self.areas[area.code] = area.against_rest
        self.against_each += area.against_each
        codes, share = self.sample.codes, float(self.sample.class_shares[area.code])

        def add_to(part: slice) -> None:
            sums = self.macro[part], self.weighted[part], self.pairwise[part]
            influences = area.by_entry, area.factors, share
            add_influences(area.entry[part], codes[part], area.code, *influences, *sums)

        on_chunks(add_to, len(codes))

    def estimates(self, z: float) -> list[Estimate]:
        """The plain mean, that weighted by the classes' sizes, and Hand and Till's."""
        sample, shares = self.sample, self.sample.class_shares
        is_present = shares > 0
        present = int(np.count_nonzero(is_present))
        equal = is_present / present
        weighted = float(shares @ self.areas)

        def macro() -> Estimate:
            return self._estimate(float(equal @ self.areas), self.macro / present, equal, z)

        def by_size() -> Estimate:
            by_row = (self.areas - weighted).take(sample.codes)  # the weights are estimated too
            by_row += self.weighted
            return self._estimate(weighted, by_row, shares, z)

        def hand_till() -> Estimate:
            centres = sample.added(sample.codes, len(shares), self.pairwise)
            by_row = (centres / np.where(is_present, -shares, 1)).take(sample.codes)
            by_row += self.pairwise
            by_row /= present
            return self._estimate(self.against_each / present, by_row, equal, z)

        return on_each(call, (macro, by_size, hand_till), len(sample.codes))

    def _estimate(self, value: float, by_row: Floats, weights: Floats, z: float) -> Estimate:
        """The cautious size is that of a mean of AUCs with as few negatives as positives.

        k of them vary as k - 1 apart would, as with two classes, where both AUCs are one.
        """
        is_present = self.sample.class_sizes > 0
        sizes, classes = self.sample.class_sizes[is_present], np.count_nonzero(is_present)
        trials = (classes - 1) / classes / float(np.sum(weights[is_present] ** 2 / sizes))
        events = trials * value * (1 - value)
        return self.sample.estimate(value, by_row, CAUTION / 2 * trials, events, z)
