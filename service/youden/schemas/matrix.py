"""The methods for a confusion matrix's intervals, as options and in results."""

from youden.schemas.options import Confident
from youden.schemas.results import Part
from youden.stats.confusion.proportions import ProportionMethod
from youden.stats.confusion.ratios import RatioMethod


class MatrixMethods(Confident):
    proportion_ci: ProportionMethod = "auto"
    """`auto` is Wilson's interval, a little wider where counts are few, so that a 95% interval
    never covers under 92%. `wilson` is his as it stands; `exact` is Clopper and Pearson's."""
    ratio_ci: RatioMethod = "score"
    """`score` works with empty cells. With `log`, PPV and NPV have Mercaldo's logit interval."""


class MatrixIntervals(Part):
    confidence_level: float
    proportion_ci: str
    ratio_ci: str
