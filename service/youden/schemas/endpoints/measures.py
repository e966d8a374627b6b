"""What `measures` takes and returns."""

from typing import Literal, NotRequired, Self

from pydantic import model_validator

from youden.schemas.fields import InnerProbability
from youden.schemas.matrix import MatrixIntervals, MatrixMethods
from youden.schemas.options import Directed, Prevalent, Size
from youden.schemas.results import Number, Part, Result
from youden.stats.inference.intervals import Estimate


class MeasuresOptions(Directed, MatrixMethods, Prevalent):
    threshold: float | None = None
    """Turns scores into predictions."""
    top_k: Size | None = None
    """In place of `threshold`: predict this many of the most positive-looking rows positive, with
    any that tie with the last. Rows count by their frequencies and weights, in each group apart."""
    sampling: Literal["cross_sectional", "case_control", "by_prediction"] | None = None  # type: ignore[assignment]
    """What the study fixed: nothing (`cross_sectional`), the class sizes (`case_control`, the
    default for two samples, histograms and models) or the predictions' (`by_prediction`)."""
    predicted_prevalence: InnerProbability | None = None
    """With `by_prediction`: the share of the population that is predicted positive."""

    @model_validator(mode="after")
    def _design_options_apply(self) -> Self:
        if self.threshold is not None:
            self.refuse("top_k", because="`threshold` is given")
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
    """As `threshold`, it gives these predictions again."""
    confusion_matrix: ConfusionMatrix
    sensitivity: Estimate
    specificity: Estimate
    false_positive_rate: Estimate
    false_negative_rate: Estimate
    ppv: Estimate
    npv: Estimate
    lr_positive: Estimate
    """How many times as often a positive is predicted positive as a negative is."""
    lr_negative: Estimate
    """How many times as often a positive is predicted negative as a negative is."""
    diagnostic_odds_ratio: Estimate
    accuracy: Estimate
    balanced_accuracy: Estimate
    prevalence: Estimate
    predicted_prevalence: Estimate
    """The share that is predicted positive."""
    youden_j: Estimate
    """Sensitivity plus specificity, less 1."""
    f1: Estimate
    mcc: Estimate
    """Matthews' correlation of label and prediction."""
    cohen_kappa: Estimate
    """Agreement beyond chance: 0 for none, 1 for a perfect test."""
    lift: Estimate
    """PPV over the prevalence: how much richer in positives the flagged rows are."""
