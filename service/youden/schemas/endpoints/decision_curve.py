"""What `decision-curve` takes and returns."""

from typing import Annotated

from youden.schemas.fields import (
    BelowOne,
    IsList,
)
from youden.schemas.options import (
    OfProbabilities,
)
from youden.schemas.results import Array, Design, GappedArray, Result


class DecisionCurveOptions(OfProbabilities):
    at_thresholds: Annotated[list[BelowOne], IsList] = []
    """Threshold probabilities; by default 0.01, 0.02, ..., 0.99."""


class DecisionCurveResult(Result, Design):
    thresholds: Array
    net_benefit: GappedArray
    treat_all: GappedArray
