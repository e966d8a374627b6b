"""Ways to divide a tally by score: its top rows, or bands between cuts."""

from itertools import pairwise, starmap

import numpy as np

from youden.stats.arrays import Floats, Indices
from youden.stats.core.tally import Tally

MOST_RATINGS = 12
"""With no more distinct scores than this, each is taken for a rating and gets its own band."""
QUINTILES = np.arange(1, 5) / 5
ROUNDING = 1e-12
"""Of a sum of weights, relative to it."""


def rows_reached(tally: Tally) -> Floats:
    """How many rows, as weighted, each entry and those before it hold."""
    reached = np.add(tally.positive.mass, tally.negative.mass, dtype=float)
    return np.cumsum(reached, out=reached)


def top_point(tally: Tally, rows: float) -> int:
    """The first point that predicts so many rows positive; the last, if there are fewer."""
    return min(int(np.searchsorted(rows_reached(tally), rows * (1 - ROUNDING))) + 1, len(tally))


def default_cuts(tally: Tally) -> Floats:
    """Thresholds that part the ratings; or, as nearly as ties allow, five equal shares of rows."""
    points = np.arange(1, len(tally))
    if len(tally) > MOST_RATINGS:
        reached = rows_reached(tally)
        wanted = QUINTILES * reached[-1]
        after = np.searchsorted(reached, wanted).clip(1, len(tally) - 2)
        is_past = reached[after] - wanted > wanted - reached[after - 1]
        points = np.unique(after + 1 - is_past)
    return tally.thresholds(points) if len(points) else np.zeros(0)


def in_bands(tally: Tally, points: Indices) -> tuple[Tally, list[slice]]:
    """A tally merged between rising points, and each band's entry in it; none if it is empty."""
    edges = np.concatenate(([0], points, [len(tally)]))
    starts = np.unique(edges[edges < len(tally)])
    places = np.searchsorted(starts, edges).tolist()
    return tally.merged(starts) if len(starts) else tally, list(starmap(slice, pairwise(places)))
