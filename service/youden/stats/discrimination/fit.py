"""A binormal model fitted to data: its intervals, the fit by moments, and whether it fits."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from youden.stats.arrays import LARGEST, Floats
from youden.stats.core.curve import Curve
from youden.stats.core.tally import Tally
from youden.stats.discrimination.binormal import Binormal, Normal, moments
from youden.stats.discrimination.partial_auc import Region
from youden.stats.inference.intervals import Interval, Wald, normal_tail, to_student
from youden.stats.inference.variance import Influence, Spread, spread

MOST_OUTSIDE = 0.01
"""With more of a class in open-ended bins, its moments are unknown."""
JUDGED_POINTS = 200
"""A fit is held against so many points of the empirical curve."""
NEGLIGIBLE_MISFIT = 0.01
"""A gap in a rate that no figure shows, however sure a large sample makes it."""
UNKNOWN_SIZE = 1e6
MOST_MISFIT = 1.65, 0.18
"""In standard errors: so many, and so many more for each unit of the log of the smaller class,
since a finer curve has more places to stray. Set so that under 3% of binormal samples pass it."""


@dataclass(frozen=True, slots=True)
class Fit:
    model: Binormal
    covariance: Floats
    """Of a and b, if the model holds and rows are independent."""
    observed: Callable[[Floats], Spread]
    """From a gradient by (a, b) to the spread that the rows' influences give that function."""
    is_model_based: bool = False
    """Whether `covariance` is all there is to it. If not, it is only a floor, since small samples
    understate a sandwich variance."""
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
        gradient = np.array([by_a, by_b])
        observed = self.observed(gradient)
        variance = abs(float(gradient @ self.covariance @ gradient))
        if not self.is_model_based:
            variance = max(observed.variance, variance * observed.design_effect)
        centre, error = probit(a, b), math.sqrt(variance)
        slope = math.exp(-centre * centre / 2) / math.sqrt(2 * math.pi)
        return _Probit(Wald(centre, error, observed.df)), slope * error

    def limits(self, rates: Floats, z: float, *, mirrored: bool) -> tuple[Floats, Floats]:
        """Of the TPR at each FPR; or, mirrored, of the FPR at each TPR (Ma and Hall 1993)."""
        a, b = self.model.a, self.model.b
        is_inner = (rates > 0) & (rates < 1)
        given = ndtri(np.where(is_inner, rates, 0.5))
        alarms = (given - a) / b if mirrored else given
        # The variance of a + b x is a parabola in x, which three values fix.
        (of_a, shared), (_, of_b) = self.covariance
        variance = abs(of_a + alarms * (2 * shared + of_b * alarms))
        below, middle, above = seen = [self.observed(np.array([1.0, x])) for x in (-1, 0, 1)]
        if not self.is_model_based:
            linear = (above.variance - below.variance) / 2
            quadratic = (above.variance + below.variance) / 2 - middle.variance
            variance = np.maximum(
                middle.variance + alarms * (linear + quadratic * alarms),
                variance * middle.design_effect,
            )
        reach = to_student(z, min(one.df for one in seen)) * np.sqrt(variance)
        centre, reach = (alarms, reach / b) if mirrored else (a + b * alarms, reach)
        lower, upper = (np.where(is_inner, ndtr(centre + side * reach), rates) for side in (-1, 1))
        return lower, upper


def joint_deviate(z: float) -> float:
    """The deviate at which a line's limits hold everywhere at once (Working and Hotelling 1929)."""
    return math.sqrt(-2 * math.log(min(2 * normal_tail(z), 1.0)))


class _Probit(Interval):
    __slots__ = ("inner", "value")

    def __init__(self, inner: Wald) -> None:
        self.inner, self.value = inner, normal_tail(-inner.value)

    def limits(self, z: float) -> tuple[float, float]:
        lower, upper = self.inner.limits(z)
        return normal_tail(-lower), normal_tail(-upper)

    def deviate(self, null: float) -> float:
        return self.inner.deviate(float(ndtri(null)))


def fit_moments(tally: Tally, known: tuple[Normal, Normal] | None = None) -> Fit | None:
    """From the tally's moments, or those `known` of its unbinned scores. None if degenerate."""
    scores, sides = tally.centres(), (tally.positive, tally.negative)
    if known is None and tally.peaks is not None:
        is_open = np.maximum(abs(tally.peaks), abs(tally.scores(slice(None)))) == LARGEST
        if any(side.mass[is_open].sum() > MOST_OUTSIDE * side.total for side in sides):
            return None
    normals = known or (moments(sides[0], scores), moments(sides[1], scores))
    if not all(0 < normal.sd < math.inf for normal in normals):
        return None
    model = Binormal(*normals, tally.sign)
    a, b = model.a, model.b
    if not (abs(a) < 1e50 and 1e-50 < b < 1e50):
        return None
    # In a class's standard score z, a row moves the mean by z and the sd by (z^2 - 1) / 2. These
    # are each class's moves of (a, b) for each unit of z, and of z^2 - 1.
    linear = np.array([[tally.sign, 0], [-tally.sign * b, 0]])
    quadratic = np.array([[-a / 2, -b / 2], [0, b / 2]])
    shares = np.array([[1 / max(side.size - 1, 1e-9)] for side in sides])
    covariance = linear.T @ (shares * linear) + 2 * quadratic.T @ (shares * quadratic)

    def observed(gradient: Floats) -> Spread:
        influences = []
        for side, normal, first, second in zip(
            sides, normals, linear @ gradient, quadratic @ gradient, strict=True
        ):
            z = normal.standardised(scores).clip(-1e30, 1e30)
            influences.append((z * (first + second * z) - second) / side.total)
        return spread(tally, Influence(influences[0], influences[1]))

    return Fit(model, covariance, observed, is_blurred=known is None and tally.peaks is not None)


def misses(model: Binormal, tally: Tally, design_effect: float) -> bool:
    """Whether the empirical curve anywhere lies farther from the model's than chance explains."""
    sizes = tally.positive.size / design_effect, tally.negative.size / design_effect
    if not tally.has_variance:  # with no size to tell what chance explains, any visible gap counts
        sizes = UNKNOWN_SIZE, UNKNOWN_SIZE
    most = MOST_MISFIT[0] + MOST_MISFIT[1] * math.log(max(min(sizes), 1))
    return misfit(model, Curve.of(tally), sizes) > most


def misfit(model: Binormal, curve: Curve, sizes: tuple[float, float]) -> float:
    """How many standard errors the empirical curve's farthest point lies from the model's curve.

    On the arcsine scale each rate has the same error everywhere, so this is a plain distance.
    `sizes` are the effective numbers of positives and of negatives.
    """
    rows = np.maximum(sizes, 1)[:, np.newaxis]
    # Counts come in whole rows, so each is moved half a row from an end, or toward the model.
    half = 0.5 / rows
    seen = np.array(curve.rates(curve.thinned(JUDGED_POINTS))[::-1])
    tpr, fpr = seen.clip(half, 1 - half)
    fitted = np.array([model.tpr_at(fpr), model.fpr_at(tpr)])
    is_visible = (abs(seen - fitted) > NEGLIGIBLE_MISFIT).any(0)
    seen += (fitted - seen).clip(-half, half)
    gaps = np.arcsin(np.sqrt(seen.clip(0, 1))) - np.arcsin(np.sqrt(fitted))
    up, across = 2 * np.sqrt(rows) * abs(gaps[:, is_visible])
    # The height of the right triangle that the two gaps make with the curve.
    return float((up * across / (np.hypot(up, across) + 1e-300)).max(initial=0.0))
