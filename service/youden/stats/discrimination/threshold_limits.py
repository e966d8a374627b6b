"""Where the population's own best threshold may lie.

Two thresholds differ only in the rows between them. A score test of those rows tells whether one
is surely better than the other, and the limits enclose all that the chosen one does not beat.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from youden.stats.arrays import LARGEST, Floats, Indices
from youden.stats.core.curve import Curve
from youden.stats.core.tally import ClassCounts, Tally
from youden.stats.discrimination.thresholds import Criterion
from youden.stats.discrimination.tradeoff import Tradeoff, remainder, score_limit
from youden.stats.inference.intervals import normal_tail, to_student
from youden.stats.inference.variance import Influence, spread

MOST_RIVALS = 400
"""So many points on each side of the chosen one are tested, and as many along the whole curve."""


@dataclass(frozen=True, slots=True)
class _Contest:
    """Tests of `gain` x TPR - `loss` x FPR at some points, against its value at `origin`."""

    tally: Tally
    curve: Curve
    points: Indices
    origin: int
    gain: Floats
    loss: Floats

    def margins(self) -> tuple[Floats, Floats]:
        """The variance of each difference, for independent rows, if there truly is none; and how
        much more one row of a class can move it than one of the other."""
        hits, hit_weight = self._between(self.tally.positive, self.curve.true_positives)
        alarms, alarm_weight = self._between(self.tally.negative, self.curve.false_positives)
        variance = self.gain * self.loss * (hits * alarm_weight + alarms * hit_weight)
        return variance, abs(self.gain * hit_weight - self.loss * alarm_weight)

    def _between(self, side: ClassCounts, sums: Floats) -> tuple[Floats, Floats | float]:
        """The class's share between each point and the origin, and that of one row there."""
        shares = abs(sums[self.points] - sums[self.origin]) / side.total
        if not side.weighted or side.squared is None:
            return shares, 1 / side.size
        squared = np.append(0, side.squared.cumsum())
        between = abs(squared[self.points] - squared[self.origin]) / side.total / side.total
        # One typical row is added, for a stretch that has none.
        return shares, (between + side.size**-2) / (shares + 1 / side.size)

    def stretched(self, z: float, first: int, last: int) -> float:
        """The deviate that allows for the clustering of the rows between two points."""
        if not self.tally.is_clustered:
            return z
        influences = []
        place = np.searchsorted(self.points, self.origin)
        factors = self.gain[place], -self.loss[place]
        for side, factor in zip((self.tally.positive, self.tally.negative), factors, strict=True):
            values = np.full(len(self.tally), -float(side.mass[first:last].sum()) / side.total)
            values[first:last] += 1
            influences.append(values * (factor / side.total))
        found = spread(self.tally, Influence(influences[0], influences[1]))
        return to_student(z, found.df) * math.sqrt(found.design_effect)

    def enclosing(self, first: int, last: int) -> tuple[int, int]:
        """From places among the points tested, all the curve's points up to their neighbours."""
        low = self.points[first - 1] + 1 if first else 0
        high = self.points[last + 1] - 1 if last + 1 < len(self.points) else len(self.tally)
        return int(low), int(high)


def optimum_limits(
    tally: Tally, curve: Curve, criterion: Criterion, chosen: int, z: float
) -> tuple[int, int]:
    """The first and the last point that may be the best, for a criterion with no target."""
    points = curve.near_and_far(chosen, MOST_RIVALS, MOST_RIVALS)
    fpr, tpr = curve.rates(points)
    merit, place = criterion.merit(fpr, tpr), int(np.searchsorted(points, chosen))
    # Half a row from the corner, where the distance to it has no gradient.
    positives, negatives = tally.positive.size, tally.negative.size
    gain, loss = criterion.gradient(
        np.maximum(fpr, 0.5 / negatives), np.minimum(tpr, 1 - 0.5 / positives)
    )
    contest = _Contest(
        tally, curve, points, chosen, (gain + gain[place]) / 2, (loss + loss[place]) / 2
    )
    variance, unevenness = contest.margins()
    # Half a row is forgiven where one class's rows count for more, and so come in coarse steps.
    shortfall = merit[place] - merit - unevenness / 2
    # Where the gradient turns, the rows that both thresholds flag move the optimum too.
    shared = (gain - gain[place]) ** 2 * tpr[place] * (1 - tpr[place]) / positives
    shared += (loss - loss[place]) ** 2 * fpr[place] * (1 - fpr[place]) / negatives
    if shared.any():
        shared *= contest.stretched(z, 0, chosen) ** 2

    def unbeaten(deviate: float) -> tuple[int, int]:
        places = np.flatnonzero(shortfall <= np.sqrt(deviate * deviate * variance + shared))
        return contest.enclosing(places[0], places[-1])

    # A rival can only be found worse, so the test of the rows between is one-sided.
    one_sided = max(-float(ndtri(2 * normal_tail(z))), 0.0)
    found = unbeaten(one_sided)
    return unbeaten(contest.stretched(one_sided, *found)) if tally.is_clustered else found


def ppv_limits(
    tradeoff: Tradeoff, criterion: Criterion, chosen: int, z: float
) -> tuple[tuple[int, int], tuple[float, float]]:
    """The first and last point that may be the last to meet a PPV; and limits of its TPR."""
    tally, curve = tradeoff.tally, tradeoff.curve
    points = curve.near_and_far(chosen, MOST_RIVALS, MOST_RIVALS)
    gain = (1 - criterion.target) * criterion.prevalence
    loss = criterion.target * (1 - criterion.prevalence)
    contest = _Contest(tally, curve, points, 0, *(np.full(len(points), x) for x in (gain, loss)))
    fpr, tpr = curve.rates(points)
    variance, unevenness = contest.margins()
    errors = np.sqrt(variance) * (contest.stretched(z, 0, chosen) / z if z else 1) + 1e-100
    surplus = gain * tpr - loss * fpr
    deviates = (surplus - surplus.clip(-unevenness / 2, unevenness / 2)) / errors
    first = int(np.flatnonzero(deviates > z).max(initial=0))
    last = int(np.flatnonzero(deviates >= -z).max(initial=first))

    # The hits that lift the PPV lift the sensitivity too, so the two errors are correlated.
    size = tradeoff.sizes(np.array([chosen])).after_df(z).free
    within = slice(first, last + 1)
    rates = tpr[within]
    correlation = np.minimum(gain * np.sqrt(rates * (1 - rates) / size) / errors[within], 1)
    to_fail, to_pass = np.append(deviates[1:], -z)[within], -deviates[within]
    lower, upper = (
        score_limit(rates, size, side * remainder(z, taken.clip(correlation * z, z), correlation))
        for side, taken in ((-1, to_fail), (1, to_pass))
    )
    return contest.enclosing(first, last), (float(lower.min()), float(upper.max()))


def scores_enclosing(tally: Tally, first: int, last: int) -> tuple[float, float]:
    """Increasing limits of all the thresholds that give these points; infinite past the data."""
    strict, lenient = tally.sign * math.inf, -tally.sign * math.inf
    if first > 0:
        entry = slice(first - 1, first)
        strict = float((tally.scores(entry) if tally.peaks is None else tally.peaks[entry])[0])
    if last < len(tally):
        lenient = float(tally.scores(slice(last, last + 1))[0])
    lower, upper = (
        math.copysign(math.inf, end) if abs(end) == LARGEST else end
        for end in sorted((strict, lenient))
    )
    return lower, upper
