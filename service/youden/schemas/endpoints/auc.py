"""What `auc` takes and returns."""

from typing import NotRequired

from youden.schemas.options import AreaOptions, Partial
from youden.schemas.results import Area, Number, Part, Result
from youden.stats.inference.intervals import Estimate


class AucOptions(AreaOptions, Partial):
    pass


class PartialAuc(Part):
    raw: Estimate
    normalized: Estimate
    """Divided by the width of the range."""
    mcclish: Estimate
    """Rescaled so that chance is 0.5 and a perfect test is 1."""


class OverRange(Part):
    partial_auc: NotRequired[PartialAuc]


class AucResult(Result, Area, OverRange):
    gini: Estimate
    p_value: Number
    """The two-sided test of AUC = 0.5 that agrees with the interval."""
    rank_sum_p_value: Number
    """Wilcoxon's test that the classes have one distribution."""
