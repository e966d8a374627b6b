"""Checked rows: an outcome, named scores, and how the rows were sampled."""

from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from youden.caching import cached_property
from youden.stats.arrays import Flags, Floats, Numbers
from youden.stats.core.sample import Sample, Study
from youden.stats.kernels.codes import Rows, taken
from youden.stats.reweighting.censoring import CensoringWeights
from youden.stats.reweighting.verification import VerificationWeights

SCORE, BASELINE = "score", "baseline"
"""The names of a lone score, and of the one that it is paired with."""


@dataclass(slots=True)
class TwoClasses:
    positive: Flags
    known: Flags | None = None
    """Which rows have a label; None when all do."""
    is_adjusted: bool = False
    """Whether labelled rows stand in for the others, which are otherwise left out."""

    def take(self, rows: Rows) -> "TwoClasses":
        known = None if self.known is None else taken(self.known, rows)
        return TwoClasses(taken(self.positive, rows), known, self.is_adjusted)


@dataclass(slots=True)
class ManyClasses:
    codes: Numbers
    """Each row's index in `names`."""
    names: list[str]

    def take(self, rows: Rows) -> "ManyClasses":
        return ManyClasses(taken(self.codes, rows), self.names)


@dataclass(slots=True)
class FollowUp:
    event: Flags
    """Whether follow-up ended in the event. If not, the row is censored."""
    times: Floats
    horizon: float | None
    """The time by which an event makes a row positive."""

    def take(self, rows: Rows) -> "FollowUp":
        return FollowUp(taken(self.event, rows), taken(self.times, rows), self.horizon)

    def censored(self) -> Flags:
        """The rows whose class at the horizon is not known."""
        return ~self.event if self.horizon is None else ~self.event & (self.times <= self.horizon)


Outcome: TypeAlias = TwoClasses | ManyClasses | FollowUp


@dataclass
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

    def take(self, rows: Rows) -> "Cases":
        return Cases(
            self.outcome.take(rows),
            {name: taken(values, rows) for name, values in self.scores.items()},
            None if self.weights is None else taken(self.weights, rows),
            None if self.frequencies is None else taken(self.frequencies, rows),
            None if self.clusters is None else taken(self.clusters, rows),
        )

    def count(self, chosen: Flags | None) -> int:
        """How many rows these stand for."""
        if chosen is None:
            return 0
        if self.frequencies is None:
            return int(np.count_nonzero(chosen))
        return int(self.frequencies[chosen].sum())

    def with_only(self, score: str | None) -> "Cases":
        """The same rows with one score, by default the first."""
        if len(self.scores) == 1:
            return self
        name = next(iter(self.scores)) if score is None else score
        return replace(self, scores={name: self.scores[name]})

    def labelled(self) -> "Cases":
        """The rows whose class is known."""
        outcome = self.outcome
        if not isinstance(outcome, TwoClasses) or outcome.known is None:
            return self
        rows = np.flatnonzero(outcome.known)
        return replace(self, outcome=TwoClasses(outcome.positive)).take(rows)

    @property
    def is_reweighted(self) -> bool:
        """Whether some rows' class is not known, and others stand in for them."""
        outcome = self.outcome
        if isinstance(outcome, FollowUp):
            return outcome.horizon is not None and bool(outcome.censored().any())
        is_adjusted = isinstance(outcome, TwoClasses) and outcome.is_adjusted
        return is_adjusted and self.n_labelled < len(self)

    @property
    def lacks_stand_ins(self) -> bool:
        """Whether no rows can do that, so that the binary view is empty."""
        return self.is_reweighted and self._study is None

    def sample(self, score: str | None = None) -> Sample:
        """The binary view of one score, by default the first."""
        if not self.is_reweighted:
            return self.with_only(score).labelled()._as_sample(None)
        if self._study is None:
            return self.with_only(score).take(slice(0))._as_sample(None)
        return self._study.sample(self.first_scores if score is None else self.scores[score])

    def follow_up(self, score: str | None = None) -> Sample:
        """One score with every row's time, whatever the horizon."""
        assert isinstance(self.outcome, FollowUp)
        event, times = self.outcome.event, self.outcome.times
        return replace(self._as_sample(score), positive=event, times=times)

    def _as_sample(self, score: str | None) -> Sample:
        outcome = self.outcome
        assert not isinstance(outcome, ManyClasses)
        if isinstance(outcome, TwoClasses):
            positive = outcome.positive
        else:
            horizon = np.inf if outcome.horizon is None else outcome.horizon
            positive = outcome.event & (outcome.times <= horizon)
        scores = self.first_scores if score is None else self.scores[score]
        return Sample(positive, scores, self.weights, self.frequencies, self.clusters)

    @cached_property
    def _study(self) -> Study | None:
        """One set of weights serves all the scores, so that they stay paired."""
        outcome, rows = self.outcome, self._as_sample(None)
        weights: CensoringWeights | VerificationWeights | None = None
        if isinstance(outcome, TwoClasses) and outcome.known is not None:
            counts = replace(rows, weights=None).mass()
            scores = list(self.scores.values())
            weights = VerificationWeights.of(scores, outcome.known, rows.mass(), counts)
        elif isinstance(outcome, FollowUp):
            times, horizon = outcome.times, outcome.horizon
            if horizon is not None and times.max() > horizon:
                weights = CensoringWeights.at(times, outcome.event, rows.mass(), horizon)
        return None if weights is None else Study(rows, weights, rows.close_clusters())
