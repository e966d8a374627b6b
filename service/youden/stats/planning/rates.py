"""The size of a class, to test its rate or to estimate it."""

import math
from dataclasses import dataclass

from scipy.special import cython_special as special

from youden.stats.confusion.exact import binomial_tail
from youden.stats.confusion.proportions import Proportion
from youden.stats.planning.search import TOO_MANY, least
from youden.stats.roots import root_between

MOST_TEETH = 200
"""More lie between the bounds only in a study so large that the bounds hardly differ."""


@dataclass(frozen=True, slots=True)
class RateTest:
    """The test that a rate's default interval, reaching z deviates, lies above `null`."""

    rate: float
    null: float
    z: float

    def power(self, size: int) -> float:
        """Exact, from the binomial."""
        return self._chance(size - self._misses_allowed(size), size)

    def smooth_power(self, size: float, offset: float = 0.5) -> float:
        """Whole counts put the hits needed above the critical number, by an `offset` of 0 to 1."""
        if self._excess(size, size) <= 0:
            return 0.0
        critical = root_between(lambda hits: self._excess(hits, size), 0.0, size, 1e-6)
        return self._chance(min(critical + offset, size), size)

    def size_for(self, power: float, start: int = 1) -> int:
        """The least size from `start` on with this power.

        Power is a sawtooth in the size: it jumps when one more miss is allowed, and then falls.
        """
        size = least(lambda size: self.smooth_power(size, 0) >= power, start)
        for _ in range(MOST_TEETH):
            if size == TOO_MANY or self.power(size) >= power:
                return size
            size = self._next_tooth(size)
        return least(lambda size: self.smooth_power(size, 1) >= power, size)

    def _next_tooth(self, size: int) -> int:
        misses = self._misses_allowed(size) + 1
        return least(lambda larger: self._excess(larger - misses, larger) > 0, size + 1)

    def _misses_allowed(self, size: int) -> int:
        """-1 if even a perfect result is not enough."""
        return least(lambda misses: misses >= size or self._excess(size - misses, size) <= 0, 0) - 1

    def _excess(self, hits: float, size: float) -> float:
        return Proportion(hits / size, size).interval().limits(self.z)[0] - self.null

    def _chance(self, hits: float, size: float) -> float:
        """Of so many hits or more."""
        if hits > size:
            return 0.0
        return binomial_tail(float(hits), float(size - hits), special.logit(self.rate))


def trials_for_half_width(rate: float, half_width: float, z: float) -> float:
    """The size at which Wilson's interval about `rate` is twice `half_width` wide."""
    # Its half width is z sqrt(n p q + z^2 / 4) / (n + z^2), which is a quadratic in n.
    middle = rate * (1 - rate) - 2 * half_width**2
    root = math.sqrt(middle**2 + half_width**2 * (1 - 4 * half_width**2))
    return z * z * (middle + root) / (2 * half_width**2)
