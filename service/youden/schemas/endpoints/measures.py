"""What `measures` takes and returns."""

from typing import Literal, NotRequired, Self

from pydantic import model_validator

from youden.schemas.fields import InnerProbability
from youden.schemas.matrix import MatrixIntervals, MatrixMethods
from youden.schemas.options import (
    Directed,
    Prevalent,
)
from youden.schemas.results import Number, Part, Result
from youden.stats.inference.intervals import Estimate


class MeasuresOptions(Directed, MatrixMethods, Prevalent):
    threshold: float | None = None
    """Turns scores into predictions."""
    sampling: Literal["cross_sectional", "case_control", "by_prediction"] | None = None  # type: ignore[assignment]
    """What the study fixed: nothing (`cross_sectional`), the class sizes (`case_control`, the
    default for two samples, histograms and models) or the predictions' (`by_prediction`)."""
    predicted_prevalence: InnerProbability | None = None
    """With `by_prediction`: the share of the population that is predicted positive."""

    @model_validator(mode="after")
    def _design_options_apply(self) -> Self:
        if self.sampling == "by_prediction":
            self.refuse("prevalence", because="it follows from `predicted_prevalence`")
        else:
            self.refuse("predicted_prevalence", because="`sampling` is not `by_prediction`")
        return self


class ConfusionMatrix(Part):
    tp: Number
    fp: Number
    fn: Number
    tn: Number


class MeasuresResult(Result, MatrixIntervals):
    sampling: str
    threshold_used: NotRequired[float]
    confusion_matrix: ConfusionMatrix
    sensitivity: Estimate
    specificity: Estimate
    false_positive_rate: Estimate
    false_negative_rate: Estimate
    ppv: Estimate
    npv: Estimate
    lr_positive: Estimate
    lr_negative: Estimate
    diagnostic_odds_ratio: Estimate
    accuracy: Estimate
    balanced_accuracy: Estimate
    prevalence: Estimate
    predicted_prevalence: Estimate
    youden_j: Estimate
    f1: Estimate
    mcc: Estimate
    """Matthews' correlation of label and prediction."""
    cohen_kappa: Estimate
    """Agreement beyond chance: 0 for none, 1 for a perfect test."""
    lift: Estimate
    """PPV over the prevalence: how much richer in positives the flagged rows are."""
