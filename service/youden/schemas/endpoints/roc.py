"""What `roc` takes and returns."""

from typing import Annotated, Literal, NotRequired, Self, TypeAlias

from pydantic import Field, model_validator

from youden.schemas.fields import IsList, Probability
from youden.schemas.options import AreaOptions, Thinned
from youden.schemas.results import Area, Array, GappedArray, Number, Part, Result

Band: TypeAlias = Literal["pointwise", "simultaneous"]


class RocOptions(AreaOptions, Thinned):
    max_error: Annotated[float, Field(ge=1e-9, le=1)] | None = None
    """In place of `max_points`: keep enough points to stay this close to the whole curve."""
    at_thresholds: Annotated[list[float], IsList] = []
    """Return just the points at these thresholds."""
    at_fpr: Annotated[list[Probability], IsList] = []
    """Return just the best attainable point whose FPR does not pass each of these, with limits
    for its TPR: the sensitivity at a specificity of 1 - FPR."""
    at_tpr: Annotated[list[Probability], IsList] = []
    """Return just the best attainable point whose TPR reaches each of these, with limits for its
    FPR: 1 - the specificity at that sensitivity."""
    band: Band | None = None
    """Give confidence limits along the curve. `pointwise` ones hold at each point alone, and
    `simultaneous` ones at all points at once."""

    @property
    def chosen(self) -> list[float]:
        """The thresholds or rates that pick the points; empty for the whole curve."""
        return self.at_thresholds or self.at_fpr or self.at_tpr

    @property
    def wants_limits(self) -> bool:
        return self.ci_method != "none" and bool(self.band or self.at_fpr or self.at_tpr)

    @model_validator(mode="after")
    def _one_choice_of_points(self) -> Self:
        choices = ["at_thresholds", "at_fpr", "at_tpr", "max_error", "max_points"]
        if chosen := next((name for name in choices[:-1] if getattr(self, name)), None):
            choices.remove(chosen)
            self.refuse(*choices, because=f"`{chosen}` already chooses the points")
        if self.binormal_fit == "ordinal":
            self.refuse("at_thresholds", because="an ordinal fit is not on the scores' scale")
        if self.ci_method == "none":
            self.refuse("band", because="`ci_method` is `none`")
        return self


class CurvePoints(Part):
    fpr: GappedArray
    tpr: GappedArray
    thresholds: Array


class CurveLimits(Part):
    tpr_lower: NotRequired[GappedArray]
    """With `at_fpr` or `band`. The limits allow for the threshold being estimated."""
    tpr_upper: NotRequired[GappedArray]
    fpr_lower: NotRequired[GappedArray]
    """With `at_tpr`."""
    fpr_upper: NotRequired[GappedArray]
    band: NotRequired[str]
    """Whether the limits are `pointwise` or `simultaneous`."""


class RocResult(Result, Area, CurvePoints, CurveLimits):
    max_error: Number
    """How far, along either axis, the whole curve can lie from these points' line."""
