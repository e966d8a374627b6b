"""Logistic regression on a few columns, where numpy's calls would cost more than their work."""

import math

import numpy as np

from youden.stats.arrays import Floats
from youden.stats.kernels.compiler import Kernel


@Kernel
def maximise_likelihood(
    basis: Floats,
    offsets: Floats,
    hits: Floats,
    misses: Floats,
    tolerance: float,
    most_steps: int,
    out_coefficients: Floats,
    out_inverse: Floats,
    out_fitted: Floats,
) -> bool:
    """Newton's method, from the coefficients given; whether it reached the maximum.

    It also leaves the inverse of the information, and each row's fitted chance.
    """
    rows, columns = basis.shape
    step, gradient, best = np.zeros(columns), np.zeros(columns), -math.inf
    for _ in range(most_steps):
        likelihood = 0.0
        gradient.fill(0.0)
        out_inverse.fill(0.0)
        for row in range(rows):
            linear, hit, miss = offsets[row], hits[row], misses[row]
            for i in range(columns):
                linear += basis[row, i] * out_coefficients[i]
            odds = math.exp(-abs(linear))
            larger = 1 / (1 + odds)
            chance, against = (larger, odds * larger) if linear > 0 else (odds * larger, larger)
            likelihood -= (hit + miss) * math.log1p(odds) + (miss if linear > 0 else -hit) * linear
            residual, weight = hit * against - miss * chance, (hit + miss) * chance * against
            out_fitted[row] = chance
            for i in range(columns):
                gradient[i] += residual * basis[row, i]
                weighted = weight * basis[row, i]
                for j in range(i + 1):
                    out_inverse[i, j] += weighted * basis[row, j]
        if not likelihood >= best * (1 + 1e-12):  # it overshot, by more than rounding explains
            for i in range(columns):
                step[i] /= 2
                out_coefficients[i] -= step[i]
            continue
        best = likelihood

        # Gauss and Jordan's elimination in place. A positive definite matrix needs no pivoting.
        for i in range(columns):
            for j in range(i):
                out_inverse[j, i] = out_inverse[i, j]
        for i in range(columns):
            pivot = out_inverse[i, i]
            if not pivot > 1e-305:
                return False
            out_inverse[i, i] = 1.0
            for j in range(columns):
                out_inverse[i, j] /= pivot
            for other in range(columns):
                if other != i:
                    factor, out_inverse[other, i] = out_inverse[other, i], 0.0
                    for j in range(columns):
                        out_inverse[other, j] -= factor * out_inverse[i, j]

        stride = 0.0
        for i in range(columns):
            step[i] = 0.0
            for j in range(columns):
                step[i] += out_inverse[i, j] * gradient[j]
            if not math.isfinite(step[i]):
                return False
            stride = max(stride, abs(step[i]) / (1 + abs(out_coefficients[i])))
        # Far from the maximum the curvature is near zero, and a whole step would be absurd.
        for i in range(columns):
            step[i] /= max(1.0, stride / 4)
            out_coefficients[i] += step[i]
        if stride <= tolerance:
            return True
    return False
