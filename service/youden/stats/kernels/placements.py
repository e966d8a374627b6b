"""DeLong's placement values, added up in scans with no array of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from youden.stats.arrays import Floats, Numbers, of_one_type
from youden.stats.kernels.compiler import Kernel
from youden.stats.kernels.parallel import CHUNK, chunks, on_each, on_parts
from youden.stats.kernels.runs import NO_FLOATS, like_masses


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
    lone_squares: tuple[float, float] | None = None
    """What `squares` gives when each entry is one plain row."""

    @classmethod
    def of(cls, positive: Numbers, negative: Numbers) -> "Placements":
        positive, negative = of_one_type(positive, negative)
        if positive.itemsize == 1:
            return cls._of_lone_rows(positive, negative)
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

    @classmethod
    def _of_lone_rows(cls, positive: Numbers, negative: Numbers) -> "Placements":
        """Whole numbers lose no digits when the mean is taken off last, so one scan is enough."""
        above = [(0.0, 0.0)]
        positives = negatives = wins = squared_wins = squared_losses = 0
        for own, others, won, squared_won, squared_lost in on_parts(_lone_pairs, positive):
            squared_wins += squared_won + positives * (2 * won + positives * others)
            lost = own * others - won
            squared_losses += squared_lost + negatives * (2 * lost + negatives * own)
            wins += won + positives * others
            positives, negatives = positives + own, negatives + others
            above.append((float(positives), float(negatives)))
        pairs = positives * negatives
        losses, scale = pairs - wins, pairs * pairs
        squares = (
            (positives * squared_losses - losses * losses) / (positives * scale),
            (negatives * squared_wins - wins * wins) / (negatives * scale),
        )
        return cls(positive, negative, float(wins), float(losses), above, squares)

    def squares(self, factors: tuple[Numbers, Numbers] | None) -> tuple[float, float]:
        """Each class's sum of squared influences, times these or else the squared masses."""
        if factors is None and self.lone_squares:
            return self.lone_squares
        return self._scan(*like_masses(factors, self.positive))

    def influences(self) -> tuple[Floats, Floats]:
        """The AUC's derivative by each class's mass at each entry."""
        by_positive, by_negative = np.empty((2, len(self.positive)))
        self._scan(*like_masses(None, self.positive), by_positive, by_negative)
        return by_positive, by_negative

    def lone_influences(self) -> Floats:
        """Where each entry is one row: that row's."""
        own = np.empty(len(self.positive))
        self._scan(*like_masses(None, self.positive), own)
        return own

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
def _lone_pairs(positive: Numbers) -> tuple[int, int, int, int, int]:
    """The classes' rows; the wins; and the squared losses of the negatives, and of the positives.

    A row loses to the other class's count so far. So take that count's sum over all the rows, less
    its sum over that class's own, at which it reads 1, 2, 3 and so on. A chunk's fit in 64 bits.
    """
    positives = total = squares = nested = 0
    for entry in range(len(positive)):
        positives += int(positive[entry])
        total, squares = total + positives, squares + positives * positives
        nested += total
    rows, negatives = len(positive), len(positive) - positives
    # The negatives' count is the place less the positives', and `nested` weighs by places left.
    other_squares = _squares_up_to(rows) - 2 * ((rows + 1) * total - nested) + squares
    return (
        positives,
        negatives,
        total - positives * (positives + 1) // 2,
        squares - _squares_up_to(positives),
        other_squares - _squares_up_to(negatives),
    )


def _squares_up_to(last: int) -> int:
    return last * (last + 1) * (2 * last + 1) // 6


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
        own_factor, other_factor = own * own, other * other
        if len(of_positive):
            own_factor, other_factor = float(of_positive[entry]), float(of_negative[entry])
        positive_sum += own_factor * by_positive * by_positive
        negative_sum += other_factor * by_negative * by_negative
        positives_above, negatives_above = positives_above + own, negatives_above + other
        if len(out_negative):
            out_positive[entry], out_negative[entry] = by_positive, by_negative
        elif len(out_positive):
            out_positive[entry] = by_positive * (own > 0) + by_negative * (other > 0)
    return positive_sum, negative_sum
