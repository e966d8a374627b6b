"""The binormal model: TPR = Phi(a + b Phi^-1(FPR))."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from youden.stats.arrays import LARGEST, Floats, distinct, dot, dot_squares
from youden.stats.core.tally import ClassCounts
from youden.stats.discrimination.partial_auc import Region
from youden.stats.discrimination.precision_recall import precision_at
from youden.stats.inference.intervals import normal_tail

_ENDS = np.array([-LARGEST, LARGEST])
_KNOTS = np.linspace(-12, 12, 97)
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(8)


@dataclass(frozen=True, slots=True)
class Normal:
    mean: float
    sd: float

    def lost(self) -> float:
        """What rounding took from the mean."""
        return 0.0

    def standardised(self, scores: Floats) -> Floats:
        """Standard scores. Halves keep the distance between any two doubles finite."""
        halves = scores * 0.5
        halves -= self.mean / 2
        halves -= self.lost() / 2
        with np.errstate(over="ignore"):
            halves /= self.sd
            return np.add(halves, halves, out=halves)

    def at(self, deviates: Floats) -> Floats:
        """The finite scores nearest these standard scores."""
        with np.errstate(over="ignore"):
            halves = self.mean / 2 + (self.lost() / 2 + self.sd * (deviates * 0.5))
            return (halves + halves).clip(-LARGEST, LARGEST)


@dataclass(frozen=True, slots=True)
class ClassMoments(Normal):
    """Of scores, whose spread may be far finer than a double can hold their mean."""

    residue: float = 0.0

    def lost(self) -> float:
        return self.residue


def moments(side: ClassCounts, scores: Floats) -> ClassMoments:
    """The mean and the divisor-n standard deviation, from a tally's ordered scores.

    They are NaN for an empty class, and for one with an infinite score.
    """
    if not side.total:
        return ClassMoments(math.nan, math.nan)
    is_own = side.mass > 0
    own = slice(int(is_own.argmax()), len(scores) - int(is_own[::-1].argmax()))
    mass, scores = side.mass[own], scores[own]
    largest = max(abs(float(scores[0])), abs(float(scores[-1])))
    if largest == LARGEST:
        return ClassMoments(math.nan, math.nan)
    # A power of two scales exactly, and keeps squares within range.
    exponent = math.frexp(largest)[1]
    offsets = np.ldexp(scores, -exponent)
    # About one of its own scores, so that a constant class has no spread at all.
    origin = float(offsets[mass.argmax()])
    offsets -= origin
    shift = dot(mass, offsets) / side.total
    offsets -= shift
    mean, sd = origin + shift, math.sqrt(dot_squares(mass, offsets) / side.total)
    scaled = mean, sd, math.fsum((origin, shift, -mean))
    return ClassMoments(*(math.ldexp(value, exponent) for value in scaled))


@dataclass(frozen=True, slots=True)
class Binormal:
    positive: Normal
    negative: Normal
    sign: int = 1

    @classmethod
    def latent(cls, a: float, b: float) -> "Binormal":
        """The model with these parameters whose negatives are standard normal."""
        return cls(Normal(a / b, 1 / b), Normal(0.0, 1.0))

    @property
    def a(self) -> float:
        positive, negative = self.positive, self.negative
        half = (positive.mean / 2 - negative.mean / 2) + (positive.lost() - negative.lost()) / 2
        return self.sign * 2 * (half / positive.sd)

    @property
    def b(self) -> float:
        return self.negative.sd / self.positive.sd

    @property
    def separation(self) -> float:
        return separation(self.a, self.b)

    @property
    def auc(self) -> float:
        return normal_tail(-self.separation)

    def rates(self, thresholds: Floats) -> tuple[Floats, Floats]:
        """FPR and TPR, each from its own tail so that small rates keep their digits."""
        sides = self.negative, self.positive
        fpr, tpr = (ndtr(-self.sign * side.standardised(thresholds)) for side in sides)
        return fpr, tpr

    def tpr_at(self, fpr: Floats) -> Floats:
        return np.asarray(ndtr(self.a + self.b * ndtri(fpr)))

    def fpr_at(self, tpr: Floats) -> Floats:
        return np.asarray(ndtr((ndtri(tpr) - self.a) / self.b))

    def thresholds_at(self, rates: Floats, side: Normal) -> Floats:
        """Those at which these shares of one class are predicted positive."""
        return side.at(-self.sign * ndtri(rates))

    def grid(self, points: int) -> Floats:
        """Up to so many thresholds from (0, 0) to (1, 1), through both classes and their tails."""
        deviates = _spread_deviates((points - 2) // 2)
        inner = [side.at(deviates) for side in (self.positive, self.negative)]
        return distinct(*inner, _ENDS)[:: -self.sign].copy()

    def partial_area(self, region: Region) -> float:
        """The area divided by the region's width."""
        a, b = (self.a / self.b, 1 / self.b) if region.mirrored else (self.a, self.b)
        area = _expectation(lambda z: ndtr(a + b * z), a, b, float(ndtri(region.width)))
        return min(area / region.width, 1.0)

    def average_precision(self, prevalence: float) -> float:
        a, b = -self.a / self.b, 1 / self.b

        def precision(z: Floats) -> Floats:
            return precision_at(ndtr(a + b * z), ndtr(z), prevalence)

        return min(_expectation(precision, a, b, math.inf), 1.0)


def separation(a: float, b: float) -> float:
    """The AUC's normal deviate."""
    return a / math.hypot(1, b)


def _spread_deviates(count: int) -> Floats:
    """Close together within 2 of 0, where most of a class lies, and reaching out to 8."""
    spacing = np.arange(1.0 - count, count, 2) / (count + 1)
    squares = spacing * spacing
    return np.asarray(spacing * (2.5 + 5.5 * squares * squares))


def _expectation(function: Callable[[Floats], Floats], a: float, b: float, upto: float) -> float:
    """The integral of function x normal density, by Gauss-Legendre between both classes' knots."""
    knots = np.concatenate((_KNOTS, (_KNOTS - a) / b))
    knots = np.unique(np.clip(knots, min(-12.0, upto - 4), min(12.0, upto)))
    half_widths = np.diff(knots)[:, np.newaxis] / 2
    z = knots[:-1, np.newaxis] + half_widths * (1 + _NODES)
    density = np.exp(-z * z / 2) / math.sqrt(2 * math.pi)
    return float((function(z) * density * half_widths * _WEIGHTS).sum())
