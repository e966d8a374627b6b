"""The points of the empirical ROC curve, and which of them to keep."""

import math
from dataclasses import dataclass

import numpy as np

from youden.stats.arrays import Floats, Indices, Numbers, distinct, even_shares, of_one_type
from youden.stats.core.tally import ClassCounts, Tally
from youden.stats.kernels.parallel import on_both
from youden.stats.kernels.thinning import largest_step, thin

END_SHARE = 0.1
"""The share of a thinned curve's points given to each end of each axis."""


@dataclass(slots=True)
class Curve:
    """The mass of each class that is predicted positive at each point, from none to all."""

    true_positives: Numbers
    false_positives: Numbers

    @classmethod
    def of(cls, tally: Tally) -> "Curve":
        return cls(*on_both(ClassCounts.cumulative, tally.positive, tally.negative, len(tally)))

    def __len__(self) -> int:
        return len(self.true_positives)

    def rates(self, points: Indices | slice = slice(None)) -> tuple[Floats, Floats]:
        """FPR and TPR; NaN for a class with no rows."""
        alarms, hits = self.false_positives, self.true_positives
        fpr = alarms[points] / (alarms.item(-1) or math.nan)
        return fpr, hits[points] / (hits.item(-1) or math.nan)

    def best_within(self, fpr: Floats) -> Indices:
        """For each FPR, the point of highest TPR that does not pass it, then of lowest FPR."""
        last = np.searchsorted(self.rates()[0], fpr, side="right") - 1
        return np.searchsorted(self.true_positives, self.true_positives[last])

    def best_reaching(self, tpr: Floats) -> Indices:
        """For each TPR, the point of lowest FPR that reaches it, then of highest TPR."""
        first = np.searchsorted(self.rates()[1], tpr)
        return np.searchsorted(self.false_positives, self.false_positives[first], side="right") - 1

    def thinned(self, most: int) -> Indices:
        """At most so many points (0 for all): even along the path, and log-spaced at the ends."""
        if most == 0 or len(self) <= most:
            return np.arange(len(self))
        points = np.empty(most, np.intp)
        thin(points, *of_one_type(self.false_positives, self.true_positives), int(most * END_SHARE))
        return distinct(points)

    def around(self, point: int, most: int) -> Indices:
        """Both ends, and at most so many points on each side of one, closest together near it."""
        if len(self) <= most:
            return np.arange(len(self))
        reach = np.rint(len(self) ** even_shares(most)).astype(np.intp)
        before, after = np.maximum(point - reach, 0), np.minimum(point + reach, len(self) - 1)
        return distinct(before, np.array([point]), after)

    def near_and_far(self, point: int, near: int, far: int) -> Indices:
        """The points `around` one, and those of the whole curve `thinned`."""
        if len(self) <= max(near, far):
            return np.arange(len(self))
        return distinct(self.around(point, near), self.thinned(far))

    def max_error(self, points: Indices) -> float:
        """How far, along either axis, the whole curve can lie from the line through `points`."""
        if len(points) == len(self):
            return 0.0
        return largest_step(*self.rates(points), points)


def points_for(max_error: float) -> int:
    """Enough for any curve, whose path is 2 long, to be thinned within this error."""
    return int(4 / max_error / (1 - 4 * END_SHARE)) + 3
