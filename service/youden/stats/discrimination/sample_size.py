"""How many cases a study needs."""

import math

from scipy.special import ndtri


def positives_for_auc(auc: float, power: float, z: float, negatives_per_positive: float) -> float:
    """To tell an AUC from 0.5 (Obuchowski, Lieber and Wians 2004, Clin Chem 50:1118).

    The paper's rounded constants are kept, so that the answer is the published one.
    """
    a = 1.414 * float(ndtri(auc))
    per_negative = 1 / negatives_per_positive
    variance = 0.0099 * math.exp(-a * a / 2) * (5 * a * a + 8 + (a * a + 8) * per_negative)
    null_variance = 0.0792 * (1 + per_negative)
    distance = z * math.sqrt(null_variance) + float(ndtri(power)) * math.sqrt(variance)
    return (max(distance, 0) / (auc - 0.5)) ** 2


def trials_for_half_width(rate: float, half_width: float, z: float) -> float:
    """The size at which Wilson's interval about `rate` is twice `half_width` wide."""
    # Its half width is z sqrt(n p q + z^2 / 4) / (n + z^2), which is a quadratic in n.
    middle = rate * (1 - rate) - 2 * half_width**2
    root = math.sqrt(middle**2 + half_width**2 * (1 - 4 * half_width**2))
    return z * z * (middle + root) / (2 * half_width**2)
