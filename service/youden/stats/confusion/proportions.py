"""A proportion with its effective size, and its intervals."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from youden.stats.arrays import Floats, ratio
from youden.stats.confusion.exact import ClopperPearson, GuardedWilson
from youden.stats.inference.intervals import Estimate, Wilson

ProportionMethod: TypeAlias = Literal["auto", "wilson", "exact"]
_INTERVALS: dict[ProportionMethod, type[Wilson | ClopperPearson]] = {
    "auto": GuardedWilson,
    "wilson": Wilson,
    "exact": ClopperPearson,
}


@dataclass(slots=True)
class Proportion:
    """A share of rows, with what its interval needs to know of the design."""

    value: float
    size: float = math.inf
    """The effective number of trials; infinite for a number that is known."""
    df: float = math.inf
    variance: float = 0.0
    by_cluster: Floats | None = None
    """Each cluster's influence on the value."""

    @classmethod
    def of_trials(cls, value: float, size: float | None) -> "Proportion":
        """Of so many independent trials; a known number if `size` is None."""
        return cls(value) if size is None else cls(value, size, variance=value * (1 - value) / size)

    def interval(self, method: ProportionMethod = "auto") -> Wilson | ClopperPearson:
        """For a number that is known, it has no width."""
        kind = _INTERVALS[method] if self.size < math.inf else Wilson
        return kind(self.value, self.size, self.df)

    def estimate(self, method: ProportionMethod, z: float) -> Estimate:
        """For a number that is known, it has no limits."""
        if not self.size < math.inf:
            return Estimate(self.value)
        return self.interval(method).estimate(z, math.sqrt(self.variance))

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
        found = float(self.by_cluster @ other.by_cluster) / scale * math.sqrt(shrink)
        # Two clusters always show a perfect correlation, which would cancel an interval's width.
        most = 1 - 1 / (min(self.df, other.df) + 1)
        return min(max(found, -most), most)
