"""One body of checked data, in any form: what an analysis reads."""

from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

import numpy as np

from youden.caching import cached_property
from youden.data.cases import BASELINE, SCORE, Cases, FollowUp, TwoClasses
from youden.data.neighbours import Neighbours
from youden.stats.arrays import Numbers
from youden.stats.core.counting import tally_follow_up, tally_rows
from youden.stats.core.sample import Sample
from youden.stats.core.tally import Tally, in_precision
from youden.stats.discrimination.binormal import Binormal
from youden.stats.summary.summary import Summary

Form: TypeAlias = Literal[
    "rows", "two_samples", "histogram", "binormal", "summaries", "predictions", "confusion_matrix"
]
SCORED_FORMS = frozenset[Form]({"rows", "two_samples", "histogram", "summaries"})
PREDICTED_FORMS = frozenset[Form]({"predictions", "confusion_matrix"})
PROBABILITY_SLACK = 1e-4
"""How far outside 0 to 1 a probability may lie, as a softmax in single precision leaves it."""
_TOO_FEW_TO_SORT = 16
"""Up to here, taking every score as distinct misjudges a cost by little."""


def form_of(scores: Numbers) -> Form:
    return "rows" if scores.dtype.kind == "f" else "predictions"


@dataclass
class Dataset:
    form: Form
    source: Cases | Summary | Binormal | Tally
    """A tally here has the direction `higher`."""
    positive_label: str | None = None
    n_dropped: int = 0
    n_missing_label: int = 0
    is_case_control: bool = False
    """Whether the form's class sizes say nothing of the prevalence, unless the caller says so."""
    score: str | None = None
    """Set in the view of one among several scores, whose tallies keep the way back to rows."""
    neighbours: Neighbours | None = field(default=None, init=False)
    place: int = field(default=0, init=False)
    """For a group's rows: those that are tallied with them, and its place among those."""
    _tallies: dict[int, Tally] = field(default_factory=dict, init=False)

    @property
    def is_predicted(self) -> bool:
        return self.form in PREDICTED_FORMS

    @cached_property
    def sample(self) -> Sample:
        """For rows: the labelled ones, with one score."""
        assert isinstance(self.source, Cases)
        return self.source.sample(self.score)

    def view(self, score: str) -> "Dataset":
        """The same rows with one of their scores. It is the caller's to keep, or to let go."""
        assert isinstance(self.source, Cases)
        return replace(self, form=form_of(self.source.scores[score]), score=score)

    @cached_property
    def pair(self) -> "tuple[Dataset, Dataset] | None":
        """The views of a score and of its baseline, if the rows have one."""
        if isinstance(self.source, Cases) and BASELINE in self.source.scores:
            return self.view(SCORE), self.view(BASELINE)
        return None

    def emptied(self) -> "Dataset":
        """Data like this, with no rows."""
        scores = np.zeros(0, bool if self.is_predicted else float)
        source = Cases(TwoClasses(np.zeros(0, bool)), {SCORE: scores})
        if isinstance(self.source, Cases):
            source = self.source.take(slice(0))
        return replace(self, source=source, n_dropped=0, n_missing_label=0)

    def model(self, sign: int) -> Binormal | None:
        return replace(self.source, sign=sign) if isinstance(self.source, Binormal) else None

    def tally(self, sign: int) -> Tally:
        """Built once, however many analyses read it. A model has none."""
        if sign not in self._tallies:
            match self.source:
                case Cases() if self.neighbours:
                    tally = self.neighbours.tally(self.place, sign)
                case Cases():
                    tally = tally_rows(self.sample, sign, keep_rows=self.score is not None)
                case Summary():
                    tally = self.source.tally(sign)
                case Tally():
                    tally = self.source if sign == 1 else self.source.reversed()
            self._tallies[sign] = tally
        return self._tallies[sign]

    @property
    def horizon(self) -> float | None:
        outcome = self.source.outcome if isinstance(self.source, Cases) else None
        return outcome.horizon if isinstance(outcome, FollowUp) else None

    def follow_up_tally(self, sign: int) -> Tally:
        """For rows with times: every row, with whether it had the event."""
        assert isinstance(self.source, Cases)
        return tally_follow_up(self.source.follow_up(self.score), sign)

    def n_entries(self, sign: int) -> int:
        """At least the tally's length, for reckoning costs."""
        if isinstance(self.source, Cases) and len(self.source) <= _TOO_FEW_TO_SORT:
            return len(self.source)
        return len(self.tally(sign))

    def cut(self, threshold: float | None, sign: int) -> tuple[Tally, int, float | None]:
        """A tally, its point at the threshold, and the threshold used. Predictions need none."""
        if threshold is None:
            return self.tally(1), 1, None
        if isinstance(self.source, Cases):  # no sort is needed
            scores = self.sample.scores
            reaches = np.greater_equal if sign == 1 else np.less_equal
            predictions = reaches(scores, in_precision(np.array(threshold), scores.dtype.type))
            sample = replace(self.sample, scores=predictions)
            return tally_rows(sample, 1, keep_rows=self.score is not None), 1, threshold
        tally = self.tally(sign)
        points, used = tally.locate(np.array([threshold]))
        return tally, int(points[0]), float(used[0])

    @cached_property
    def _outside_unit(self) -> float:
        """How far the scores reach past 0 or 1."""
        if isinstance(self.source, Cases):
            scores = self.sample.scores
            lowest, highest = float(scores.min(initial=0)), float(scores.max(initial=1))
        elif len(tally := self.tally(1)):
            (highest,), (lowest,) = tally.scores(slice(1)), tally.scores(slice(-1, None))
            # Scores of exactly 1 need a bin that reaches past it, but not by a whole bin of ten.
            highest = np.inf if tally.centres()[0] >= 1.1 else highest
        else:
            return 0.0
        return max(-lowest, highest - 1)

    def as_probabilities(self) -> "Dataset | None":
        """This data with its scores held to 0 and 1; None if they are no probabilities."""
        if isinstance(self.source, Binormal) or self._outside_unit > PROBABILITY_SLACK:
            return None
        if self._outside_unit <= 0 or not isinstance(self.source, Cases):
            return self
        held = replace(self)
        held.sample = replace(self.sample, scores=self.sample.scores.clip(0, 1))
        return held
