"""The binormal fit to ranks, by maximum likelihood (Dorfman and Alf 1969, J Math Psychol 6:487).

Continuous scores are first reduced to runs of one class, which leaves the maximum where it is
(Metz, Herman and Shen 1998, Stat Med 17:1033).
"""

import math

import numpy as np
from scipy.special import ndtr, ndtri, xlogy

from youden.stats.arrays import Floats, Indices, changes
from youden.stats.core.curve import Curve
from youden.stats.core.tally import Tally
from youden.stats.discrimination.binormal import Binormal
from youden.stats.discrimination.fit import Fit
from youden.stats.inference.variance import Influence, Spread, spread

RATING_SCALE = 20
"""Up to this many distinct scores stay categories of their own."""
MOST_CATEGORIES = 1000
MOST_STEPS = 300


class _Likelihood:
    """The likelihood at parameters (a, b, cuts), where FPR is Phi(cut) and TPR Phi(a + b cut)."""

    def __init__(self, counts: Floats, parameters: Floats) -> None:
        self.counts, self.parameters = counts, parameters
        a, self.b, self.cuts = parameters[0], parameters[1], parameters[2:]
        deviates = np.array([a + self.b * self.cuts, self.cuts])
        self.densities = np.exp(-deviates * deviates / 2) / math.sqrt(2 * math.pi)
        edges = np.hstack(([[-np.inf], [-np.inf]], deviates, [[np.inf], [np.inf]]))
        # From the nearer tail, so that a far cell's probability keeps its digits.
        cells = np.where(edges[:, :-1] > 0, -np.diff(ndtr(-edges)), np.diff(ndtr(edges)))
        self.cells = np.maximum(cells, 1e-200)
        is_valid = self.b > 0 and (np.diff(self.cuts) > 0).all()
        self.value = float(xlogy(counts, self.cells).sum()) if is_valid else -math.inf

    def gradient(self) -> Floats:
        positive, negative = -np.diff(self.counts / self.cells) * self.densities
        return np.concatenate(
            ([positive.sum(), positive @ self.cuts], self.b * positive + negative)
        )

    def solve(self, vector: Floats) -> Floats:
        """The expected information's inverse times a vector; its block of cuts is tridiagonal."""
        from scipy.linalg import solve_banded  # slow to import, and seldom needed

        weights = self.counts.sum(1, keepdims=True) / self.cells
        diagonal = (weights[:, :-1] + weights[:, 1:]) * self.densities * self.densities
        beside = -weights[:, 1:-1] * self.densities[:, :-1] * self.densities[:, 1:]
        basis = np.array([np.ones(len(self.cuts)), self.cuts])
        applied = basis * diagonal[0]
        applied[:, :-1] += basis[:, 1:] * beside[0]
        applied[:, 1:] += basis[:, :-1] * beside[0]
        bands = np.zeros((3, len(self.cuts)))
        bands[1] = self.b**2 * diagonal[0] + diagonal[1]
        bands[0, 1:] = bands[2, :-1] = self.b**2 * beside[0] + beside[1]
        border = self.b * applied
        solved = solve_banded((1, 1), bands, np.vstack((border, vector[2:])).T, check_finite=False)
        head = np.linalg.solve(
            applied @ basis.T - border @ solved[:, :2], vector[:2] - border @ solved[:, 2]
        )
        return np.concatenate((head, solved[:, 2] - solved[:, :2] @ head))

    def influences(self, direction: Floats) -> Floats:
        """The change in each cell's log probability along a direction of the parameters."""
        moves = [direction[0] + direction[1] * self.cuts + self.b * direction[2:], direction[2:]]
        return np.asarray(np.diff(self.densities * moves, prepend=0, append=0) / self.cells)


def fit_ordinal(tally: Tally) -> Fit | None:
    """None when the likelihood has no maximum, as when the classes hardly overlap."""
    edges = _categories(tally)
    if len(edges) < 4:
        return None
    sides = tally.positive, tally.negative
    scales = [side.size / side.total for side in sides]
    counts = np.array([side.merged(edges[:-1]).mass for side in sides]) * np.c_[scales]
    try:
        with np.errstate(all="ignore"):  # a degenerate fit runs off to infinity, and is refused
            best = _maximise(counts)
    except np.linalg.LinAlgError:
        return None
    if best is None:
        return None

    # How a, b and the cuts move with a, and with b: two columns of the inverse information.
    directions = np.array([best.solve(unit) for unit in np.eye(2, len(best.parameters))])

    def observed(gradient: Floats) -> Spread:
        by_cell = np.where(counts > 0, best.influences(gradient @ directions), 0) * np.c_[scales]
        return spread(tally, Influence(*by_cell.repeat(np.diff(edges), axis=1)))

    model = Binormal.latent(float(best.parameters[0]), float(best.b))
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
    smoothed = (counts + counts.sum(1, keepdims=True) * (0.02 / counts.shape[1])).cumsum(1)
    hits, alarms = ndtri(smoothed[:, :-1] / smoothed[:, -1:])
    a = float(np.mean(hits - alarms))
    current = _Likelihood(counts, np.append([a, 1.0], (alarms + hits - a) / 2))
    for _ in range(MOST_STEPS):
        step = current.solve(current.gradient())
        if np.abs(step[:2]).max() < 1e-10:
            return current
        for _ in range(40):
            tried = _Likelihood(counts, current.parameters + step)
            if tried.value >= current.value * (1 + 1e-14):
                break
            step = step / 2
        else:
            return None
        current = tried
        if not (abs(current.parameters[0]) < 30 and 0.01 < current.b < 100):
            return None
    return current if np.abs(step[:2]).max() < 1e-6 else None
