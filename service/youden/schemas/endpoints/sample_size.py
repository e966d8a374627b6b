"""What `sample-size` takes and returns."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from youden.errors import Unusable
from youden.schemas.fields import (
    InnerProbability,
    Probability,
    Request,
)
from youden.schemas.options import (
    Sampling,
)
from youden.schemas.results import Noted


class SampleSizeRequest(Request):
    auc: InnerProbability | None = None
    """The AUC to tell from 0.5."""
    power: InnerProbability = 0.8
    alpha: InnerProbability = 0.05
    alternative: Literal["two_sided", "greater"] = "two_sided"
    negatives_per_positive: Annotated[float, Field(ge=1e-6, le=1e9)] = 1
    sensitivity: Probability | None = None
    """The sensitivity that is anticipated."""
    specificity: Probability | None = None
    half_width: Annotated[float, Field(ge=1e-6, lt=0.5)] | None = None
    """Half the width wanted of each rate's interval."""
    confidence_level: InnerProbability = 0.95
    sampling: Sampling | None = None
    """`cross_sectional`, the default when `prevalence` is given, recruits without regard to
    class, so that the prevalence sets the classes' shares."""
    prevalence: InnerProbability | None = None

    @model_validator(mode="after")
    def _has_one_aim(self) -> Self:
        if self.auc is not None:
            names = "sensitivity", "specificity", "half_width", "confidence_level"
            self.refuse(*names, because="`auc` is given")
            if self.auc <= 0.5:
                raise Unusable("`auc` must be above 0.5, which is chance.")
            if self.alpha > 0.5 or self.power <= self.alpha:
                raise Unusable("`alpha` must be at most 0.5, and `power` above it.")
        elif self.half_width is None or self.sensitivity is None is self.specificity:
            raise Unusable("Give `auc`; or `half_width` with `sensitivity`, `specificity` or both.")
        else:
            self.refuse(
                "power", "alternative", "negatives_per_positive", because="`half_width` is given"
            )
            if self.confidence_level != 0.95:
                self.refuse("alpha", because="`confidence_level` says the same")
        if self.sampling == "case_control":
            self.refuse("prevalence", because="a case-control study fixes its class sizes")
        elif self.prevalence is not None:
            self.refuse("negatives_per_positive", because="`prevalence` sets it")
        elif self.sampling == "cross_sectional":
            raise Unusable("A cross-sectional study's size depends on `prevalence`. Give it.")
        return self


class SampleSizeResult(Noted):
    method: str
    n_positive: int | None
    n_negative: int | None
    n_total: int
    """To recruit; in a cross-sectional study, so that each class is expected to be large enough."""
