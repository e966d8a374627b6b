"""Net benefit (Vickers and Elkin 2006, Med Decis Making 26:565)."""

from youden.stats.arrays import Floats


def net_benefit(
    fpr: Floats | float, tpr: Floats | float, prevalence: float, thresholds: Floats
) -> Floats:
    """True positives per row, less false positives at the odds that each threshold implies."""
    # A class with no share adds nothing, even though its rate is undefined.
    gained = tpr * prevalence if prevalence else 0.0
    lost = fpr * (1 - prevalence) if prevalence != 1 else 0.0
    return gained - lost * (thresholds / (1 - thresholds))
