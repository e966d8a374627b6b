"""Many scores of the same rows, measured in turn and set against one another."""

from collections.abc import Iterator
from itertools import combinations

from youden.analyses.shared.contrast import Contrast, contrast
from youden.analyses.shared.inference import infer
from youden.analyses.shared.measurement import (
    Measurement,
    take_measure,
)
from youden.analyses.shared.notes import Cause
from youden.data.budget import Budget
from youden.data.cases import Cases
from youden.data.dataset import Dataset
from youden.schemas.endpoints.compare_many import (
    CompareManyOptions,
    OmnibusTest,
)
from youden.stats.arrays import Floats
from youden.stats.discrimination.screening import Screen
from youden.stats.inference.difference import term_of
from youden.stats.inference.intervals import Estimate
from youden.stats.inference.omnibus import joint_test, simes
from youden.stats.inference.score_difference import Term

MOST_JOINT = {"auto": 20, "logit": 20, "delong": 100}
"""A joint test takes time in the square of the scores. Past these, Simes's test takes over."""
SCREENED_AT_ONCE = 100
"""So many scores take under a tenth of a second."""


def score_names(data: Dataset) -> list[str]:
    assert isinstance(data.source, Cases)
    return list(data.source.scores)


class Ranking:
    """Takes each score in turn. With a `reference`, it keeps no other score's tally."""

    def __init__(self, data: Dataset, options: CompareManyOptions, budget: Budget) -> None:
        self.data, self.options, self.budget = data, options, budget
        self.names, self.lower = score_names(data), frozenset(options.lower)
        self.is_joint = len(self.names) <= MOST_JOINT.get(options.ci_method, 0)
        self.estimates: dict[str, Estimate] = {}
        self.causes: dict[str, Cause] = {}
        self.influences: list[tuple[Term, Floats]] = []
        self.like: Measurement | None = None
        """The first score whose measure is defined."""
        self.first_name = self.names[0] if options.reference is None else options.reference
        self.first = self._take(self.first_name)

    def contrasts(self) -> dict[tuple[str, str], Contrast]:
        """In the order of the ranking. Of all pairs, the better score comes first."""
        first, others = self.first_name, [name for name in self.names if name != self.first_name]
        if self.options.reference is not None:
            found = dict(self._against_reference(others))
            return {(name, first): found[name] for name in self.best_first() if name != first}
        taken = {first: self.first} | {name: self._take(name) for name in others}
        pairs = combinations(self.best_first(), 2)
        return {(a, b): self._contrast(taken[a], taken[b]) for a, b in pairs}

    def best_first(self) -> list[str]:
        def rank(name: str) -> tuple[bool, float]:
            value = self.estimates[name].value
            if value is None or name in self.causes:
                return True, 0.0
            return False, self.options.definition.shortfall(value)

        return sorted(self.names, key=rank)

    def omnibus(self, statistics: Floats, p_values: Floats) -> OmnibusTest:
        if self.options.ci_method == "none":
            return {"method": None, "statistic": None, "df": None, "p_value": None}
        test = None
        if self.like and self.like.measured and self.is_joint:
            is_wald, checkpoint = self.options.ci_method == "delong", self.budget.checkpoint
            test = joint_test(
                self.influences, self.like.measured, is_wald=is_wald, checkpoint=checkpoint
            )
        test = test or simes(statistics, p_values)
        return {
            "method": test.method,
            "statistic": test.statistic,
            "df": test.df,
            "p_value": test.p_value,
        }

    def _against_reference(self, names: list[str]) -> Iterator[tuple[str, Contrast]]:
        first, options = self.first, self.options
        needs_rows = self.is_joint or options.ci_method == "bootstrap"
        if needs_rows or first.measured is None or not Screen.suits(first.measured):
            yield from ((name, self._contrast(self._take(name), first)) for name in names)
            return
        assert isinstance(self.data.source, Cases)
        screen, scores = Screen(first.measured), self.data.source.labelled().scores
        for start in range(0, len(names), SCREENED_AT_ONCE):
            self.budget.checkpoint()
            part = names[start : start + SCREENED_AT_ONCE]
            signed = [(scores[name], self._sign(name)) for name in part]
            for name, (measured, joint) in zip(part, screen.measure(signed), strict=True):
                self.estimates[name] = infer(measured, options, self.budget)[0]
                this = Measurement(first.data, first.tally, first.measure, first.setting, measured)
                yield name, contrast(this, first, options, self.budget, paired=True, joint=joint)

    def _sign(self, name: str) -> int:
        return -1 if name in self.lower else self.options.sign

    def _take(self, name: str) -> Measurement:
        self.budget.checkpoint()
        view, sign = self.data.view(name), self._sign(name)
        taken = take_measure(view, self.options, sign, self.options.threshold, self.budget)
        self.estimates[name] = taken.estimate
        if taken.cause:
            self.causes[name] = taken.cause
        elif taken.measured and self.is_joint:
            self.like = self.like or taken
            self.influences.append((term_of(taken.measured), taken.row_influences()))
        return taken

    def _contrast(self, this: Measurement, baseline: Measurement) -> Contrast:
        self.budget.checkpoint()
        return contrast(this, baseline, self.options, self.budget, paired=True)
