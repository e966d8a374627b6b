"""What `compare-groups` takes and returns."""

from typing import Annotated, Literal, NotRequired, Self

from pydantic import BeforeValidator, Field, model_validator

from youden.schemas.fields import IsList, Text
from youden.schemas.grouping import MOST_KEYS
from youden.schemas.measuring import Measuring
from youden.schemas.results import Intervals, Noted, Number, Result
from youden.stats.inference.intervals import Estimate


def _as_values(given: object) -> object:
    """One value may stand alone, or a whole key be given. Null is the key of rows with none."""
    if isinstance(given, dict):
        return [f"{name}={'' if value is None else value}" for name, value in given.items()]
    values = given if isinstance(given, list | tuple) else [given]
    return ["" if value is None else value for value in values]


class CompareGroupsOptions(Measuring):
    reference: Annotated[
        list[Text], Field(max_length=MOST_KEYS + 1), BeforeValidator(_as_values), IsList
    ] = []
    """The group that the others are compared with: its value of each key, in their order or as
    `name=value`. By default each group is compared with the rest."""
    average: Literal["equal", "rows", "positives"] = "equal"
    """What a group counts for in `mean`: the same as any other, its rows or its positives."""
    groups_are: Literal["fixed", "sampled"] | None = None
    """Whether `mean` is about just these groups, or about all that they are a sample of, such as
    all users. The default is `sampled` from 30 groups."""
    list_groups: bool = True
    """False leaves out `groups`, for when there are very many."""

    def lists_groups(self) -> bool:
        return self.list_groups

    @model_validator(mode="after")
    def _group_options_apply(self) -> Self:
        if not self.list_groups:
            self.refuse("reference", because="`list_groups` is false")
        if self.ci_method == "bootstrap":
            because = "limits that hold for all groups at once lie beyond a bootstrap's replicates"
            self.refuse("ci_method", because=because)
        return self


class ComparedGroup(Noted):
    key: dict[str, str | None]
    estimate: Estimate
    difference: Estimate
    """This group less the reference, or less the rest."""
    p_value: Number
    p_value_adjusted: Number
    """By Holm's method, for all the groups' differences."""
    n_positive: int | None
    n_negative: int | None
    threshold_used: NotRequired[float]


class Combined(Result, Intervals):
    mean: Estimate
    """Of the groups' estimates, weighted as `average` says."""
    gap: Estimate
    """The highest group less the lowest."""
    ratio: Estimate
    """The lowest group over the highest."""
    overall: Estimate
    """The measure of all rows together."""
    p_value: Number
    """Of the test that all groups are equal."""
    n_groups: int
    n_undefined: int
    """Groups that have no estimate, such as an AUC of one class. They are left out."""
    measure: str
    average: str
    groups_are: str


class CompareGroupsResult(Combined):
    reference: NotRequired[dict[str, str | None]]
    """The reference's key."""
    groups: NotRequired[list[ComparedGroup]]
