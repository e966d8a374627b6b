"""The methods for a confusion matrix's intervals, as options and in results."""

from typing import Self

from pydantic import model_validator

from youden.errors import Unusable
from youden.schemas.fields import Request
from youden.schemas.options import Confident, Size
from youden.schemas.results import Part
from youden.stats.confusion.measures import Methods
from youden.stats.confusion.proportions import ProportionMethod
from youden.stats.confusion.ratios import RatioMethod
from youden.stats.inference.intervals import critical_value


class MatrixIntervals(Part):
    confidence_level: float
    proportion_ci: str
    ratio_ci: str


class ProportionMethods(Confident):
    proportion_ci: ProportionMethod = "auto"
    """`auto` is Wilson's interval, a little wider where counts are few, so that a 95% interval
    never covers under 92%. `wilson` is his as it stands; `exact` is Clopper and Pearson's."""


class MatrixMethods(ProportionMethods):
    ratio_ci: RatioMethod = "score"
    """`score` works with empty cells. With `log`, PPV and NPV have Mercaldo's logit interval."""

    @property
    def methods(self) -> Methods:
        """As the statistics take them."""
        return Methods(critical_value(self.confidence_level), self.proportion_ci, self.ratio_ci)

    def intervals(self) -> MatrixIntervals:
        """As a result states them."""
        return {
            "confidence_level": self.confidence_level,
            "proportion_ci": self.proportion_ci,
            "ratio_ci": self.ratio_ci,
        }


class Validated(Request):
    """The study that measured a test's sensitivity and specificity."""

    n_positive: Size | None = None
    """The positives in the study behind `sensitivity`. With `n_negative`, intervals allow for
    the two rates being estimates."""
    n_negative: Size | None = None
    """The negatives in the study behind `specificity`."""

    @model_validator(mode="after")
    def _has_both_sizes(self) -> Self:
        if (self.n_positive is None) != (self.n_negative is None):
            raise Unusable("Give both `n_positive` and `n_negative`, or neither.")
        return self
