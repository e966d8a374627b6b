"""The points of the empirical ROC curve, and which of them to keep."""

from dataclasses import dataclass

import numpy as np

from youden.stats.arrays import Flags, Floats, Indices, Numbers
from youden.stats.core.tally import ClassCounts, Tally
from youden.stats.kernels.parallel import on_both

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
        fpr, tpr = (
            mass[points] / (mass[-1] or np.nan)
            for mass in (self.false_positives, self.true_positives)
        )
        return fpr, tpr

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
        classes = [mass for mass in (self.false_positives, self.true_positives) if mass[-1]]
        per_end = int(most * END_SHARE)
        near_end = np.geomspace(0.5 / len(self), 0.05, per_end)
        kept = [np.array([0, len(self) - 1])]
        for mass in classes:
            targets = np.concatenate((near_end, 1 - near_end)) * mass[-1]
            # Whole targets spare numpy a float copy of the counts.
            after = np.searchsorted(mass, targets.astype(mass.dtype), side="right")
            kept.append(np.maximum(after - 1, 0))
        steps = most - 2 * per_end * len(classes) - 1
        kept.append(_nearest_along_path(classes, np.arange(1, steps) * (len(classes) / steps)))
        return np.unique(np.concatenate(kept))

    def around(self, point: int, most: int) -> Indices:
        """Both ends, and at most so many points on each side of one, closest together near it."""
        if len(self) <= most:
            return np.arange(len(self))
        reach = np.rint(len(self) ** np.linspace(0, 1, most)).astype(np.intp)
        return np.unique(np.clip(point + np.concatenate((-reach, [0], reach)), 0, len(self) - 1))

    def max_error(self, points: Indices) -> float:
        """How far, along either axis, the whole curve can lie from the line through `points`."""
        if len(points) == len(self):
            return 0.0
        return largest_step(*self.rates(points), skips=np.diff(points) > 1)


def largest_step(fpr: Floats, tpr: Floats, skips: Flags | bool = True) -> float:
    """A monotone curve stays in the rectangle between two of its points, which bounds its error."""
    across, up = np.diff(fpr), np.diff(tpr)
    return float(np.maximum(across, up)[skips & (across > 0) & (up > 0)].max(initial=0.0))


def points_for(max_error: float) -> int:
    """Enough for any curve, whose path is 2 long, to be thinned within this error."""
    return int(4 / max_error / (1 - 4 * END_SHARE)) + 3


def _nearest_along_path(classes: list[Numbers], targets: Numbers) -> Indices:
    """The point nearest each distance along the path, so that a long jump keeps both its ends."""

    def distance(points: Indices) -> Floats:
        return np.asarray(sum(mass[points] / mass[-1] for mass in classes))

    # Bisection reads a few thousand points, where building the path would write them all.
    low, high = np.zeros(len(targets), np.intp), np.full(len(targets), len(classes[0]) - 1)
    for _ in range(len(classes[0]).bit_length()):
        middle = (low + high) // 2
        is_short = distance(middle) < targets
        low, high = np.where(is_short, middle, low), np.where(is_short, high, middle)
    return np.where(targets - distance(low) < distance(high) - targets, low, high)
