"""How far an empirical ROC curve strays from a fitted one."""

import math

from youden.stats.arrays import Floats
from youden.stats.kernels.compiler import Kernel

NEGLIGIBLE = 0.01
"""A gap in a rate that no figure shows, however sure a large sample makes it."""


@Kernel
def farthest_point(
    tpr: Floats,
    fpr: Floats,
    fitted_tpr: Floats,
    fitted_fpr: Floats,
    positives: float,
    negatives: float,
) -> float:
    """In standard errors. Each fitted rate is the model's at the point's other rate."""
    farthest = 0.0
    for point in range(len(tpr)):
        gaps = abs(tpr[point] - fitted_tpr[point]), abs(fpr[point] - fitted_fpr[point])
        if gaps[0] > NEGLIGIBLE or gaps[1] > NEGLIGIBLE:
            up = _deviate(tpr[point], fitted_tpr[point], positives)
            across = _deviate(fpr[point], fitted_fpr[point], negatives)
            # The height of the right triangle that the two gaps make with the curve.
            height = up * across / (math.sqrt(up * up + across * across) + 1e-300)
            farthest = max(farthest, height)
    return farthest


def _deviate(seen: float, fitted: float, rows: float) -> float:
    """On the arcsine scale a rate has the same error everywhere."""
    half = 0.5 / rows  # counts come in whole rows, so half of one is forgiven
    if abs(seen - fitted) <= half:
        return 0.0
    seen = min(seen, 1.0) - half if seen > fitted else seen + half
    return 2 * math.sqrt(rows) * abs(math.asin(math.sqrt(seen)) - math.asin(math.sqrt(fitted)))
