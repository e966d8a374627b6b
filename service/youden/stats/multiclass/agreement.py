"""The measures of a confusion matrix of many classes, with influences by the delta method."""

import math
from dataclasses import replace

import numpy as np

from youden.stats.arrays import Floats, Numbers, ratio
from youden.stats.inference.intervals import Estimate
from youden.stats.multiclass.sample import MulticlassSample


class Agreement:
    """Between each row's class and its predicted one."""

    def __init__(self, sample: MulticlassSample, predicted: Numbers, z: float) -> None:
        self.sample, self.z, classes = sample, z, sample.n_classes
        self.cell = sample.codes.astype(np.intp) * classes + predicted
        masses = np.bincount(self.cell, sample.mass, classes * classes).astype(float)
        self.masses = masses.reshape(classes, classes)
        """With a row for each true class."""
        self.matrix = self.masses / masses.sum()
        self.true, self.called = self.matrix.sum(1), self.matrix.sum(0)
        self.right, self.is_right = self.matrix.diagonal(), np.eye(classes)

    def balanced_accuracy(self) -> Estimate:
        """The mean sensitivity of the classes that have rows."""
        present = np.count_nonzero(self.true)
        recall = _divided(self.right, self.true)
        gradient = _divided(self.is_right - recall[:, np.newaxis], self.true[:, np.newaxis])
        return self._estimate(recall.sum() / present, gradient / present, self._size_of_mean())

    def macro_f1(self) -> Estimate:
        """The mean over the classes that are true or predicted of some row."""
        both = self.true + self.called
        f1, present = _divided(2 * self.right, both), np.count_nonzero(both)
        falling = _divided(f1, both)
        gradient = _divided(2 * self.is_right, both) - falling - falling[:, np.newaxis]
        return self._estimate(f1.sum() / present, gradient / present, self._size_of_mean())

    def cohen_kappa(self) -> Estimate:
        """Cohen (1960, Educ Psychol Meas 20:37); Fleiss, Cohen and Everitt's (1969) variance."""
        room = self._unlike(self.true, self.called)
        if not room:
            return Estimate(math.nan)
        value = self._covariance() / room
        return self._beyond_chance(value, (self.is_right - (1 - value) * self._by_chance()) / room)

    def mcc(self) -> Estimate:
        """Gorodkin's (2004, Comput Biol Chem 28:367) form of Matthews' correlation."""
        true, called = self._unlike(self.true, self.true), self._unlike(self.called, self.called)
        scale = math.sqrt(true) * math.sqrt(called)
        if not scale:
            return Estimate(math.nan)
        value = self._covariance() / scale
        spreads = self.true[:, np.newaxis] / true + self.called / called
        return self._beyond_chance(
            value, (self.is_right - self._by_chance()) / scale + value * spreads
        )

    def _unlike(self, one: Floats, other: Floats) -> float:
        """The chance that draws from the two differ, with no 1 - x that could round to 0."""
        return float((np.outer(one, other) * (1 - self.is_right)).sum())

    def _covariance(self) -> float:
        """The agreement beyond chance."""
        wrong = float((self.matrix * (1 - self.is_right)).sum())
        return self._unlike(self.true, self.called) - wrong

    def _by_chance(self) -> Floats:
        """The derivative of the agreement by chance."""
        return np.asarray(self.called[:, np.newaxis] + self.true)

    def _beyond_chance(self, value: float, gradient: Floats) -> Estimate:
        """The interval is that of the accuracy which would give this value at these margins."""
        value, room = min(max(value, -1.0), 1.0), max(self._unlike(self.true, self.called), 0.5)
        room = min(room, ratio(1, 1 - value))
        size = min(self._size_of_mean(), float(self.sample.class_sizes.sum()))
        found = self._estimate(1 - room * (1 - value), gradient * room, size)
        found = found.rescaled(1 / room, 1 - 1 / room)
        assert found.lower is not None
        assert found.upper is not None
        lower, upper = min(max(found.lower, -1.0), value), max(min(found.upper, 1.0), value)
        return replace(found, value=value, lower=lower, upper=upper)

    def _size_of_mean(self) -> float:
        """How many trials a plain mean of the classes' rates is worth."""
        sizes = self.sample.class_sizes[self.true > 0]
        return len(sizes) ** 2 / float(np.sum(1 / sizes))

    def _estimate(self, value: float, gradient: Floats, cautious: float) -> Estimate:
        gradient = np.where(self.matrix > 0, gradient, 0)
        by_row = (gradient - (gradient * self.matrix).sum()).take(self.cell)
        # A class that has shown few hits, or few misses, hides its share of the variance.
        recall = _divided(self.right, self.true)
        events = (self.sample.class_sizes * recall * (1 - recall))[self.true > 0].min()
        return self.sample.estimate(float(value), by_row, cautious, float(events), self.z)


def _divided(top: Floats, bottom: Floats) -> Floats:
    """0 where there is nothing to divide by."""
    return np.asarray(top / np.where(bottom > 0, bottom, np.inf))
