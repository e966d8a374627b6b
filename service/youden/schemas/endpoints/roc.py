"""What `roc` takes and returns."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from youden.schemas.fields import IsList, Probability
from youden.schemas.options import (
    AreaOptions,
    Thinned,
)
from youden.schemas.results import Area, Array, GappedArray, Number, Result


class RocOptions(AreaOptions, Thinned):
    max_error: Annotated[float, Field(ge=1e-9, le=1)] | None = None
    """In place of `max_points`: keep enough points to stay this close to the whole curve."""
    at_thresholds: Annotated[list[float], IsList] = []
    """Return just the points at these thresholds."""
    at_fpr: Annotated[list[Probability], IsList] = []
    """Return just the best attainable point whose FPR does not pass each of these."""

    @model_validator(mode="after")
    def _one_choice_of_points(self) -> Self:
        choices = ["at_thresholds", "at_fpr", "max_error", "max_points"]
        if chosen := next((name for name in choices[:-1] if getattr(self, name)), None):
            choices.remove(chosen)
            self.refuse(*choices, because=f"`{chosen}` already chooses the points")
        if self.binormal_fit == "ordinal":
            self.refuse("at_thresholds", because="an ordinal fit is not on the scores' scale")
        return self


class RocResult(Result, Area):
    fpr: GappedArray
    tpr: GappedArray
    thresholds: Array
    max_error: Number
    """How far, along either axis, the whole curve can lie from these points' line."""
