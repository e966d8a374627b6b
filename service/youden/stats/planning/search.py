"""The least size that is enough, when the classes' sizes are fixed or left to chance."""

import math
from collections.abc import Callable
from typing import TypeAlias

from youden.stats.arrays import MOST_COUNTED

Power: TypeAlias = Callable[[float, float], float]
"""From the numbers of positives and of negatives, which need not be whole."""

NORMAL_NODES = (-math.sqrt(3), 1 / 6), (0.0, 2 / 3), (math.sqrt(3), 1 / 6)
"""Gauss and Hermite's points and weights for the mean of a function of a normal deviate."""
TOO_MANY = MOST_COUNTED + 1


def least(is_enough: Callable[[int], bool], start: int = 1) -> int:
    """The first size from `start` on that is enough, as all later ones are; or else `TOO_MANY`."""
    short, step = start - 1, 1
    while short + step < TOO_MANY and not is_enough(short + step):
        short, step = short + step, 2 * step
    enough = min(short + step, TOO_MANY)
    while enough - short > 1:
        middle = (short + enough) // 2
        short, enough = (short, middle) if is_enough(middle) else (middle, enough)
    return enough


def rounded_up(size: float) -> int:
    """At least 1, and at most `TOO_MANY`. Rounding noise above a whole number adds no case."""
    return max(math.ceil(size * (1 - 1e-14)), 1) if size < TOO_MANY else TOO_MANY


def power_of_cohort(power: Power, total: int, prevalence: float) -> float:
    """The mean power of so many cases, over the binomial number of positives among them."""
    spread = math.sqrt(total * prevalence * (1 - prevalence))
    mean = 0.0
    for z, weight in NORMAL_NODES:
        # Cornish and Fisher's expansion, with the term for skew.
        positives = total * prevalence + spread * z + (1 - 2 * prevalence) * (z * z - 1) / 6
        if 0 < positives < total:
            mean += weight * power(positives, total - positives)
    return mean
