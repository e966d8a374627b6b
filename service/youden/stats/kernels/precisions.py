"""Average precision and its influences, added up in scans with no array of precisions."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from youden.stats.arrays import Floats, Numbers, of_one_type
from youden.stats.kernels.compiler import Kernel
from youden.stats.kernels.parallel import chunks, on_each
from youden.stats.kernels.runs import NO_FLOATS, chunk_starts, like_masses


class _Terms(NamedTuple):
    """Sums over some entries. A *gain* is an entry's share of the positives."""

    gain: float
    precision: float
    """Gain times precision."""
    doubt: float
    """Gain times precision times its complement."""
    rise: float
    """How fast `precision` rises with positives that come before all of these entries."""
    fall: float
    """And how fast it falls with negatives. Both are in units of all the positives."""


class Precisions:
    """Of the two classes' masses at each entry. Needs both classes.

    A negative counts `scale` times its mass. With `centred`, the classes' sizes are held fixed.
    """

    def __init__(self, positive: Numbers, negative: Numbers, scale: float, centred: bool) -> None:
        self.masses = of_one_type(positive, negative)
        self.parts, self.scale = chunks(len(positive)), scale
        *self.above, (self.positives, negatives) = zip(*map(chunk_starts, self.masses), strict=True)
        self.terms = self._terms(0.0)
        self.value = _average(self.terms)
        doubt = sum(own.doubt for own in self.terms) * centred
        self.means = doubt, -doubt * (self.positives / negatives)

    def diluted(self, unseen: float) -> float:
        """The value if negatives of this mass outscored every row."""
        return _average(self._terms(unseen))

    def squares(self, factors: tuple[Numbers, Numbers] | None) -> tuple[float, float]:
        """Each class's sum of squared influences, times these or else the squared masses."""
        return self._scan(like_masses(factors, self.masses[0]), (NO_FLOATS, NO_FLOATS))

    def influences(self) -> tuple[Floats, Floats]:
        """The value's derivative by each class's mass at each entry."""
        by_positive, by_negative = np.empty((2, len(self.masses[0])))
        self._scan(like_masses(None, self.masses[0]), (by_positive, by_negative))
        return by_positive, by_negative

    def lone_influences(self) -> Floats:
        """Where each entry is one row: that row's."""
        own = np.empty(len(self.masses[0]))
        self._scan(like_masses(None, self.masses[0]), (own, NO_FLOATS))
        return own

    def _terms(self, unseen: float) -> list[_Terms]:
        def of_chunk(index: int) -> _Terms:
            (positives, negatives), part = self.above[index], self.parts[index]
            own = self.masses[0][part], self.masses[1][part]
            sums = _precision_terms(*own, positives, negatives + unseen, self.scale, self.positives)
            return _Terms(*map(float, sums))

        return on_each(of_chunk, range(len(self.parts)), len(self.masses[0]))

    def _scan(self, factors: Sequence[Numbers], out: Sequence[Floats]) -> tuple[float, float]:
        later = self.terms[:0:-1]
        rises = [*accumulate((own.rise for own in later), initial=0.0)][::-1]
        falls = [*accumulate((own.fall for own in later), initial=0.0)][::-1]

        def of_chunk(index: int) -> tuple[float, float]:
            own, part = self.terms[index], self.parts[index]
            (positives, negatives), (positive, negative) = self.above[index], self.masses
            return _precision_squares(
                positive[part],
                negative[part],
                factors[0][part],
                factors[1][part],
                out[0][part],
                out[1][part],
                positives,
                negatives,
                self.scale,
                self.positives,
                own.rise,
                own.fall,
                rises[index] - self.value - self.means[0],
                falls[index] * self.scale + self.means[1],
            )

        sums = on_each(of_chunk, range(len(self.parts)), len(self.masses[0]))
        return float(sum(pair[0] for pair in sums)), float(sum(pair[1] for pair in sums))


def _average(terms: list[_Terms]) -> float:
    """The gains add up to 1 but for rounding, which must not spoil a perfect score."""
    return min(sum(own.precision for own in terms) / sum(own.gain for own in terms), 1.0)


@Kernel
def _precision_terms(
    positive: Numbers, negative: Numbers, hits: float, alarms: float, scale: float, total: float
) -> tuple[float, float, float, float, float]:
    gains = precisions = doubt = rise = fall = 0.0
    for entry in range(len(positive)):
        own = float(positive[entry])
        hits, alarms = hits + own, alarms + float(negative[entry])
        if own:
            predicted = hits + alarms * scale
            precision, pull, gain = hits / predicted, own / predicted, own * (1 / total)
            gains, precisions = gains + gain, precisions + gain * precision
            doubt += gain * precision * (1 - precision)
            rise, fall = rise + pull * (1 - precision), fall + pull * precision
    return gains, precisions, doubt, rise, fall


@Kernel
def _precision_squares(
    positive: Numbers,
    negative: Numbers,
    of_positive: Numbers,
    of_negative: Numbers,
    out_positive: Floats,
    out_negative: Floats,
    hits: float,
    alarms: float,
    scale: float,
    total: float,
    all_rise: float,
    all_fall: float,
    positive_shift: float,
    negative_shift: float,
) -> tuple[float, float]:
    """A row moves the precision of every entry from its own on: of all, less those passed."""
    rise = fall = precision = positive_sum = negative_sum = 0.0
    for entry in range(len(positive)):
        own, rise_left, fall_left = float(positive[entry]), all_rise - rise, all_fall - fall
        other = float(negative[entry])
        hits, alarms = hits + own, alarms + other
        if own:
            predicted = hits + alarms * scale
            precision, pull = hits / predicted, own / predicted
            rise, fall = rise + pull * (1 - precision), fall + pull * precision
        by_positive = (precision + positive_shift + rise_left) * (1 / total)
        by_negative = -(fall_left * scale + negative_shift) * (1 / total)
        own_factor, other_factor = own * own, other * other
        if len(of_positive):
            own_factor, other_factor = float(of_positive[entry]), float(of_negative[entry])
        positive_sum += own_factor * by_positive * by_positive
        negative_sum += other_factor * by_negative * by_negative
        if len(out_negative):
            out_positive[entry], out_negative[entry] = by_positive, by_negative
        elif len(out_positive):
            out_positive[entry] = by_positive * (own > 0) + by_negative * (other > 0)
    return positive_sum, negative_sum
