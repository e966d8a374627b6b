"""What `precision-recall` takes and returns."""

from youden.schemas.options import Directed, Inferred, Prevalent, Thinned
from youden.schemas.results import Array, Binned, Design, GappedArray, Intervals, Result
from youden.stats.inference.intervals import Estimate


class PrecisionRecallOptions(Directed, Inferred, Prevalent, Thinned):
    pass


class PrecisionRecallResult(Result, Design, Intervals, Binned):
    precision: GappedArray
    recall: GappedArray
    thresholds: Array
    average_precision: Estimate
