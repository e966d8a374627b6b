"""The binary view of rows: two classes, one score, and how the rows were sampled."""

from dataclasses import dataclass

import numpy as np

from youden.stats.arrays import Flags, Floats, Numbers


@dataclass(slots=True)
class Sample:
    positive: Flags
    scores: Numbers
    """Floats, none of them NaN; or booleans for predictions."""
    weights: Floats | None = None
    """Sampling weights, all above zero."""
    frequencies: Numbers | None = None
    """How many rows each stands for: integers above zero."""
    clusters: Numbers | None = None
    """Non-negative integer codes."""

    def __len__(self) -> int:
        return len(self.positive)

    def mass(self) -> Numbers:
        """What each row adds to its class."""
        if self.weights is None:
            return np.ones(len(self), np.int8) if self.frequencies is None else self.frequencies
        return self.weights if self.frequencies is None else self.weights * self.frequencies

    def squared_mass(self) -> Numbers:
        """What each row adds to a variance: a weight counts squared, a frequency only once."""
        return self.mass() if self.weights is None else self.mass() * self.weights
