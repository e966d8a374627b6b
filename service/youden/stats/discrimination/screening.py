"""Many scores' AUCs against one reference, on unweighted, independent rows."""

from collections.abc import Sequence

from youden.stats.arrays import Floats, Numbers
from youden.stats.core.tally import Tally
from youden.stats.discrimination.auc import area_interval, auc_of
from youden.stats.inference.measured import Measured
from youden.stats.inference.variance import Influence, Spread, spread_of_squares
from youden.stats.kernels.parallel import on_each
from youden.stats.kernels.runs import NO_FLOATS
from youden.stats.kernels.screening import MOST_ROWS, PlacementSums, Placer


class _NoArrays(Influence):
    def by_row(self, tally: Tally) -> Floats:
        raise AssertionError("independent rows need no more than the sums of squares")


_NO_ARRAYS = _NoArrays(NO_FLOATS, NO_FLOATS)


class Screen:
    """`reference` is the AUC of one score of the rows, and the others borrow its tally's counts."""

    def __init__(self, reference: Measured) -> None:
        assert reference.tally.rows is not None
        self.reference, self.sample = reference, reference.tally.rows.sample
        self.sizes = int(reference.tally.positive.total), int(reference.tally.negative.total)
        self.placer = Placer(self.sample.positive, self.sample.scores, reference.tally.sign)

    @staticmethod
    def suits(reference: Measured) -> bool:
        rows = reference.tally.rows
        if rows is None or not (reference.is_pairwise and reference.tally.is_plain):
            return False
        return rows.sample.frequencies is None and len(rows.sample) <= MOST_ROWS

    def measure(self, signed: Sequence[tuple[Numbers, int]]) -> list[tuple[Measured, Spread]]:
        """For each score and its direction: its AUC, and the spread of its difference."""
        rows = len(signed) * len(self.sample)
        return list(map(self._paired, on_each(lambda one: self.placer.sums(*one), signed, rows)))

    def _paired(self, sums: tuple[PlacementSums, PlacementSums]) -> tuple[Measured, Spread]:
        like, twice_the_pairs = self.reference, 2 * self.sizes[0] * self.sizes[1]
        own, changes = [], []
        for found, base, size in zip(sums, self.placer.reference_sums, self.sizes, strict=True):
            # In whole numbers, so that taking off the mean loses no digits.
            scale = size * twice_the_pairs**2
            own.append((size * found.squares - found.total**2) / scale)
            changes.append((size * found.squared_changes - (found.total - base.total) ** 2) / scale)
        value, squares = sums[1].total / twice_the_pairs, (own[0], own[1])
        variation = spread_of_squares(like.tally, squares, pooled=False)
        interval = area_interval(like.tally, value, variation)
        measured = Measured(
            like.tally,
            value,
            _NO_ARRAYS,
            variation,
            interval,
            auc_of,
            like.one_row,
            is_pairwise=True,
        )
        return measured, spread_of_squares(like.tally, (changes[0], changes[1]), pooled=False)
