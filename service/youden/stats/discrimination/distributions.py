"""Each class's scores as a histogram, on edges that both share."""

import math

import numpy as np

from youden.stats.arrays import LARGEST, Floats, distinct, even_shares
from youden.stats.core.tally import Tally
from youden.stats.discrimination.binormal import Binormal
from youden.stats.discrimination.score_axis import FARTHEST, LINEAR, ScoreAxis
from youden.stats.kernels.runs import running_sums

Histograms = tuple[Floats, Floats, Floats]
"""k + 1 edges; then each class's underflow, its k bins and its overflow."""
OUTLYING = 0.0005
"""This share of a class at each end may fall outside the edges, so that outliers hide nothing."""
_INNER = np.array([OUTLYING, 1 - OUTLYING])


def histograms(tally: Tally, bins: int, axis: ScoreAxis = LINEAR) -> Histograms:
    """At most so many bins: even ones on the axis, or for binned data whole runs of its own."""
    step = -tally.sign
    scores = tally.scores(slice(None))[::step]
    sums = [running_sums(side.mass[::step]) for side in (tally.positive, tally.negative)]
    inner = [
        mass.searchsorted((_INNER * mass.item(-1)).astype(mass.dtype), "right").tolist()
        for mass in sums
        if mass[-1]
    ]
    first = min(pair[0] for pair in inner) - 1
    last = min(max(pair[1] for pair in inner), len(scores)) - 1
    if tally.peaks is None:
        # Infinite scores lie outside the edges, unless there are no others.
        first += first < last and scores[first] == -LARGEST
        last -= first < last and scores[last] == LARGEST
        edges = _even_edges(scores[first : last + 1], bins, axis)
    else:
        scores, highs = (scores, tally.peaks[::step])[:: tally.sign]
        edges = _own_edges(scores[first : last + 1], highs[first : last + 1], bins, axis)
    places = np.concatenate(([0], scores.searchsorted(edges), [len(scores)]))
    positive, negative = (mass[places].astype(float, copy=False) for mass in sums)
    return edges, positive[1:] - positive[:-1], negative[1:] - negative[:-1]


def histograms_of_model(model: Binormal, bins: int) -> Histograms:
    """Probabilities in place of counts."""
    reach = [side.at(np.array([-4.0, 4.0])) for side in (model.positive, model.negative)]
    edges = _even_edges(np.sort(reach, axis=None), bins, LINEAR, ratings=False)
    negative, positive = Binormal(model.positive, model.negative, -1).rates(edges)
    return edges, np.diff(positive, prepend=0, append=1), np.diff(negative, prepend=0, append=1)


def _even_edges(scores: Floats, bins: int, axis: ScoreAxis, *, ratings: bool = True) -> Floats:
    low, high = float(scores[0]), float(scores[-1])
    is_short = axis is LINEAR and high - low < bins and abs(high) < 2**50 and low.is_integer()
    if ratings and is_short and (scores == np.rint(scores)).all():
        return np.arange(low - 0.5, high + 1)
    start, end = low, high
    if axis is not LINEAR:
        start, end = axis.forward(np.clip([low, high], -FARTHEST, FARTHEST))
    shares = even_shares(bins + 1)
    edges = axis.inverse(start * (1 - shares) + end * shares).clip(low, high)
    edges[0], edges[-1] = low, math.nextafter(high, LARGEST)
    return distinct(edges)


def _own_edges(lows: Floats, highs: Floats, bins: int, axis: ScoreAxis) -> Floats:
    if (lows == highs).all():
        return _even_edges(lows, bins, axis)
    edges = np.union1d(lows, np.nextafter(highs, LARGEST))
    edges = edges[np.abs(edges) < LARGEST] if len(edges) > 2 else edges
    if len(edges) <= bins + 1:
        return edges
    wanted = _even_edges(edges, bins, axis, ratings=False)
    nearest = np.rint(np.interp(wanted, edges, np.arange(len(edges)))).astype(np.intp)
    return edges[np.unique(nearest)]
