"""What `decision-curve` takes and returns."""

from typing import Annotated

from youden.schemas.fields import BelowOne, IsList
from youden.schemas.options import Confident, OfProbabilities
from youden.schemas.results import Array, Design, GappedArray, Result


class DecisionCurveOptions(OfProbabilities, Confident):
    at_thresholds: Annotated[list[BelowOne], IsList] = []
    """Threshold probabilities; by default 0.01, 0.02, ..., 0.99."""


class DecisionCurveResult(Result, Design):
    confidence_level: float
    thresholds: Array
    net_benefit: GappedArray
    """True positives per row, less false positives at the odds of the threshold."""
    net_benefit_lower: GappedArray
    """Each threshold's own limit: the band is pointwise."""
    net_benefit_upper: GappedArray
    treat_all: GappedArray
    """The net benefit of treating everyone. That of treating nobody is 0."""
    interventions_avoided: GappedArray
    """Per row, how many fewer are treated needlessly than by treating all, net of cases missed."""
