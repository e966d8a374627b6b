"""A binormal model fitted to data: its intervals, the fit by moments, and whether it fits."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from youden.stats.arrays import LARGEST, Floats
from youden.stats.core.curve import Curve
from youden.stats.core.tally import Tally
from youden.stats.discrimination.binormal import Binormal, Normal, moments, separation
from youden.stats.discrimination.partial_auc import Region
from youden.stats.inference.intervals import Interval, Wald, normal_tail, to_student
from youden.stats.inference.variance import Influence, Spread, spread
from youden.stats.kernels.misfit import farthest_point

MOST_OUTSIDE = 0.01
"""With more of a class in open-ended bins, its moments are unknown."""
JUDGED_POINTS = 200
"""A fit is held against so many points of the empirical curve."""
UNKNOWN_SIZE = 1e6
MOST_MISFIT = 1.65, 0.18
"""In standard errors: so many, and so many more for each unit of the log of the smaller class,
since a finer curve has more places to stray. Set so that under 3% of binormal samples pass it."""


@dataclass(slots=True)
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
            if region is None:
                return separation(a, b)
            area = Binormal.latent(a, b).partial_area(region)
            return float(ndtri(min(max(area, 1e-300), 1 - 1e-16)))

        a, b, step = self.model.a, self.model.b, 1e-5
        shift = step * math.hypot(1, b)  # a grows with b, and a fixed step would be lost in it
        by_a = (probit(a + shift, b) - probit(a - shift, b)) / (2 * shift)
        by_b = (probit(a, b * (1 + step)) - probit(a, b * (1 - step))) / (2 * step * b)
        gradient = np.array([by_a, by_b])
        observed = self.observed(gradient)
        variance = abs(float(gradient.dot(self.covariance).dot(gradient)))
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
    # In a class's standard score z, a row moves the mean by z and the sd by (z^2 - 1) / 2. So a
    # positive moves a by z - a (z^2 - 1) / 2 and b by -b (z^2 - 1) / 2, and a negative moves a by
    # -b z and b by b (z^2 - 1) / 2. The variance of z^2 - 1 is 2.
    of_positive, of_negative = (1 / max(side.size - 1, 1e-9) for side in sides)
    of_a, shared = of_positive * (1 + a * a / 2) + of_negative * b * b, of_positive * a * b / 2
    covariance = np.array([[of_a, shared], [shared, (of_positive + of_negative) * b * b / 2]])

    def observed(gradient: Floats) -> Spread:
        by_a, by_b = gradient.tolist()
        linear = tally.sign * by_a, -tally.sign * b * by_a
        quadratic = -(a * by_a + b * by_b) / 2, b * by_b / 2
        influences = []
        for side, normal, first, second in zip(sides, normals, linear, quadratic, strict=True):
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
    positives, negatives = max(sizes[0], 1.0), max(sizes[1], 1.0)
    curve = Curve.of(tally)
    fpr, tpr = curve.rates(curve.thinned(JUDGED_POINTS))
    # A rate of 0 or 1 has no deviate, so it is moved half a row from its end.
    fitted_tpr = model.tpr_at(fpr.clip(0.5 / negatives, 1 - 0.5 / negatives))
    fitted_fpr = model.fpr_at(tpr.clip(0.5 / positives, 1 - 0.5 / positives))
    return farthest_point(tpr, fpr, fitted_tpr, fitted_fpr, positives, negatives) > most
