"""The published sizes for tests of AUCs, whose variances are those of rating data."""

import math

from scipy.special import cython_special as special


def positives_for_auc(auc: float, null: float, power: float, z: float, ratio: float) -> float:
    """Obuchowski, Lieber and Wians (2004, Clin Chem 50:1118), with `ratio` negatives to a positive.

    The paper's rounded constants are kept, so that the answer is the published one.
    """

    def variance(area: float) -> float:
        a = 1.414 * special.ndtri(area)
        return 0.0099 * math.exp(-a * a / 2) * (5 * a * a + 8 + (a * a + 8) / ratio)

    return _positives(auc - null, variance(null), variance(auc), power, z)


def positives_for_difference(
    aucs: tuple[float, float],
    correlation: float,
    margin: float,
    power: float,
    z: float,
    ratio: float,
) -> float:
    """Obuchowski and McClish (1997, Stat Med 16:1529), for classes of equal spread."""

    def covariance(first: float, second: float, r: float, *, crossed: bool) -> float:
        a, other = (math.sqrt(2) * special.ndtri(area) for area in (first, second))
        slopes = math.exp(-(a * a + other * other) / 4) / (4 * math.pi)
        # The paper's variance has no term that crosses a curve's two parameters.
        share = (1 + 1 / ratio) / 8 + (0.0 if crossed else 0.5)
        return slopes * (r * (1 + 1 / ratio) + r * r * a * other * share)

    own, other = (covariance(area, area, 1.0, crossed=False) for area in aucs)
    shared = covariance(*aucs, correlation, crossed=True)
    distance = aucs[0] - aucs[1] + margin
    return _positives(distance, max(2 * (own - shared), 0), own + other - 2 * shared, power, z)


def _positives(distance: float, if_null: float, if_true: float, power: float, z: float) -> float:
    """From the variances for one positive."""
    reach = z * math.sqrt(if_null) + special.ndtri(power) * math.sqrt(if_true)
    return (max(reach, 0) / distance) ** 2
