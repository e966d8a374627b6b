"""The binormal likelihood of ordered categories, and a step of Fisher scoring on it.

Parameters are (a, b, cuts), where the FPR at a cut is Phi(cut) and the TPR Phi(a + b cut). Tables
have a row for the positives and one for the negatives.
"""

import math

import numpy as np

from youden.stats.arrays import Floats
from youden.stats.kernels.compiler import Kernel


@Kernel
def log_likelihood(
    counts: Floats,
    parameters: Floats,
    out_cells: Floats,
    out_densities: Floats,
    out_gradient: Floats,
) -> float:
    """Also each category's probability, and the density at each cut. -inf where cuts cross."""
    a, b, cuts, total = parameters[0], parameters[1], parameters[2:], 0.0
    for cut in range(len(cuts)):
        if not (b > 0 and (cut == 0 or cuts[cut] > cuts[cut - 1])):
            return -math.inf
    for side in range(2):
        low, low_tail = -math.inf, 0.0
        for cell in range(len(cuts) + 1):
            high = math.inf
            if cell < len(cuts):
                high = cuts[cell] if side else a + b * cuts[cell]
                out_densities[side, cell] = math.exp(-high * high / 2) / math.sqrt(2 * math.pi)
            # From the nearer tail, so that a far cell's probability keeps its digits.
            tail = math.erfc(abs(high) / math.sqrt(2)) / 2
            chance = low_tail - tail if low > 0 else (1 - tail if high > 0 else tail) - low_tail
            out_cells[side, cell] = chance = 1e-200 if chance < 1e-200 else chance
            total += counts[side, cell] * math.log(chance)
            low, low_tail = high, tail
    out_gradient[0] = out_gradient[1] = 0.0
    for cut in range(len(cuts)):
        positive = _pull(counts, out_cells, 0, cut) * out_densities[0, cut]
        negative = _pull(counts, out_cells, 1, cut) * out_densities[1, cut]
        out_gradient[0] += positive
        out_gradient[1] += positive * cuts[cut]
        out_gradient[2 + cut] = b * positive + negative
    return float(total)


def _pull(counts: Floats, cells: Floats, side: int, cut: int) -> float:
    before: float = counts[side, cut] / cells[side, cut]
    return before - float(counts[side, cut + 1] / cells[side, cut + 1])


@Kernel
def solve_information(
    cells: Floats,
    densities: Floats,
    parameters: Floats,
    positives: float,
    negatives: float,
    vector: Floats,
    out: Floats,
) -> None:
    """The expected information's inverse times a vector; not finite if it has none.

    Its block of cuts is tridiagonal, and positive definite, so it is eliminated with no pivoting.
    """
    b, cuts = parameters[1], parameters[2:]
    # For each cut: its pivot, its ties to the next cut, to a and to b, and its part of the vector.
    pivots, beside = np.empty(len(cuts)), np.zeros(len(cuts))
    by_a, by_b, rest = np.empty(len(cuts)), np.empty(len(cuts)), vector[2:].copy()
    aa = ab = bb = before = 0.0
    of_a, of_b = vector[0], vector[1]
    for cut in range(len(cuts)):
        own, after = _information(cells, densities, 0, cut, positives)
        other, other_after = _information(cells, densities, 1, cut, negatives)
        pivots[cut], beside[cut] = b * b * own + other, b * b * after + other_after
        level = before + own + after
        slope = before * cuts[cut - 1] + own * cuts[cut] + after * cuts[(cut + 1) % len(cuts)]
        aa, ab, bb, before = aa + level, ab + slope, bb + slope * cuts[cut], after
        by_a[cut], by_b[cut] = b * level, b * slope
        if cut:
            factor = beside[cut - 1] / pivots[cut - 1]
            pivots[cut] -= factor * beside[cut - 1]
            by_a[cut] -= factor * by_a[cut - 1]
            by_b[cut] -= factor * by_b[cut - 1]
            rest[cut] -= factor * rest[cut - 1]
        share_a, share_b = by_a[cut] / pivots[cut], by_b[cut] / pivots[cut]
        aa, ab, bb = aa - share_a * by_a[cut], ab - share_a * by_b[cut], bb - share_b * by_b[cut]
        of_a, of_b = of_a - share_a * rest[cut], of_b - share_b * rest[cut]
    determinant, later = aa * bb - ab * ab, 0.0
    out[0], out[1] = (bb * of_a - ab * of_b) / determinant, (aa * of_b - ab * of_a) / determinant
    for cut in range(len(cuts) - 1, -1, -1):
        known = by_a[cut] * out[0] + by_b[cut] * out[1] + beside[cut] * later
        out[2 + cut] = later = (rest[cut] - known) / pivots[cut]


def _information(
    cells: Floats, densities: Floats, side: int, cut: int, rows: float
) -> tuple[float, float]:
    """One class's, about its own deviate at a cut: alone, and with that at the next."""
    density, weight = densities[side, cut], rows / cells[side, cut + 1]
    following = densities[side, cut + 1] if cut + 1 < densities.shape[1] else 0.0
    return (rows / cells[side, cut] + weight) * density * density, -weight * density * following
