"""The scale on which a set of scores can best be read."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import entr, expit, logit

from youden.stats.arrays import Floats
from youden.stats.core.tally import Tally

QUANTILES = (np.arange(200) + 0.5) / 200
BARS = 40
CLEARER = 1.3
"""Another scale replaces the linear one when it spreads the scores over so many times the bars."""
FARTHEST = 1e100
"""Scores past this, or this near 0, are left on the linear scale."""


@dataclass(frozen=True, slots=True)
class ScoreAxis:
    """`asinh` is linear within about `width` of 0, and logarithmic on both sides beyond."""

    name: Literal["linear", "log", "logit", "asinh"] = "linear"
    width: float = 1.0

    def forward(self, scores: Floats) -> Floats:
        match self.name:
            case "log":
                return np.log(scores)
            case "logit":
                return np.asarray(logit(scores))
            case "asinh":
                return np.arcsinh(scores / self.width)
        return scores

    def inverse(self, places: Floats) -> Floats:
        match self.name:
            case "log":
                return np.exp(places)
            case "logit":
                return np.asarray(expit(places))
            case "asinh":
                return np.sinh(places) * self.width
        return places


LINEAR = ScoreAxis()


def readable_axis(tally: Tally) -> ScoreAxis:
    """The scale that uses the most bars of a histogram, with each class counting equally."""
    sides = [side for side in (tally.positive, tally.negative) if side.total]
    if not sides:
        return LINEAR
    centres = tally.centres()
    entries = [np.searchsorted(side.cumulative()[1:], QUANTILES * side.total) for side in sides]
    scores = centres[np.concatenate(entries)]
    sizes = abs(scores[scores != 0])
    if not (scores.min() < scores.max() and 1 / FARTHEST < sizes.min() <= sizes.max() < FARTHEST):
        return LINEAR
    ends = np.array([0, len(tally) - 1])
    edges = np.append(
        tally.scores(ends), centres[ends] if tally.peaks is None else tally.peaks[ends]
    )
    lowest, highest = edges.min(), edges.max()
    rivals = [ScoreAxis("asinh", float(np.quantile(sizes, 0.1)))]
    if lowest > 0:
        rivals = [ScoreAxis("log"), *([ScoreAxis("logit")] if highest < 1 else []), *rivals]
    used = np.array([_bars_used(axis.forward(scores)) for axis in rivals])
    # Of those that do about as well, the most familiar.
    best = int(np.argmax(used > 0.8 * used.max()))
    return rivals[best] if used[best] > CLEARER * _bars_used(scores) else LINEAR


def _bars_used(places: Floats) -> float:
    """The number of equal bars that would have this histogram's entropy."""
    span = places.max() - places.min()
    bars = np.rint((places - places.min()) / (span or 1) * (BARS - 1)).astype(np.intp)
    return float(np.exp(entr(np.bincount(bars) / len(places)).sum()))
