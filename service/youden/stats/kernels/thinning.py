"""Choosing a few of a curve's points, and bounding what the line through them misses."""

import math

from youden.stats.arrays import Floats, Indices, Numbers
from youden.stats.kernels.compiler import Kernel

NEAR_END = 0.05
"""The share of an axis, at each of its ends, in which points are spaced by their logarithm."""


@Kernel
def thin(out_points: Indices, across: Numbers, up: Numbers, per_end: int) -> None:
    """From each class's running mass. A point may be chosen twice, and they are in no order."""
    last, found, classes = len(up) - 1, 2, 0
    out_points[0], out_points[1] = 0, last
    nearest = 0.5 / len(up)
    for mass in (across, up):
        if not mass[last]:
            continue
        classes += 1
        for step in range(per_end):
            share = nearest * math.exp(math.log(NEAR_END / nearest) * step / max(per_end - 1, 1))
            share = NEAR_END if 0 < step == per_end - 1 else share
            out_points[found] = _last_within(mass, share * mass[last])
            out_points[found + 1] = _last_within(mass, (1 - share) * mass[last])
            found += 2
    steps = len(out_points) - found + 1
    for step in range(1, steps):
        out_points[found + step - 1] = _nearest_along_path(across, up, step * (classes / steps))


def _last_within(mass: Numbers, most: float) -> int:
    low, high = 0, len(mass)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if mass[middle] <= most else (low, middle)
    return low


def _nearest_along_path(across: Numbers, up: Numbers, target: float) -> int:
    """The nearest, so that a long jump keeps both its ends."""
    low, high = 0, len(up) - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if _distance(across, up, middle) < target else (low, middle)
    is_nearer = target - _distance(across, up, low) < _distance(across, up, high) - target
    return low if is_nearer else high


def _distance(across: Numbers, up: Numbers, point: int) -> float:
    passed: float = across[point] / across[-1] if across[-1] else 0.0
    return passed + (up[point] / up[-1] if up[-1] else 0.0)


@Kernel
def largest_step(fpr: Floats, tpr: Floats, points: Indices) -> float:
    """A monotone curve stays in the rectangle between two of its points, which bounds its error.

    Where their `points` on an empirical curve are given, neighbours have no error.
    """
    largest = 0.0
    for index in range(1, len(fpr)):
        across, up = fpr[index] - fpr[index - 1], tpr[index] - tpr[index - 1]
        if across > 0 and up > 0 and not (len(points) and points[index] - points[index - 1] < 2):
            largest = max(largest, across, up)
    return float(largest)
