"""What `predictive-values` takes and returns."""

from typing import Annotated, NotRequired, Self, TypeAlias

from pydantic import Field, model_validator

from youden.errors import Unusable
from youden.schemas.fields import IsList, Probability
from youden.schemas.matrix import MatrixIntervals, MatrixMethods, Validated
from youden.schemas.options import Size
from youden.schemas.results import Array, GappedArray, Noted, Number, Part
from youden.stats.confusion.bayes import rates_of_ratios
from youden.stats.inference.intervals import Estimate

LikelihoodRatio: TypeAlias = Annotated[float, Field(ge=0, le=1e15)]


class PredictiveValuesRequest(MatrixMethods, Validated):
    sensitivity: Probability | None = None
    """The share of positives that test positive."""
    specificity: Probability | None = None
    """The share of negatives that test negative."""
    lr_positive: LikelihoodRatio | None = None
    """In place of the two rates: the likelihood ratio of a positive result, which gives PPV."""
    lr_negative: LikelihoodRatio | None = None
    """In place of the two rates: the likelihood ratio of a negative result, which gives NPV."""
    prevalence: Probability | None = None
    """The share of positives where the test is used."""
    prevalence_n: Size | None = None
    """The size of the survey that measured `prevalence`. Intervals then allow for its error."""
    prevalences: Annotated[list[Probability], IsList] = []
    """A sweep, returned as `curve`. Each is taken as known."""

    @property
    def rates(self) -> tuple[float, float] | None:
        """Sensitivity and specificity, if they were given or follow from both ratios."""
        if self.sensitivity is not None and self.specificity is not None:
            return self.sensitivity, self.specificity
        if self.lr_positive is not None and self.lr_negative is not None:
            return rates_of_ratios(self.lr_positive, self.lr_negative)
        return None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.lr_positive is not None or self.lr_negative is not None:
            self.refuse("sensitivity", "specificity", because="a likelihood ratio is given")
        elif self.rates is None:
            raise Unusable(
                "Give `sensitivity` and `specificity`; or `lr_positive`, `lr_negative` or both."
            )
        if self.prevalence is None:
            if not self.prevalences:
                raise Unusable("Give `prevalence`, or a list `prevalences`.")
            self.refuse("prevalence_n", because="there is no `prevalence`")
        if self.n_positive is None:
            because = "intervals need `n_positive` and `n_negative`"
            self.refuse("ratio_ci", because=because)
            if self.prevalence_n is None:
                because += ", or `prevalence_n`"
                self.refuse("confidence_level", "proportion_ci", because=because)
        elif self.rates is None:
            raise Unusable(
                "`n_positive` and `n_negative` need `sensitivity` and `specificity`, or both "
                "likelihood ratios, one on each side of 1. Give those, or remove the sizes."
            )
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
    """The chance that a case with a positive result is positive."""
    npv: Estimate
    """The chance that a case with a negative result is negative."""
    lr_positive: Estimate
    lr_negative: Estimate
    accuracy: Estimate
    predicted_prevalence: Estimate
    """The share that tests positive."""
    pre_test_odds: Number
    """The prevalence, as odds."""
    post_test_odds_positive: Number
    """The odds of being positive after a positive result."""
    post_test_odds_negative: Number
    """The odds of being positive after a negative result."""
