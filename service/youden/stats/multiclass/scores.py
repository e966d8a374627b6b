"""What a score for each class says of a row: its predicted class, its rank and its loss."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from youden.stats.arrays import BLOCK, Flags, Floats, Numbers
from youden.stats.calibration.losses import LARGE_LOSS, Dispersed
from youden.stats.inference.intervals import Estimate, doubt
from youden.stats.kernels.classes import read_rows
from youden.stats.kernels.parallel import on_chunks
from youden.stats.multiclass.sample import MulticlassSample

SUM_SLACK = 0.005
"""How far from 1 a row's probabilities may add up, for each class: they are often rounded."""


@dataclass(frozen=True, slots=True)
class RowScores:
    predicted: Numbers
    """The class of the highest score; at a tie, the first."""
    own: Floats
    """The score of the row's true class."""
    outranked: Numbers
    """How many classes come before the true one; at a tie, later ones do."""
    are_probabilities: bool

    @classmethod
    def of(cls, sample: MulticlassSample, scores: Sequence[Numbers]) -> "RowScores":
        codes, rows = sample.codes, len(sample.codes)
        predicted, outranked = np.empty((2, rows), np.int16)
        own = np.empty(rows)
        step = max(BLOCK // len(scores), 64)

        def read(part: slice) -> float:
            excess = 0.0
            for start in range(part.start, part.stop, step):
                at = slice(start, min(start + step, part.stop))
                block = np.array([column[at] for column in scores], float)
                found = read_rows(block, codes[at], predicted[at], own[at], outranked[at])
                excess = max(excess, found)
            return excess

        slack = SUM_SLACK * min(len(scores), 10)
        return cls(predicted, own, outranked, max(on_chunks(read, rows)) <= slack)

    def is_in_top(self, k: int) -> Flags:
        return self.outranked < k


def log_loss(sample: MulticlassSample, own: Floats, z: float) -> Estimate:
    """The mean of -log(the true class's probability), with the interval of two classes'."""
    if not own.min() > 0:
        return Estimate(math.inf)
    losses = np.empty(len(own))
    on_chunks(lambda part: np.negative(np.log(np.minimum(own[part], 1)), losses[part]), len(own))
    value = float(sample.added(sample.codes, sample.n_classes, losses).sum()) + 0.0
    variation = sample.spread(losses - value)
    units = variation.sizes[0]
    # A loss is shared among several wrong classes, so it takes twice the mistakes to trust them.
    observed = variation.variance / value if value and variation.variance >= 0 else 0.0
    dispersion = observed + doubt(units * value / LARGE_LOSS / 2) * max(
        LARGE_LOSS / units - observed, 0
    )
    return Dispersed(value, dispersion, variation.df).estimate(z, variation.standard_error)
