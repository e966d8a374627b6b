"""The binary view of rows: two classes, one score, and how the rows were sampled."""

from dataclasses import dataclass, field
from typing import ClassVar, Protocol

import numpy as np

from youden.stats.arrays import Flags, Floats, Indices, Numbers


class EstimatedWeights(Protocol):
    """Factors that let the rows whose class is known stand in for all rows."""

    follows_scores: ClassVar[bool]
    """Whether a row's factor goes with its score, whatever its class."""

    @property
    def known(self) -> Indices: ...

    @property
    def factors(self) -> Floats:
        """One for each known row."""

    def influences(self, own: Floats, mass: Numbers) -> Floats:
        """Every row's influence, from the known rows' own with the factors held fixed."""


@dataclass(frozen=True, slots=True)
class Study:
    """All the rows that a reweighted sample stands for, which are its independent units."""

    rows: "Sample"
    weights: EstimatedWeights
    cluster: Indices | None
    """Their clusters' codes, few of them unused."""

    def sample(self, scores: Numbers) -> "Sample":
        """The rows whose class is known, with one of their scores."""
        rows, known, factors = self.rows, self.weights.known, self.weights.factors
        weights = factors if rows.weights is None else factors * rows.weights[known]
        counted = (None if x is None else x[known] for x in (rows.frequencies, rows.clusters))
        return Sample(rows.positive[known], scores[known], weights, *counted, study=self)

    def by_unit(self, own: Floats) -> Floats:
        """From the sample's influences, values whose squares add up to the variance."""
        rows = self.rows
        influences = self.weights.influences(own, rows.mass())
        if self.cluster is None:
            return np.asarray(influences * np.sqrt(rows.squared_mass(), dtype=float))
        return np.bincount(self.cluster, influences * rows.mass()).astype(float, copy=False)

    @property
    def units(self) -> int:
        rows = self.rows
        if self.cluster is not None:
            return int(np.count_nonzero(np.bincount(self.cluster)))
        return len(rows) if rows.frequencies is None else int(rows.frequencies.sum())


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
    study: Study | None = field(default=None, kw_only=True)
    """Given when the weights were estimated, for censoring or for missing labels."""
    times: Floats | None = field(default=None, kw_only=True)
    """Given when `positive` is whether follow-up ended in the event, at no horizon."""

    def __len__(self) -> int:
        return len(self.positive)

    def part(self, rows: slice) -> "Sample":
        """Of a sample whose weights were not estimated."""
        design = self.weights, self.frequencies, self.clusters
        own = (None if values is None else values[rows] for values in design)
        return Sample(self.positive[rows], self.scores[rows], *own)

    def close_clusters(self) -> Indices | None:
        """Codes from 0, so that a small group of a large sample does not pay for all of its."""
        if self.clusters is None:
            return None
        if len(self) and self.clusters.max() > 2 * len(self):
            return np.unique(self.clusters, return_inverse=True)[1]
        return self.clusters.astype(np.intp, copy=False)

    def mass(self) -> Numbers:
        """What each row adds to its class."""
        if self.weights is None:
            return np.ones(len(self), np.int8) if self.frequencies is None else self.frequencies
        return self.weights if self.frequencies is None else self.weights * self.frequencies

    def squared_mass(self) -> Numbers:
        """What each row adds to a variance: a weight counts squared, a frequency only once."""
        return self.mass() if self.weights is None else self.mass() * self.weights
