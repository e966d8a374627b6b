"""The intervals of a proportion that rest on the binomial's own tails."""

import math
from dataclasses import dataclass
from functools import lru_cache

from scipy.special import cython_special as special

from youden.stats.inference.intervals import Interval, Wilson, normal_tail, size_after_df
from youden.stats.roots import root_near

FARTHEST_LOGIT = 700.0
"""Past this, a proportion is no longer a normal double."""
MOST_MISSED = 1.6
"""How many times the stated rate `auto` may miss at worst: 8% of the time for a 95% interval."""
NO_HITS = 1e-100
"""An effective count under this has a lower limit that no double tells from 0."""
NORMAL_FROM = 1e10
"""With both counts past this, the normal tail puts a limit right to ten digits. SciPy's incomplete
beta function grows slow there, and from 1e15 it can be NaN."""


@dataclass(slots=True)
class ClopperPearson(Interval):
    """Clopper and Pearson (1934); with an effective size, Korn and Graubard (1998)."""

    value: float
    size: float
    df: float = math.inf

    def limits(self, z: float) -> tuple[float, float]:
        size = size_after_df(self.size, z, self.df)
        hits, misses, tail = self.value * size, (1 - self.value) * size, normal_tail(z)
        lower = special.expit(_lowest_logit(hits, misses, tail))
        upper = special.expit(-_lowest_logit(misses, hits, tail))
        return min(lower, self.value), max(upper, self.value)


@dataclass(slots=True)
class GuardedWilson(Wilson):
    """Wilson's interval, widened where it must be to hold a slightly less sure exact one.

    So it covers at least as often as that one, at every size and every true proportion. At 95%,
    only counts up to about 20 move a limit. Brown, Cai and DasGupta (2001) mend the counts of 1
    to 3 in the same way, which leaves dips to 87.5%.
    """

    def limits(self, z: float) -> tuple[float, float]:
        return _guarded_limits(self.value, self.size, self.df, z)

    def deviate(self, null: float) -> float:
        return Interval.deviate(self, null)


@lru_cache(maxsize=4096)  # small groups, and the bins of their curves, have the same few counts
def _guarded_limits(value: float, size: float, df: float, z: float) -> tuple[float, float]:
    lower, upper = Wilson(value, size, df).limits(z)
    size, tail = size_after_df(size, z, df), MOST_MISSED * normal_tail(z)
    hits, misses = value * size, (1 - value) * size
    if hits and binomial_tail(hits, misses, special.logit(lower)) > tail:
        lower = min(lower, special.expit(_lowest_logit(hits, misses, tail)))
    if misses and binomial_tail(misses, hits, -special.logit(upper)) > tail:
        upper = max(upper, special.expit(-_lowest_logit(misses, hits, tail)))
    return float(lower), float(upper)


def binomial_tail(hits: float, misses: float, logit: float) -> float:
    """The chance of so many hits or more in hits + misses trials, at a rate with this logit."""
    if min(hits, misses) > NORMAL_FROM:
        return normal_tail((math.log(hits / misses) - logit) / math.sqrt(1 / hits + 1 / misses))
    if logit <= 0:
        return special.betainc(hits, misses + 1, special.expit(logit))
    return special.betaincc(misses + 1, hits, special.expit(-logit))


@lru_cache(maxsize=4096)  # a rate and its complement ask for the same counts
def _lowest_logit(hits: float, misses: float, tail: float) -> float:
    """The rate at which so many hits or more have this chance.

    SciPy's `betaincinv` answers this, but wrongly for some counts, such as 1,000 in 2e8.
    """
    if hits < NO_HITS:
        return -math.inf
    deviate = special.ndtri(tail)
    # On these scales the tail is nearly a line, and a beta variable's logit nearly normal.
    error = math.sqrt(1 / hits + 1 / (misses + 1))
    return root_near(
        lambda logit: special.ndtri(binomial_tail(hits, misses, logit)) - deviate,
        math.log(hits) - math.log(misses + 1) + deviate * error,
        1 / error,
        FARTHEST_LOGIT,
        tolerance=1e-13,
    )
