"""Checked rows: an outcome, named scores, and how the rows were sampled."""

from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from youden.stats.arrays import Flags, Floats, Indices, Numbers
from youden.stats.core.sample import Sample
from youden.stats.kernels.parallel import taken

SCORE, BASELINE = "score", "baseline"
"""The names of a lone score, and of the one that it is paired with."""


@dataclass(slots=True)
class TwoClasses:
    positive: Flags
    known: Flags | None = None
    """Which rows have a label; None when all do."""

    def take(self, rows: Indices | slice) -> "TwoClasses":
        known = None if self.known is None else taken(self.known, rows)
        return TwoClasses(taken(self.positive, rows), known)


@dataclass(slots=True)
class ManyClasses:
    codes: Numbers
    """Each row's index in `names`."""
    names: list[str]

    def take(self, rows: Indices | slice) -> "ManyClasses":
        return ManyClasses(taken(self.codes, rows), self.names)


Outcome: TypeAlias = TwoClasses | ManyClasses


@dataclass(slots=True)
class Cases:
    outcome: Outcome
    scores: dict[str, Numbers]
    """Floats, or booleans for predictions. Pairing is the case of two."""
    weights: Floats | None = None
    """Sampling weights, all above zero."""
    frequencies: Numbers | None = None
    """How many rows each stands for: integers above zero."""
    clusters: Numbers | None = None
    """Non-negative integer codes, which mean the same in a call's data and in its baseline."""

    def __len__(self) -> int:
        return len(self.first_scores)

    @property
    def first_scores(self) -> Numbers:
        return next(iter(self.scores.values()))

    @property
    def n_labelled(self) -> int:
        known = self.outcome.known if isinstance(self.outcome, TwoClasses) else None
        return len(self) if known is None else int(np.count_nonzero(known))

    def take(self, rows: Indices | slice) -> "Cases":
        design = self.weights, self.frequencies, self.clusters
        return Cases(
            self.outcome.take(rows),
            {name: taken(values, rows) for name, values in self.scores.items()},
            *[None if values is None else taken(values, rows) for values in design],
        )

    def count(self, chosen: Flags | None) -> int:
        """How many rows these stand for."""
        if chosen is None:
            return 0
        if self.frequencies is None:
            return int(np.count_nonzero(chosen))
        return int(self.frequencies[chosen].sum())

    def labelled(self) -> "Cases":
        """The rows whose class is known."""
        outcome = self.outcome
        if not isinstance(outcome, TwoClasses) or outcome.known is None:
            return self
        rows = np.flatnonzero(outcome.known)
        return replace(self, outcome=TwoClasses(outcome.positive)).take(rows)

    def sample(self, score: str | None = None) -> Sample:
        """The binary view of one score, by default the first."""
        cases = self.labelled()
        assert isinstance(cases.outcome, TwoClasses)
        scores = cases.first_scores if score is None else cases.scores[score]
        return Sample(
            cases.outcome.positive, scores, cases.weights, cases.frequencies, cases.clusters
        )
