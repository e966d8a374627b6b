"""What `thresholds` takes and returns."""

from typing import Annotated, NotRequired, Self, TypeAlias

from pydantic import Field, model_validator

from youden.errors import Unusable
from youden.schemas.fields import Probability
from youden.schemas.options import Confident, Directed, Prevalent, Resampled
from youden.schemas.results import Design, Number, Part, Result
from youden.stats.discrimination.thresholds import CriterionName
from youden.stats.inference.intervals import Estimate

ErrorCost: TypeAlias = Annotated[float, Field(ge=1e-50, le=1e50)]


class ThresholdsOptions(Directed, Confident, Prevalent, Resampled):
    criterion: CriterionName = "youden"
    """What makes a threshold best. `youden` is the highest sensitivity + specificity."""
    cost_fp: ErrorCost = 1
    """With `cost`: the cost of a false positive."""
    cost_fn: ErrorCost = 1
    """With `cost`: the cost of a false negative."""
    target: Probability | None = None
    """With a `min_` criterion: the least that is acceptable."""
    assured: bool = False
    """Hold the lower confidence limit to the target, not just the estimate."""
    expected: bool = True
    """Whether to resample for the out-of-sample sensitivity and specificity."""

    @model_validator(mode="after")
    def _criterion_options_apply(self) -> Self:
        because = f"`criterion` is `{self.criterion}`"
        if self.criterion != "cost":
            self.refuse("cost_fp", "cost_fn", because=because)
        if not self.criterion.startswith("min_"):
            self.refuse("target", "assured", because=because)
        elif self.target is None:
            raise Unusable(f"`{self.criterion}` needs a `target`, such as 0.9.")
        if not self.expected:
            self.refuse("replicates", "seed", because="`expected` is false")
        return self


class OperatingPoint(Part):
    threshold: float
    sensitivity: Estimate
    specificity: Estimate
    ppv: Estimate
    npv: Estimate


class Expected(Part):
    """What a threshold chosen in this way gives on new data."""

    sensitivity: Number
    specificity: Number


class OutOfSample(Part):
    expected: Expected | None
    replicates: NotRequired[int]
    seed: NotRequired[int]


class ThresholdInterval(Part):
    """Confidence limits for the population's own best threshold; null where the data sets none."""

    lower: Number
    upper: Number


class Targeted(Part):
    at_target: NotRequired[Estimate]
    """The best sensitivity that meets the target; for `min_sensitivity`, the best specificity.
    Its interval allows for the threshold being estimated, which those in `best` do not."""


class ThresholdsResult(Result, Design, OutOfSample, Targeted):
    criterion: str
    confidence_level: float
    best: list[OperatingPoint]
    """Every tied optimum, by increasing threshold."""
    threshold_interval: ThresholdInterval | None
    ks: Number
    """The largest gap between the classes' distribution functions."""
