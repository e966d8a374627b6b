"""What `sample-size` takes and returns."""

from typing import Annotated, Literal, NotRequired, Self

from pydantic import Field, model_validator

from youden.errors import Unusable
from youden.schemas.fields import BelowOne, InnerProbability, Probability, Request
from youden.schemas.options import Sampling
from youden.schemas.results import Noted

_OF_AREAS = "null_auc", "baseline_auc", "correlation", "margin", "ci_method"
_OF_RATES = "sensitivity", "specificity", "null_sensitivity", "null_specificity"
_OF_TESTS = "power", "alpha", "alternative"


class SampleSizeRequest(Request):
    auc: InnerProbability | None = None
    """The AUC that is expected."""
    null_auc: InnerProbability | None = None
    """The AUC that the study is to rule out; 0.5 by default."""
    baseline_auc: InnerProbability | None = None
    """The AUC expected of another marker on the same cases, to be told from `auc`."""
    correlation: Annotated[float, Field(ge=-0.99, le=0.999)] | None = None
    """With `baseline_auc`: that of the two markers' scores, within a class."""
    margin: BelowOne = 0
    """With `baseline_auc` and `greater`: how far below it `auc` may be and still pass."""
    ci_method: Literal["auto", "delong"] = "auto"
    """The test of AUCs to plan for. `delong` gives the sizes of pROC's `power.roc.test`."""
    sensitivity: Probability | None = None
    """The sensitivity that is expected."""
    specificity: Probability | None = None
    """The specificity that is expected."""
    null_sensitivity: InnerProbability | None = None
    """The sensitivity that the study is to show the test exceeds."""
    null_specificity: InnerProbability | None = None
    """The specificity that the study is to show the test exceeds."""
    power: InnerProbability = 0.8
    """The chance of finding the difference if it is there; for two rates, of each."""
    alpha: InnerProbability = 0.05
    """The test's size: its chance of a false finding."""
    alternative: Literal["two_sided", "greater"] = "two_sided"
    """Whether the test is two-sided or one-sided."""
    half_width: Annotated[float, Field(ge=1e-6, lt=0.5)] | None = None
    """Half the width wanted of the interval of the AUC, of the difference, or of each rate."""
    confidence_level: InnerProbability = 0.95
    """Of the interval that `half_width` is of."""
    negatives_per_positive: Annotated[float, Field(ge=1e-6, le=1e9)] = 1
    """How many negatives are recruited for each positive."""
    sampling: Sampling | None = None
    """`cross_sectional`, the default when `prevalence` is given, recruits without regard to
    class, so that the prevalence sets the classes' shares."""
    prevalence: InnerProbability | None = None
    """The share of positives among those recruited."""

    @property
    def has_test(self) -> bool:
        """Whether the study is to reach a power, as well as or in place of a half width."""
        if self.auc is None:
            return bool(self.null_sensitivity or self.null_specificity)
        return self.half_width is None or not {"null_auc", "margin", *_OF_TESTS}.isdisjoint(
            self.given()
        )

    @model_validator(mode="after")
    def _has_an_aim(self) -> Self:
        if self.auc is None:
            self._check_rates()
        else:
            self.refuse(*_OF_RATES, because="`auc` is given")
            self._check_areas(self.auc)
        if self.has_test and (self.alpha > 0.5 or self.power <= self.alpha):
            raise Unusable("`alpha` must be at most 0.5, and `power` above it.")
        if self.sampling == "case_control":
            self.refuse("prevalence", because="a case-control study fixes its class sizes")
        elif self.prevalence is not None:
            self.refuse("negatives_per_positive", because="`prevalence` sets it")
        elif self.sampling == "cross_sectional":
            raise Unusable("A cross-sectional study's size depends on `prevalence`. Give it.")
        return self

    def _check_areas(self, auc: float) -> None:
        if self.baseline_auc is None:
            self.refuse("correlation", "margin", because="there is no `baseline_auc`")
            if self.has_test and auc <= (self.null_auc or 0.5):
                null = "`null_auc`" if self.null_auc else "0.5, which is chance"
                raise Unusable(f"`auc` must be above {null}.")
            return
        self.refuse("null_auc", because="`baseline_auc` is given")
        if self.correlation is None:
            raise Unusable(
                "`baseline_auc` needs the `correlation` of the two markers' scores within a "
                "class. Send 0 if they are unrelated, or measured on different cases."
            )
        if self.alternative == "two_sided":
            self.refuse("margin", because="it needs `alternative` `greater`")
            if self.has_test and auc == self.baseline_auc:
                raise Unusable(
                    "`auc` equals `baseline_auc`, so there is no difference to find. To show that "
                    "it is not much worse, give a `margin` with `alternative` `greater`."
                )
        elif auc - self.baseline_auc + self.margin <= 0:
            raise Unusable("For `greater`, `auc` must be above `baseline_auc` less any `margin`.")

    def _check_rates(self) -> None:
        if self.sensitivity is None is self.specificity or not (self.half_width or self.has_test):
            raise Unusable(
                "Give `auc`; or `sensitivity`, `specificity` or both, with `half_width` or with "
                "`null_sensitivity` and `null_specificity`."
            )
        self.refuse(*_OF_AREAS, "negatives_per_positive", because="there is no `auc`")
        if not self.has_test:
            because = "no `null_sensitivity` or `null_specificity` is to be tested"
            self.refuse("power", "alternative", because=because)
        for name in ("sensitivity", "specificity"):
            rate, null = getattr(self, name), getattr(self, f"null_{name}")
            if null is not None and (rate is None or rate <= null):
                raise Unusable(f"`null_{name}` needs a `{name}` above it: the one expected.")
            if null is None and self.half_width is None:
                self.refuse(name, because=f"there is no `null_{name}` or `half_width` for it")


class SampleSizeResult(Noted):
    n_positive: int | None
    """Null if nothing was asked of this class."""
    n_negative: int | None
    n_total: int
    """To recruit. In a cross-sectional study it allows for the classes' shares."""
    power: NotRequired[float]
    """If a test was planned: its power at these sizes; of two rates, the lower."""
    half_width: float
    """Of the interval at these sizes, if the study finds what is expected; of two, the wider."""
    confidence_level: float
    """Of that interval."""
    method: str
    """`binormal` or `obuchowski` for AUCs; for rates, `binomial` with a test, or else `wilson`."""
