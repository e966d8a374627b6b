"""What binning would lose of one class's scores. The sums are exact, so they add in any order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from youden.stats.arrays import Floats, Numbers, dot
from youden.stats.core.tally import ClassCounts
from youden.stats.discrimination.binormal import ClassMoments, moments

_ZERO = Fraction()


@dataclass(frozen=True, slots=True)
class Sums:
    """Over a class's rows, each taken with its weight. Denominators are powers of two."""

    mass: Fraction = _ZERO
    scores: Fraction = _ZERO
    squares: Fraction = _ZERO
    log_loss: Fraction | None = _ZERO
    """Of the scores strictly between 0 and 1; the bins show the others. Version 1 lacks it."""

    def normal(self) -> ClassMoments:
        """The mean and the divisor-n standard deviation; NaN for an empty class."""
        try:
            mean = self.scores / self.mass
            sd = _root(self.squares / self.mass - mean * mean)
            return ClassMoments(float(mean), sd, float(mean - Fraction(float(mean))))
        except (ArithmeticError, ValueError):  # an empty class, or sums that no scores have
            return ClassMoments(math.nan, math.nan)


def _root(value: Fraction) -> float:
    """The square root of a value that may itself be past the range of floats."""
    half = (value.numerator.bit_length() - value.denominator.bit_length()) // 2
    return math.ldexp(math.sqrt(value / Fraction(4) ** half), half)


def added(parts: Sequence[Sums | None]) -> Sums | None:
    """What is unknown of one part is unknown of the whole."""
    known = [part for part in parts if part is not None]
    if len(known) < len(parts):
        return None
    losses = [part.log_loss for part in known if part.log_loss is not None]
    return Sums(
        _total([part.mass for part in known]),
        _total([part.scores for part in known]),
        _total([part.squares for part in known]),
        _total(losses) if len(losses) == len(known) else None,
    )


def _total(values: list[Fraction]) -> Fraction:
    """The largest denominator is common to all, which saves reducing each partial sum."""
    common = max((value.denominator for value in values), default=1)
    return Fraction(sum(v.numerator * (common // v.denominator) for v in values), common)


def sums_of(
    scores: Floats, side: ClassCounts, weight: float, is_positive: bool | None
) -> Sums | None:
    """Of a class with rows, its masses times `weight`. None if one of its scores is infinite."""
    found = moments(side, scores)
    if not math.isfinite(found.mean + found.residue) or not math.isfinite(found.sd):
        return None
    mass, sd = Fraction(side.total) * Fraction(weight), Fraction(found.sd)
    mean = Fraction(found.mean) + Fraction(found.residue)
    loss = 0.0 if is_positive is None else _log_loss(scores, side.mass, is_positive)
    return Sums(
        mass, mass * mean, mass * (mean * mean + sd * sd), Fraction(loss) * Fraction(weight)
    )


def _log_loss(scores: Floats, mass: Numbers, is_positive: bool) -> float:
    """Of increasing scores, leaving out those that are not strictly between 0 and 1."""
    uncertain = slice(scores.searchsorted(0, "right"), scores.searchsorted(1))
    chances = scores[uncertain]
    return -dot(mass[uncertain], np.log(chances) if is_positive else np.log1p(-chances))
