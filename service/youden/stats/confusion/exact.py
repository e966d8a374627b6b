"""The exact interval of a proportion."""

import math
from dataclasses import dataclass

from scipy.special import cython_special as special

from youden.stats.inference.intervals import Interval, normal_tail, size_after_df


@dataclass(slots=True)
class ClopperPearson(Interval):
    """Clopper and Pearson (1934); with an effective size, Korn and Graubard (1998)."""

    value: float
    size: float
    df: float = math.inf

    def limits(self, z: float) -> tuple[float, float]:
        size = size_after_df(self.size, z, self.df)
        hits, misses, tail = self.value * size, (1 - self.value) * size, normal_tail(z)
        lower = special.betaincinv(hits, misses + 1, tail) if hits else 0.0
        upper = special.betainccinv(hits + 1, misses, tail) if misses else 1.0
        return lower, upper
