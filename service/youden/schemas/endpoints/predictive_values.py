"""What `predictive-values` takes and returns."""

from typing import Annotated, NotRequired, Self

from pydantic import model_validator

from youden.errors import Unusable
from youden.schemas.fields import (
    IsList,
    Probability,
)
from youden.schemas.matrix import MatrixIntervals, MatrixMethods
from youden.schemas.options import (
    Size,
)
from youden.schemas.results import Array, GappedArray, Noted, Number, Part
from youden.stats.inference.intervals import Estimate


class PredictiveValuesRequest(MatrixMethods):
    sensitivity: Probability
    specificity: Probability
    prevalence: Probability | None = None
    prevalences: Annotated[list[Probability], IsList] = []
    """A sweep, returned as `curve`."""
    n_positive: Size | None = None
    """With `n_negative`, the sizes of the study behind the two rates. They give intervals."""
    n_negative: Size | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.prevalence is None and not self.prevalences:
            raise Unusable("Give `prevalence`, or a list `prevalences`.")
        if (self.n_positive is None) != (self.n_negative is None):
            raise Unusable("Give both `n_positive` and `n_negative`, or neither.")
        if self.n_positive is None:
            names = "confidence_level", "proportion_ci", "ratio_ci"
            self.refuse(*names, because="intervals need `n_positive` and `n_negative`")
        return self


class PrevalenceCurve(Part):
    prevalence: Array
    ppv: GappedArray
    npv: GappedArray
    ppv_lower: NotRequired[GappedArray]
    ppv_upper: NotRequired[GappedArray]
    npv_lower: NotRequired[GappedArray]
    npv_upper: NotRequired[GappedArray]


class Swept(Part):
    curve: NotRequired[PrevalenceCurve]


class PredictiveValuesResult(Noted, MatrixIntervals, Swept):
    method: str
    ppv: Estimate
    npv: Estimate
    lr_positive: Estimate
    lr_negative: Estimate
    accuracy: Estimate
    predicted_prevalence: Estimate
    pre_test_odds: Number
    post_test_odds_positive: Number
    post_test_odds_negative: Number
