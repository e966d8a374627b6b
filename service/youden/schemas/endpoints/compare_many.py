"""What `compare-many` takes and returns."""

from typing import Annotated, Self

from pydantic import model_validator

from youden.errors import Unusable, quoted
from youden.schemas.data import Columns, Data
from youden.schemas.fields import IsList, Name, NumberArray, Text
from youden.schemas.measuring import MeasuredAt, Measuring
from youden.schemas.results import Intervals, Number, Part, Result
from youden.stats.inference.intervals import Estimate


class ManyScores(Data):
    """`labels`, and two or more scores of the same rows."""

    named_scores: dict[Name, NumberArray] = {}
    """For each name, each row's score. A row that lacks any of them is missing for all."""

    @model_validator(mode="after")
    def _has_two_scores(self) -> Self:
        if len(self.named_scores) < 2:
            raise Unusable("Give two or more scores of the same rows in `named_scores`.")
        self.refuse("scores", because="`named_scores` holds the scores")
        return self


class ManyScoreColumns(Columns):
    score_columns: Annotated[list[Name], IsList] = []
    """The two or more columns to compare. A row that lacks any of them is missing for all."""

    @model_validator(mode="after")
    def _has_two_scores(self) -> Self:
        if len(self.score_columns) < 2:
            raise Unusable("Name two or more columns in `score_columns`, repeating the option.")
        seen: set[str] = set()
        for name in self.score_columns:
            if name in seen:
                raise Unusable(f"`score_columns` names {quoted(name)} twice. Name it once.")
            seen.add(name)
        return self


class CompareManyOptions(Measuring):
    lower: Annotated[list[Text], IsList] = []
    """The scores whose lower values look positive."""
    reference: Text | None = None
    """The score that each other is compared with. Without it, all pairs are compared."""

    @model_validator(mode="after")
    def _one_way_to_give_directions(self) -> Self:
        if self.direction == "lower":
            self.refuse("lower", because="`direction` is `lower` for all the scores")
        self.refuse_direction("lower")
        return self


class NamedEstimate(Part):
    name: str
    estimate: Estimate


class OmnibusTest(Part):
    method: str | None
    """`hotelling`; with `delong`, `chi_squared`; or `simes`, which combines the differences'
    p-values, when the scores are many or the rows few."""
    statistic: Number
    """On the scale of chi-squared; for `simes`, the largest of the differences' statistics."""
    df: int | None
    """One less than the scores that are no repeat of others; null for `simes`."""
    p_value: Number


class NamedDifference(Part):
    name: str
    baseline: str
    difference: Estimate
    """`name` minus `baseline`. The interval is for this pair alone."""
    statistic: Number
    p_value: Number
    p_value_adjusted: Number
    """By Holm's method, over all of this result's differences."""


class CompareManyResult(Result, Intervals, MeasuredAt):
    measure: str
    estimates: list[NamedEstimate]
    """The best first, and those that are null last."""
    omnibus: OmnibusTest
    """The test that all the scores are equally good."""
    differences: list[NamedDifference]
