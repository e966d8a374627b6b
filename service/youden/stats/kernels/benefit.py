"""The limits of net benefit at each threshold, from those of the true and the false positives."""

import math

from youden.stats.arrays import Floats
from youden.stats.kernels.compiler import Kernel


@Kernel
def benefit_limits(
    values: Floats,
    shares: Floats,
    sizes: Floats,
    prices: Floats,
    correlation: Floats,
    true_deviate: float,
    false_deviate: float,
    out_limits: Floats,
) -> None:
    """The three tables have a column for the true positives, and one for the false."""
    for row in range(len(values)):
        value, gain, cost = values[row], prices[row, 0], prices[row, 1]
        fewer_true, more_true = _reach(shares[row, 0], sizes[row, 0], true_deviate)
        fewer_false, more_false = _reach(shares[row, 1], sizes[row, 1], false_deviate)
        lower = value - _combined(fewer_true * gain, more_false * cost, correlation[row])
        upper = value + _combined(more_true * gain, fewer_false * cost, correlation[row])
        lower, upper = -cost if lower < -cost else lower, gain if upper > gain else upper
        out_limits[0, row] = value if lower > value else lower
        out_limits[1, row] = value if upper < value else upper


def _reach(share: float, size: float, deviate: float) -> tuple[float, float]:
    """Down and up to Agresti and Coull's (1998, Am Stat 52:119) limits."""
    square = deviate * deviate
    centre = (share * size + square / 2) / (size + square)
    reach = 0.0 if centre >= 1 else math.sqrt(square * centre * (1 - centre) / (size + square))
    down, up = share - (centre - reach), (centre + reach) - share
    return share if centre < reach else down, 1 - share if centre + reach > 1 else up


def _combined(gained: float, lost: float, correlation: float) -> float:
    """Zou and Donner (2008, Stat Med 27:1693), in a form that is never negative."""
    gap = gained - lost
    return math.sqrt(gap * gap + 2 * (1 - correlation) * abs(gained * lost))
