"""Net benefit (Vickers and Elkin 2006, Med Decis Making 26:565)."""

import numpy as np

from youden.stats.arrays import Floats


def net_benefit(
    fpr: Floats | float, tpr: Floats | float, prevalence: float, thresholds: Floats
) -> Floats:
    """True positives per row, less false positives at the odds that each threshold implies."""
    # A class with no share adds nothing, even though its rate is undefined.
    gained = tpr * prevalence if prevalence else 0.0
    lost = fpr * (1 - prevalence) if prevalence != 1 else 0.0
    return gained - lost * (thresholds / (1 - thresholds))


def interventions_avoided(
    fpr: Floats, tpr: Floats, prevalence: float, thresholds: Floats
) -> Floats:
    """Against treating all: true negatives per row, less false negatives at their price."""
    spared = (1 - fpr) * (1 - prevalence) if prevalence != 1 else np.zeros(len(thresholds))
    missed = (1 - tpr) * prevalence if prevalence else np.zeros(len(thresholds))
    # A threshold of 0 puts no finite price on a miss, and has none.
    with np.errstate(over="ignore"):
        return spared - missed * (1 - thresholds) / np.where(thresholds > 0, thresholds, 1)
