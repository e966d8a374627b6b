"""The steps of a smooth calibration curve, on some hundreds of entries at most.

Entries come as a tally has them, from the highest score down. Points of the curve increase.
"""

import math

import numpy as np

from youden.stats.arrays import Floats
from youden.stats.kernels.compiler import Kernel

ROUNDING = 1e-9
"""Keeps a quantile that falls just on a step from hanging on the last digit of a sum."""


@Kernel
def quantiles(decreasing: Floats, mass: Floats, shares: Floats, out: Floats) -> None:
    """For each of the increasing shares, the least value at which the mass reaches it."""
    total = 0.0
    for entry in range(len(mass) - 1, -1, -1):
        total += mass[entry]
    entry, passed = len(mass) - 1, mass[-1]
    for index in range(len(shares)):
        while passed < (shares[index] - ROUNDING) * total and entry:
            entry -= 1
            passed += mass[entry]
        out[index] = decreasing[entry]


@Kernel
def reading_points(scores: Floats, extra: Floats, even: int, out: Floats) -> int:
    """Even steps over the scores, merged with these increasing ones. Returns how many there are."""
    low, high, found, step, taken = scores[-1], scores[0], 0, 0, 0
    for _ in range(even + len(extra)):
        point = high if step >= even - 1 else min(low + (high - low) * (step / (even - 1)), high)
        if taken < len(extra) and extra[taken] <= point:
            point, taken = extra[taken], taken + 1
        else:
            step += 1
        if found and not out[found - 1] < point * (1 - ROUNDING):  # one point but for rounding
            found -= 1
        out[found], found = point, found + 1
    return found


@Kernel
def add_to_nearest(scores: Floats, mass: Floats, points: Floats, out: Floats) -> None:
    """Each entry's mass to the point that is nearest its score."""
    point = 0
    for entry in range(len(scores) - 1, -1, -1):
        twice = 2 * scores[entry] * (1 - ROUNDING)
        while point + 1 < len(points) and points[point] + points[point + 1] < twice:
            point += 1
        out[point] += mass[entry]


@Kernel
def natural_basis(x: Floats, knots: Floats, out: Floats) -> None:
    """Columns whose coefficients are a natural cubic spline's values at its increasing knots.

    The equations for its second derivatives are de Boor's (1978, A Practical Guide to Splines, IV).
    """
    last = len(knots) - 1
    bends, pivots = np.zeros((last + 1, last + 1)), np.ones(last + 1)
    for knot in range(1, last):
        before, after = knots[knot] - knots[knot - 1], knots[knot + 1] - knots[knot]
        factor = before / pivots[knot - 1] if knot > 1 else 0.0
        pivots[knot] = 2 * (before + after) - factor * before
        bends[knot, knot - 1], bends[knot, knot + 1] = 6 / before, 6 / after
        bends[knot, knot] = -6 / before - 6 / after
        for column in range(last + 1):
            bends[knot, column] -= factor * bends[knot - 1, column]
    for knot in range(last - 1, 0, -1):
        for column in range(last + 1):
            bends[knot, column] -= (knots[knot + 1] - knots[knot]) * bends[knot + 1, column]
            bends[knot, column] /= pivots[knot]

    for row in range(len(x)):
        span = 0
        while span + 1 < last and x[row] > knots[span + 1]:
            span += 1
        width = knots[span + 1] - knots[span]
        up = (x[row] - knots[span]) / width
        down = 1 - up
        # Past the outer knots each cubic goes on as its tangent, and nothing large has to cancel.
        of_lower = down * (down * down - 1) if down > 0 else -down
        of_upper = up * (up * up - 1) if up > 0 else -up
        of_lower, of_upper = of_lower * (up >= 0), of_upper * (down >= 0)
        for column in range(last + 1):
            bent = of_lower * bends[span, column] + of_upper * bends[span + 1, column]
            out[row, column] = bent * width * width / 6
        out[row, span] += down
        out[row, span + 1] += up


def _quadratic_form(basis: Floats, row: int, matrix: Floats) -> float:
    total = 0.0
    for i in range(len(matrix)):
        for j in range(len(matrix)):
            total += basis[row, i] * matrix[i, j] * basis[row, j]
    return total


@Kernel
def variances_at(basis: Floats, covariance: Floats, out: Floats) -> None:
    """Of the linear predictor at each row."""
    for row in range(len(basis)):
        out[row] = _quadratic_form(basis, row, covariance)


@Kernel
def add_leverages(
    basis: Floats,
    inverse: Floats,
    fitted: Floats,
    hits: Floats,
    misses: Floats,
    positive_row: float,
    negative_row: float,
    out_shares: Floats,
) -> None:
    """From the classes' shares that were fitted to the seen ones plus half of each leverage."""
    for row in range(len(basis)):
        weight = (out_shares[0, row] + out_shares[1, row]) * fitted[row] * (1 - fitted[row])
        leverage = _quadratic_form(basis, row, inverse) * weight
        half = (1.0 if leverage > 1 else 0.0 if leverage < 0 else leverage) / 2
        out_shares[0, row] = hits[row] + half * positive_row
        out_shares[1, row] = misses[row] + half * negative_row


@Kernel
def band(basis: Floats, best: Floats, penalised: Floats, reach: Floats, out: Floats) -> None:
    """The curve, its lower limits and its upper ones, which go round both fits."""
    for row in range(len(basis)):
        centre = other = 0.0
        for column in range(len(best)):
            centre += basis[row, column] * best[column]
            other += basis[row, column] * penalised[column]
        out[0, row] = _expit(centre)
        out[1, row] = _expit(min(centre, other) - reach[row])
        out[2, row] = _expit(max(centre, other) + reach[row])


def _expit(logit: float) -> float:
    odds = math.exp(-abs(logit))
    return 1 / (1 + odds) if logit > 0 else odds / (1 + odds)
