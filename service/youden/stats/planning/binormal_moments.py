"""How the empirical AUCs of normal scores vary, when both classes have the same spread.

An AUC is given by its probit h. Whether a positive outscores a negative is then the event that a
standard normal deviate is under h, and two such pairs correlate by 1/2 if they share a row.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from youden.stats.arrays import Floats
from youden.stats.roots import root_between, root_near

FARTHEST_PROBIT = 7.1
"""That of the highest AUC that a request can hold."""


@cache
def _quadrature() -> tuple[Floats, Floats]:
    """Gauss and Legendre's points and weights, on 0 to 1."""
    points, weights = np.polynomial.legendre.leggauss(48)
    return (points + 1) / 2, weights / 2


def events_covariance(h: float, k: float, correlation: float) -> float:
    """P(X < h, Y < k) - P(X < h) P(Y < k) for standard normals (Drezner and Wesolowsky 1990)."""
    points, weights = _quadrature()
    angle = math.asin(correlation)
    sines = np.sin(angle * points)
    exponents = (h - k) ** 2 / (2 * (1 - sines * sines)) + h * k / (1 + sines)
    return angle * float(weights @ np.exp(-exponents)) / (2 * math.pi)


class Pairs(NamedTuple):
    """The covariances of two markers' wins, in pairs that share both rows and only one."""

    same: float
    overlapping: float

    @classmethod
    def of(cls, h: float, k: float, correlation: float = 1.0) -> "Pairs":
        """`correlation` is that of the markers within a class."""
        return cls(events_covariance(h, k, correlation), events_covariance(h, k, correlation / 2))

    def covariance(self, positives: float, negatives: float) -> float:
        """Of the two AUCs; exact (Hoeffding 1948)."""
        return (self.same + (positives + negatives - 2) * self.overlapping) / positives / negatives

    def by_class(self, positives: float, negatives: float) -> tuple[float, float]:
        """The means of the two parts of DeLong's estimate of that covariance."""
        noise = (self.same - 2 * self.overlapping) / positives / negatives
        return self.overlapping / positives + noise, self.overlapping / negatives + noise


class ProbitNormal(NamedTuple):
    """An AUC whose probit is normal. It has the skew that the bound at 1 brings."""

    h: float
    """The probit of its mean."""
    share: float
    """The probit's variance v, as v / (1 + v)."""

    @classmethod
    def matching(cls, h: float, variance: float) -> "ProbitNormal":
        """The one with this variance."""

        def excess(log_odds: float) -> float:
            return math.log(events_covariance(h, h, 1 / (1 + math.exp(-log_odds))) / variance)

        guess = min(math.log(2 * math.pi * variance) + h * h, 0.0)
        return cls(h, 1 / (1 + math.exp(-root_near(excess, guess, 1.0, 100.0, 1e-6))))

    def probit_at(self, deviate: float) -> float:
        """Its probit, so many standard deviations from the median."""
        probit = (self.h + deviate * math.sqrt(self.share)) / math.sqrt(1 - self.share)
        return min(max(probit, -FARTHEST_PROBIT), FARTHEST_PROBIT)

    def correlation(self, other: "ProbitNormal", covariance: float) -> float:
        """That of the two probits which gives the AUCs this covariance, or comes nearest."""
        scale = math.sqrt(self.share * other.share)
        found = root_between(
            lambda r: events_covariance(self.h, other.h, r * scale) - covariance, -1.0, 1.0, 1e-9
        )
        return math.copysign(1.0, covariance) if math.isnan(found) else found
