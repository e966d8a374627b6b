"""Options that several endpoints take. They are the same in a JSON body and in a query string."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import Field, model_validator

from youden.errors import Unusable
from youden.schemas.fields import (
    AboveZero,
    BelowOne,
    InnerProbability,
    Request,
)
from youden.stats.discrimination.partial_auc import Region

Direction: TypeAlias = Literal["higher", "lower"]
Sampling: TypeAlias = Literal["cross_sectional", "case_control"]
CiMethod: TypeAlias = Literal["auto", "delong", "logit", "bootstrap", "none"]
Size: TypeAlias = Annotated[int, Field(ge=1, le=10**15)]


def sign_of(direction: Direction) -> int:
    return 1 if direction == "higher" else -1


class Directed(Request):
    direction: Direction = "higher"
    """`higher`: a row is predicted positive when score >= threshold. `lower`: when <=."""

    @property
    def sign(self) -> int:
        return sign_of(self.direction)


class Confident(Request):
    confidence_level: InnerProbability = 0.95
    """The share of samples in which an interval should hold the true value."""


class Prevalent(Request):
    sampling: Sampling | None = None
    """Whether the data's own prevalence holds (`cross_sectional`). The default is
    `case_control` for two samples, histograms and models, and `cross_sectional` otherwise."""
    prevalence: InnerProbability | None = None
    """Replaces the data's own, in every group."""


class Resampled(Request):
    replicates: Annotated[int, Field(ge=20, le=10**9)] = 2000
    """How many times a bootstrap resamples."""
    seed: Annotated[int, Field(ge=0, le=2**63 - 1)] = 0
    """Of a bootstrap's random numbers. The same seed gives the same interval."""


class Thinned(Request):
    max_points: Annotated[int, Field(ge=0, le=10**9)] = 1000
    """The most points to return; 0 for every one."""

    @model_validator(mode="after")
    def _has_both_ends(self) -> Self:
        if self.max_points == 1:
            raise Unusable("`max_points` is 1, but a curve has two ends. Send 2 or more, or 0.")
        return self


class Inferred(Confident, Resampled):
    ci_method: CiMethod = "auto"
    """`auto` holds its coverage in small samples; `delong` is Wald's interval, as in pROC."""

    @model_validator(mode="after")
    def _interval_options_apply(self) -> Self:
        if self.ci_method != "bootstrap":
            self.refuse("replicates", "seed", because="`ci_method` is not `bootstrap`")
        if self.ci_method == "none":
            self.refuse("confidence_level", because="`ci_method` is `none`")
        return self


class Partial(Request):
    max_fpr: AboveZero | None = None
    """A partial area over FPR from 0 to this."""
    min_tpr: BelowOne | None = None
    """A partial area over TPR from this to 1."""

    @property
    def region(self) -> Region | None:
        if self.max_fpr is not None:
            return Region(self.max_fpr, mirrored=False)
        return None if self.min_tpr is None else Region(1 - self.min_tpr, mirrored=True)

    @model_validator(mode="after")
    def _one_range(self) -> Self:
        if self.max_fpr is not None:
            self.refuse("min_tpr", because="`max_fpr` already gives the range")
        return self


class AreaOptions(Directed, Inferred):
    method: Literal["empirical", "binormal"] = "empirical"
    """`empirical` uses the scores as they are; `binormal` fits a smooth curve."""
    binormal_fit: Literal["moments", "ordinal"] = "moments"
    """`moments`: class means and standard deviations. `ordinal`: maximum likelihood on ranks."""

    @model_validator(mode="after")
    def _fit_options_apply(self) -> Self:
        if self.method != "binormal":
            self.refuse("binormal_fit", because="`method` is not `binormal`")
        elif self.ci_method != "none":
            self.refuse("ci_method", because="a binormal fit has an interval of its own")
        return self


class OfProbabilities(Directed, Prevalent):
    @model_validator(mode="after")
    def _is_of_probabilities(self) -> Self:
        self.refuse("direction", because="scores must be probabilities of the positive class")
        return self
