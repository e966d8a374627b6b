"""A proportion with its effective size, and its intervals."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from youden.stats.arrays import Floats, ratio
from youden.stats.confusion.exact import ClopperPearson
from youden.stats.inference.intervals import Wilson

ProportionMethod: TypeAlias = Literal["wilson", "exact"]
FEW_EVENTS = 3.5
"""Up to here a count is too skewed for the score test alone (Brown, Cai and DasGupta 2001)."""


@dataclass(slots=True)
class Proportion:
    value: float
    size: float = math.inf
    """The effective number of trials; infinite for a number that is known."""
    df: float = math.inf
    variance: float = 0.0
    by_cluster: Floats | None = None
    """Each cluster's influence on the value."""

    def interval(self, method: ProportionMethod = "wilson") -> Wilson | ClopperPearson:
        is_exact = method == "exact" and self.size < math.inf
        return (ClopperPearson if is_exact else Wilson)(self.value, self.size, self.df)

    def steady_limits(self, method: ProportionMethod, z: float) -> tuple[float, float]:
        """Limits for building other intervals on, without the dips in Wilson's coverage."""
        lower, upper = self.interval(method).limits(z)
        if method == "wilson" and min(self.value, 1 - self.value) * self.size < FEW_EVENTS:
            lower = Wilson(steadied(self.value, self.size, -1), self.size, self.df).limits(z)[0]
            upper = Wilson(steadied(self.value, self.size, 1), self.size, self.df).limits(z)[1]
        return lower, upper

    def correlation(self, other: "Proportion") -> float:
        """Only clusters can tie together proportions of different rows."""
        if self.by_cluster is None or other.by_cluster is None:
            return 0.0
        scale = float(np.linalg.norm(self.by_cluster) * np.linalg.norm(other.by_cluster))
        if not scale:
            return 0.0
        # Shrunk as far as each size was made cautious, since that added variance is not shared.
        shrink = math.prod(
            min(1.0, ratio(p.variance * p.size, p.value * (1 - p.value))) for p in (self, other)
        )
        return float(self.by_cluster @ other.by_cluster) / scale * math.sqrt(shrink)


def steadied(rate: float, size: float, side: int) -> float:
    """Move a count of one to three part of the way toward none, when the limit lies that way."""
    count = size * (rate if side < 0 else 1 - rate)
    if not 0 < count < FEW_EVENTS:
        return rate
    return rate + side * min(count / 2, (FEW_EVENTS - count) / 5) / size
