"""What `compare` takes and returns."""

from typing import Annotated, NotRequired, Self

from pydantic import Field, model_validator

from youden.errors import Unusable
from youden.schemas.data import PredictedColumns, PredictedData
from youden.schemas.fields import Name, NumberArray, Text, ValueArray
from youden.schemas.measuring import MeasuredAt, Measuring
from youden.schemas.options import Direction
from youden.schemas.results import Counts, Intervals, Number, Part, Result
from youden.stats.inference.difference import Alternative
from youden.stats.inference.intervals import Estimate


class ComparedData(PredictedData):
    baseline_scores: NumberArray | None = None
    """A second score of the same rows, for a paired comparison."""
    baseline_predictions: ValueArray | None = None
    """The baseline's predicted class for each of the same rows."""
    baseline: PredictedData | None = None
    """Other data, for an unpaired comparison. It is read as this data is, unless it says."""


class ComparedColumns(PredictedColumns):
    baseline_score_column: Name | None = None
    """A second score of the same rows, for a paired comparison."""
    baseline_prediction_column: Name | None = None
    """The column of the baseline's predicted classes."""
    split_column: Name | None = None
    """For an unpaired comparison: the column that tells the baseline's rows from the rest."""
    baseline_value: Text | None = None
    """The baseline's value in `split_column`."""


class CompareOptions(Measuring):
    baseline_direction: Direction | None = None
    """By default, `direction`."""
    baseline_threshold: float | None = None
    """By default, `threshold`."""
    alternative: Alternative = "two_sided"
    """`less` tests difference < -margin, a real drop; `greater` tests difference > -margin."""
    margin: Annotated[float, Field(ge=0, le=1e12)] = 0
    """The drop that a one-sided test lets pass, in the measure's own units."""

    @model_validator(mode="after")
    def _test_options_apply(self) -> Self:
        if self.definition.reads != "predictions":
            self.refuse("baseline_threshold", because=f"`measure` is `{self.measure}`")
        if self.alternative == "two_sided":
            self.refuse("margin", because="it needs `alternative` `less` or `greater`")
        if self.margin > 1 and self.definition.bounds[1] <= 1:
            raise Unusable(
                f"`margin` should be a fraction, not a percentage: send {self.margin / 100:.12g}."
            )
        self.refuse_direction("baseline_direction")
        if self.ci_method == "none":
            self.refuse("alternative", because="with `ci_method` `none` there is no test")
        return self


class BaselineCut(Part):
    baseline_threshold_used: NotRequired[float]


class Adjusted(Part):
    p_value_adjusted: NotRequired[Number]
    """In a group: by Holm's method, over all groups."""


class Discordant(Part):
    """Rows that one side alone gets right or, for `predicted_prevalence`, predicts positive."""

    only_this: int
    only_baseline: int


class PairedRates(Part):
    discordant: NotRequired[Discordant]
    mcnemar_p_value: NotRequired[Number]
    """McNemar's exact test that two paired rates are equal. It is always two-sided."""


class CompareResult(Result, Intervals, MeasuredAt, BaselineCut, Adjusted, PairedRates):
    measure: str
    paired: bool
    alternative: str
    margin: float
    estimate: Estimate
    baseline_estimate: Estimate
    difference: Estimate
    """This minus the baseline."""
    statistic: Number
    """The test's standard normal deviate; for unpaired `delong`, Welch's t."""
    p_value: Number
    baseline_direction: Direction
    baseline: Counts | None
