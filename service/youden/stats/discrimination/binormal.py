"""The binormal model: TPR = Phi(a + b Phi^-1(FPR)), and its fit by moments."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from youden.stats.arrays import LARGEST, Floats, dot, dot_squares
from youden.stats.core.tally import ClassCounts, Tally
from youden.stats.discrimination.partial_auc import Region
from youden.stats.discrimination.precision_recall import precision_at
from youden.stats.inference.intervals import Interval, Wald, normal_tail
from youden.stats.inference.variance import Influence, spread

_KNOTS = np.linspace(-12, 12, 97)
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(8)
MOST_OUTSIDE = 0.01
"""With more of a class in open-ended bins, its moments are unknown."""


@dataclass(frozen=True, slots=True)
class Normal:
    mean: float
    sd: float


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
        return self.sign * (self.positive.mean - self.negative.mean) / self.positive.sd

    @property
    def b(self) -> float:
        return self.negative.sd / self.positive.sd

    @property
    def separation(self) -> float:
        return self.a / math.hypot(1, self.b)

    @property
    def auc(self) -> float:
        return normal_tail(-self.separation)

    def rates(self, thresholds: Floats) -> tuple[Floats, Floats]:
        """FPR and TPR, each from its own tail so that small rates keep their digits."""
        with np.errstate(over="ignore"):
            fpr, tpr = (
                ndtr(self.sign * (side.mean - thresholds) / side.sd)
                for side in (self.negative, self.positive)
            )
        return fpr, tpr

    def tpr_at(self, fpr: Floats) -> Floats:
        return np.asarray(ndtr(self.a + self.b * ndtri(fpr)))

    def thresholds_at(self, fpr: Floats) -> Floats:
        thresholds = self.negative.mean - self.sign * self.negative.sd * ndtri(fpr)
        return np.asarray(np.clip(thresholds, -LARGEST, LARGEST))

    def grid(self, points: int) -> Floats:
        """Up to so many thresholds from (0, 0) to (1, 1), through both classes and their tails."""
        spacing = np.linspace(-1, 1, (points - 2) // 2 + 2)[1:-1]
        deviates = 2.5 * spacing + 5.5 * spacing**5
        inner = [side.mean + side.sd * deviates for side in (self.positive, self.negative)]
        return np.unique(np.concatenate([*inner, [-LARGEST, LARGEST]]))[:: -self.sign].copy()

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


def _expectation(function: Callable[[Floats], Floats], a: float, b: float, upto: float) -> float:
    """The integral of function x normal density, by Gauss-Legendre between both classes' knots."""
    knots = np.concatenate((_KNOTS, (_KNOTS - a) / b))
    knots = np.unique(np.clip(knots, min(-12.0, upto - 4), min(12.0, upto)))
    half_widths = np.diff(knots)[:, np.newaxis] / 2
    z = knots[:-1, np.newaxis] + half_widths * (1 + _NODES)
    density = np.exp(-z * z / 2) / math.sqrt(2 * math.pi)
    return float((function(z) * density * half_widths * _WEIGHTS).sum())


@dataclass(frozen=True, slots=True)
class Fit:
    model: Binormal
    variance: Callable[[float, float], tuple[float, float]]
    """From a gradient by (a, b) to the variance of that function, and its degrees of freedom."""
    is_blurred: bool = False
    """Whether it took each bin's middle for its scores, and so shares the binning error."""

    def area(self, region: Region | None = None) -> tuple[Interval, float]:
        """The whole or the normalized area, by the delta method on the probit scale."""

        def probit(a: float, b: float) -> float:
            model = Binormal.latent(a, b)
            if region is None:
                return model.separation
            return float(ndtri(min(max(model.partial_area(region), 1e-300), 1 - 1e-16)))

        a, b, step = self.model.a, self.model.b, 1e-5
        by_a = (probit(a + step, b) - probit(a - step, b)) / (2 * step)
        by_b = (probit(a, b * (1 + step)) - probit(a, b * (1 - step))) / (2 * step * b)
        variance, df = self.variance(by_a, by_b)
        centre, error = probit(a, b), math.sqrt(variance)
        slope = math.exp(-centre * centre / 2) / math.sqrt(2 * math.pi)
        return _Probit(Wald(centre, error, df)), slope * error


class _Probit(Interval):
    __slots__ = ("inner", "value")

    def __init__(self, inner: Wald) -> None:
        self.inner, self.value = inner, normal_tail(-inner.value)

    def limits(self, z: float) -> tuple[float, float]:
        lower, upper = self.inner.limits(z)
        return normal_tail(-lower), normal_tail(-upper)

    def deviate(self, null: float) -> float:
        return self.inner.deviate(float(ndtri(null)))


def moments(side: ClassCounts, scores: Floats) -> Normal:
    """The mean and the divisor-n standard deviation; NaN for an empty class."""
    if not side.total:
        return Normal(math.nan, math.nan)
    # About one of its own scores, so that a constant class has no spread at all.
    origin = float(scores[side.mass.argmax()])
    with np.errstate(over="ignore", invalid="ignore"):
        offsets = scores - origin
        shift = dot(side.mass, offsets) / side.total
        offsets -= shift
        return Normal(origin + shift, math.sqrt(dot_squares(side.mass, offsets) / side.total))


def fit_moments(tally: Tally, known: tuple[Normal, Normal] | None = None) -> Fit | None:
    """From the tally's moments, or those `known` of its unbinned scores. None if degenerate."""
    scores, sides = tally.centres(), (tally.positive, tally.negative)
    if known is None and tally.peaks is not None:
        is_open = np.maximum(abs(tally.peaks), abs(tally.scores(slice(None)))) == LARGEST
        if any(side.mass[is_open].sum() > MOST_OUTSIDE * side.total for side in sides):
            return None
    positive, negative = known or (moments(side, scores) for side in sides)
    if not all(0 < normal.sd < math.inf for normal in (positive, negative)):
        return None
    model = Binormal(positive, negative, tally.sign)
    if not (abs(model.a) < 1e100 and 1e-100 < model.b < 1e100):
        return None

    def variance(by_a: float, by_b: float) -> tuple[float, float]:
        # In a class's standard score z, a row moves the mean by z and the sd by (z^2 - 1) / 2.
        linear = tally.sign * by_a, -tally.sign * by_a * model.b
        quadratic = -(by_a * model.a + by_b * model.b) / 2, by_b * model.b / 2
        influences, if_normal = [], 0.0
        for side, normal, first, second in zip(
            sides, (positive, negative), linear, quadratic, strict=True
        ):
            z = np.clip((scores - normal.mean) / normal.sd, -1e30, 1e30)
            influences.append((z * (first + second * z) - second) / side.total)
            if_normal += (first**2 + 2 * second**2) / max(side.size - 1, 1e-9)
        observed = spread(tally, Influence(influences[0], influences[1]))
        # Small samples understate a sandwich variance, so normal theory is its floor.
        return max(observed.variance, if_normal * observed.design_effect), observed.df

    return Fit(model, variance, is_blurred=known is None and tally.peaks is not None)
