"""The binormal fit to ranks, by maximum likelihood (Dorfman and Alf 1969, J Math Psychol 6:487).

Continuous scores are first reduced to runs of one class, which leaves the maximum where it is
(Metz, Herman and Shen 1998, Stat Med 17:1033).
"""

import math

import numpy as np
from scipy.special import ndtri

from youden.stats.arrays import Floats, Indices, changes
from youden.stats.core.curve import Curve
from youden.stats.core.tally import Tally
from youden.stats.discrimination.binormal import Binormal
from youden.stats.discrimination.fit import Fit
from youden.stats.inference.variance import Influence, Spread, spread
from youden.stats.kernels.categories import log_likelihood, solve_information

RATING_SCALE = 20
"""Up to this many distinct scores stay categories of their own."""
MOST_CATEGORIES = 1000
MOST_STEPS = 300


class _Likelihood:
    """The likelihood at parameters (a, b, cuts), where FPR is Phi(cut) and TPR Phi(a + b cut)."""

    def __init__(self, counts: Floats, rows: tuple[float, float], parameters: Floats) -> None:
        self.rows, self.parameters, self.gradient = rows, parameters, np.empty(len(parameters))
        self.cells, self.densities = np.empty(counts.shape), np.empty((2, len(parameters) - 2))
        self.value = log_likelihood(counts, parameters, self.cells, self.densities, self.gradient)

    def solve(self, vector: Floats) -> Floats:
        """The expected information's inverse times a vector."""
        found = np.empty(len(vector))
        solve_information(self.cells, self.densities, self.parameters, *self.rows, vector, found)
        return found

    def influences(self, direction: Floats) -> Floats:
        """The change in each cell's log probability along a direction of the parameters."""
        b, cuts, moves = self.parameters[1], self.parameters[2:], np.zeros((2, len(direction)))
        moves[0, 1:-1] = direction[0] + direction[1] * cuts + b * direction[2:]
        moves[1, 1:-1] = direction[2:]
        moves[:, 1:-1] *= self.densities
        return (moves[:, 1:] - moves[:, :-1]) / self.cells


def fit_ordinal(tally: Tally) -> Fit | None:
    """None when the likelihood has no maximum, as when the classes hardly overlap."""
    edges = _categories(tally)
    if len(edges) < 4:
        return None
    sides = tally.positive, tally.negative
    scales = np.array([[side.size / side.total] for side in sides])
    counts = np.array([side.merged(edges[:-1]).mass for side in sides]) * scales
    # With no point inside the unit square there is no maximum, though rounding can feign one.
    firsts, lasts = (counts > 0).argmax(1), len(edges) - 2 - (counts[:, ::-1] > 0).argmax(1)
    if firsts.max() >= lasts.min():
        return None
    with np.errstate(all="ignore"):  # a degenerate fit runs off to infinity, and is refused
        best = _maximise(counts)
    if best is None:
        return None

    # How a, b and the cuts move with a, and with b: two columns of the inverse information.
    directions = np.array([best.solve(unit) for unit in np.eye(2, len(best.parameters))])

    def observed(gradient: Floats) -> Spread:
        by_cell = np.where(counts > 0, best.influences(gradient @ directions), 0) * scales
        return spread(tally, Influence(*by_cell.repeat(np.diff(edges), axis=1)))

    model = Binormal.latent(*best.parameters[:2].tolist())
    return Fit(model, directions[:, :2], observed, is_model_based=tally.is_plain)


def _categories(tally: Tally) -> Indices:
    """The points of the curve that bound the categories."""
    if len(tally) <= RATING_SCALE:
        return np.arange(len(tally) + 1)
    has_positives, has_negatives = tally.positive.mass > 0, tally.negative.mass > 0
    starts = np.flatnonzero(
        changes(has_positives) | changes(has_negatives) | (has_positives & has_negatives)
    )
    corners = np.append(starts, len(tally))
    curve = Curve.of(tally)
    runs = Curve(curve.true_positives[corners], curve.false_positives[corners])
    return corners[runs.thinned(MOST_CATEGORIES + 1)]


def _maximise(counts: Floats) -> _Likelihood | None:
    """Fisher scoring with step halving, from a line through the smoothed operating points."""
    totals = counts.sum(1, keepdims=True)
    smoothed = (counts + totals * (0.02 / counts.shape[1])).cumsum(1)
    hits, alarms = ndtri(smoothed[:, :-1] / smoothed[:, -1:])
    a, rows = float((hits - alarms).mean()), (totals.item(0), totals.item(1))
    current = _Likelihood(counts, rows, np.concatenate(([a, 1.0], (alarms + hits - a) / 2)))
    if not current.value > -math.inf:
        return None
    for _ in range(MOST_STEPS):
        step = current.solve(current.gradient)
        if _is_within(step, 1e-10):
            return current
        for _ in range(40):
            tried = _Likelihood(counts, rows, current.parameters + step)
            if tried.value >= current.value * (1 + 1e-14):
                break
            step = step / 2
        else:
            return None
        current = tried
        if not (abs(current.parameters[0]) < 30 and 0.01 < current.parameters[1] < 100):
            return None
    return current if _is_within(step, 1e-6) else None


def _is_within(step: Floats, tolerance: float) -> bool:
    return bool(abs(step[0]) < tolerance and abs(step[1]) < tolerance)
