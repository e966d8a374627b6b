"""Many scores' AUCs against one reference, on unweighted, independent rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from youden.stats.arrays import Floats, Numbers
from youden.stats.discrimination.auc import area_interval
from youden.stats.inference.measured import Measured
from youden.stats.inference.variance import ScannedInfluence, Spread, spread
from youden.stats.kernels.parallel import on_each
from youden.stats.kernels.screening import MOST_ROWS, PlacementSums, placement_sums


@dataclass(frozen=True, slots=True)
class _Squares:
    """Influences of which only each class's sum of squares is known."""

    sums: tuple[float, float]

    def squares(self, positive: Numbers, negative: Numbers, /) -> tuple[float, float]:
        return self.sums

    def influences(self) -> tuple[Floats, Floats]:
        raise AssertionError("independent rows need no more than the sums")


class Screen:
    """`reference` is the AUC of one score of the rows, and the others borrow its tally's counts."""

    def __init__(self, reference: Measured) -> None:
        assert reference.tally.rows is not None
        self.reference, self.sample = reference, reference.tally.rows.sample
        self.sizes = int(reference.tally.positive.total), int(reference.tally.negative.total)
        none = np.zeros(len(self.sample), np.intp)
        self.placements, *self.sums = placement_sums(
            self.sample.scores, reference.tally.sign, self.sample.positive, none
        )

    @staticmethod
    def suits(reference: Measured) -> bool:
        rows = reference.tally.rows
        if rows is None or not (reference.is_pairwise and reference.tally.is_plain):
            return False
        return rows.sample.frequencies is None and len(rows.sample) <= MOST_ROWS

    def measure(self, signed: Sequence[tuple[Numbers, int]]) -> list[tuple[Measured, Spread]]:
        """For each score and its direction: its AUC, and the spread of its difference."""

        def scan(one: tuple[Numbers, int]) -> tuple[PlacementSums, PlacementSums]:
            return placement_sums(*one, self.sample.positive, self.placements)[1:]

        return [
            self._paired(sums) for sums in on_each(scan, signed, len(signed) * len(self.sample))
        ]

    def _paired(self, sums: tuple[PlacementSums, PlacementSums]) -> tuple[Measured, Spread]:
        tally, twice_the_pairs = self.reference.tally, 2 * self.sizes[0] * self.sizes[1]
        own, changes = [], []
        for found, base, size in zip(sums, self.sums, self.sizes, strict=True):
            # In whole numbers, so that taking off the mean loses no digits.
            scale = size * twice_the_pairs**2
            own.append((size * found.squares - found.total**2) / scale)
            changes.append((size * found.squared_changes - (found.total - base.total) ** 2) / scale)
        value, influence = (
            sums[1].total / twice_the_pairs,
            ScannedInfluence(_Squares((own[0], own[1]))),
        )
        variation = spread(tally, influence)
        interval = area_interval(tally, value, variation)
        measured = replace(
            self.reference, value=value, influence=influence, spread=variation, default=interval
        )
        return measured, spread(tally, ScannedInfluence(_Squares((changes[0], changes[1]))))
