"""DeLong's placement values, added up in two scans with no array of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from youden.stats.arrays import Floats, Numbers
from youden.stats.kernels.compiler import Kernel
from youden.stats.kernels.parallel import CHUNK, chunks, on_each
from youden.stats.kernels.runs import NO_FLOATS


@dataclass(slots=True)
class Placements:
    """Of the two classes' masses at each entry. Needs both classes."""

    positive: Numbers
    negative: Numbers
    wins: float
    """The mass of the pairs whose positive comes first. A tie counts half."""
    losses: float
    above: list[tuple[float, float]]
    """Each class's mass before each chunk; last, in all."""

    @classmethod
    def of(cls, positive: Numbers, negative: Numbers) -> "Placements":
        if positive.dtype != negative.dtype:
            positive, negative = positive.astype(float), negative.astype(float)
        positive, negative = np.ascontiguousarray(positive), np.ascontiguousarray(negative)
        if len(positive) <= CHUNK:
            positives, negatives, wins, losses = map(float, _pairs(positive, negative))
            return cls(positive, negative, wins, losses, [(0.0, 0.0), (positives, negatives)])
        parts = chunks(len(positive))
        wins = losses = 0.0
        above = [(0.0, 0.0)]
        for sums in on_each(lambda p: _pairs(positive[p], negative[p]), parts, len(positive)):
            (positives, negatives, won, lost), before = map(float, sums), above[-1]
            wins, losses = wins + won + before[0] * negatives, losses + lost + before[1] * positives
            above.append((before[0] + positives, before[1] + negatives))
        return cls(positive, negative, wins, losses, above)

    def squares(self, of_positive: Numbers, of_negative: Numbers) -> tuple[float, float]:
        """Each class's sum of squared influences, each times the entry's value in these."""
        kind = self.positive.dtype
        return self._scan(
            np.ascontiguousarray(of_positive, kind), np.ascontiguousarray(of_negative, kind)
        )

    def influences(self) -> tuple[Floats, Floats]:
        """The AUC's derivative by each class's mass at each entry."""
        by_positive, by_negative = np.empty((2, len(self.positive)))
        self._scan(self.positive, self.negative, by_positive, by_negative)
        return by_positive, by_negative

    def _scan(
        self,
        of_positive: Numbers,
        of_negative: Numbers,
        out_positive: Floats = NO_FLOATS,
        out_negative: Floats = NO_FLOATS,
    ) -> tuple[float, float]:
        arrays = self.positive, self.negative, of_positive, of_negative, out_positive, out_negative
        if len(self.positive) <= CHUNK:
            return self._scan_chunk(0, arrays)
        tasks = list(enumerate(chunks(len(self.positive))))
        sums = on_each(
            lambda task: self._scan_chunk(task[0], [values[task[1]] for values in arrays]),
            tasks,
            len(self.positive),
        )
        return sum([pair[0] for pair in sums]), sum([pair[1] for pair in sums])

    def _scan_chunk(self, index: int, arrays: Sequence[Numbers]) -> tuple[float, float]:
        (positives, negatives), before = self.above[-1], self.above[index]
        positive, negative, of_positive, of_negative, out_positive, out_negative = arrays
        sums = _squares(
            positive,
            negative,
            of_positive,
            of_negative,
            out_positive,
            out_negative,
            before[0] - self.wins / negatives,
            before[1] - self.losses / positives,
            1 / positives / negatives,
        )
        return float(sums[0]), float(sums[1])


@Kernel
def _pairs(positive: Numbers, negative: Numbers) -> tuple[float, float, float, float]:
    """Whole and half counts, and so exact."""
    positives = negatives = wins = losses = 0.0
    for entry in range(len(positive)):
        own, other = float(positive[entry]), float(negative[entry])
        wins += other * (positives + own / 2)
        losses += own * (negatives + other / 2)
        positives, negatives = positives + own, negatives + other
    return positives, negatives, wins, losses


@Kernel
def _squares(
    positive: Numbers,
    negative: Numbers,
    of_positive: Numbers,
    of_negative: Numbers,
    out_positive: Floats,
    out_negative: Floats,
    positives_above: float,
    negatives_above: float,
    scale: float,
) -> tuple[float, float]:
    """The masses above come less their means, so that the influences sum to zero."""
    positive_sum = negative_sum = 0.0
    for entry in range(len(positive)):
        own, other = float(positive[entry]), float(negative[entry])
        by_positive = -(negatives_above + other / 2) * scale
        by_negative = (positives_above + own / 2) * scale
        positive_sum += float(of_positive[entry]) * by_positive * by_positive
        negative_sum += float(of_negative[entry]) * by_negative * by_negative
        positives_above, negatives_above = positives_above + own, negatives_above + other
        if len(out_positive):
            out_positive[entry], out_negative[entry] = by_positive, by_negative
    return positive_sum, negative_sum
