"""The methods for a confusion matrix's intervals, as options and in results."""

from youden.schemas.options import Confident
from youden.schemas.results import Part
from youden.stats.confusion.proportions import ProportionMethod
from youden.stats.confusion.ratios import RatioMethod


class MatrixMethods(Confident):
    proportion_ci: ProportionMethod = "wilson"
    ratio_ci: RatioMethod = "score"
    """`score` works with empty cells. With `log`, PPV and NPV have Mercaldo's logit interval."""


class MatrixIntervals(Part):
    confidence_level: float
    proportion_ci: str
    ratio_ci: str
