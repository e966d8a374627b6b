"""What `prevalence` takes and returns."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from youden.errors import Unusable
from youden.schemas.fields import Probability
from youden.schemas.matrix import ProportionMethods, Validated
from youden.schemas.options import Size
from youden.schemas.results import Noted
from youden.stats.inference.intervals import Estimate


class PrevalenceRequest(ProportionMethods, Validated):
    test_positive: Annotated[int, Field(ge=0, le=10**15)]
    """How many in the survey tested positive."""
    n_tested: Size
    """How many the survey tested."""
    sensitivity: Probability
    """The share of positives that test positive."""
    specificity: Probability
    """The share of negatives that test negative."""

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if self.test_positive > self.n_tested:
            raise Unusable("`test_positive` is more than `n_tested`. Check the two counts.")
        if self.sensitivity + self.specificity <= 1:
            raise Unusable(
                "`sensitivity` and `specificity` must add up to more than 1: a test that is no "
                "better than chance says nothing of the prevalence. If its results are the wrong "
                "way round, swap them."
            )
        return self


class PrevalenceResult(Noted):
    method: str
    """`lang_reiczigel` allows for the validation study's size; `rogan_gladen` takes the
    sensitivity and the specificity as known."""
    confidence_level: float
    proportion_ci: str
    prevalence: Estimate
    """The share that is truly positive."""
    apparent_prevalence: Estimate
    """The share that tested positive."""
    ppv: Estimate
    """Of those surveyed who test positive, the share that is truly positive."""
    npv: Estimate
    """Of those surveyed who test negative, the share that is truly negative."""
