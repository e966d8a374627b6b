"""Logistic regression of tallied outcomes on one logit, by Newton's method."""

from dataclasses import dataclass

import numpy as np

from youden.stats.arrays import BLOCK, Floats, blocks, dot
from youden.stats.kernels.parallel import on_both

MOST_STEPS = 100


@dataclass(frozen=True, slots=True)
class Line:
    coefficients: Floats
    """The intercept, then the slope if it was free."""
    information: Floats
    fitted: Floats


def fit_line(logits: Floats, positive: Floats, negative: Floats, free: int) -> Line | None:
    """With `free` 1 the slope is held at 1, with 2 it is fitted. None if Newton's method fails."""
    coefficients = np.array([0.0, 1.0 if free == 1 else 0.0])
    if len(logits) > BLOCK:
        # Most steps are taken on a coarse copy, where they cost nothing.
        starts = np.arange(0, len(logits), len(logits) // 2048)
        middles = logits[(starts + np.append(starts[1:], len(logits))) // 2]
        hits, misses = (np.add.reduceat(mass, starts) for mass in (positive, negative))
        if rough := fit_line(middles, hits, misses, free):
            coefficients[:free] = rough.coefficients

    fitted = np.empty(len(logits))
    value, gradient, information = _evaluate(coefficients, logits, positive, negative, fitted)
    for _ in range(MOST_STEPS):
        step = np.zeros(2)
        try:
            step[:free] = np.linalg.solve(information[:free, :free], gradient[:free])
        except np.linalg.LinAlgError:
            return None
        if (np.abs(step) <= 1e-10 * (1 + np.abs(coefficients))).all():
            return Line((coefficients + step)[:free], information[:free, :free], fitted)
        # Far from the maximum the curvature is near zero, and a whole step would overshoot.
        step /= max(1.0, np.abs(step[0] + step[1] * logits[[0, -1]]).max() / 50)
        for _ in range(60):
            tried = _evaluate(coefficients + step, logits, positive, negative, fitted)
            if tried[0] >= value - 1e-13 * (1 - value):
                break
            step /= 2
        coefficients += step
        value, gradient, information = tried
    return None


def _evaluate(
    coefficients: Floats, logits: Floats, positive: Floats, negative: Floats, fitted: Floats
) -> tuple[float, Floats, Floats]:
    """The log likelihood, its gradient and the information; also fills `fitted`."""

    def of_block(block: slice) -> list[float]:
        x, hits, misses = logits[block], positive[block], negative[block]
        linear = np.minimum(np.maximum(coefficients[0] + coefficients[1] * x, -700), 700)
        odds_against = np.exp(-linear)
        chance = np.divide(1, 1 + odds_against, out=fitted[block])
        against, mass = odds_against * chance, hits + misses
        residual, weight = hits * against - misses * chance, mass * chance * against
        value = dot(mass, np.log(chance)) - dot(misses, linear)
        weighted = weight * x
        return [
            value,
            residual.sum(),
            dot(residual, x),
            weight.sum(),
            dot(weight, x),
            dot(weighted, x),
        ]

    if len(parts := blocks(len(logits))) == 1:
        sums = np.array(of_block(parts[0]))
    else:
        halves = on_both(lambda some: [*map(of_block, some)], parts[::2], parts[1::2], len(logits))
        sums = np.sum(halves[0] + halves[1], axis=0)
    return float(sums[0]), sums[1:3], sums[[[3, 4], [4, 5]]]
