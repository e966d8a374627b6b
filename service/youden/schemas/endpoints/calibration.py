"""What `calibration` takes and returns."""

from typing import Annotated

from pydantic import Field

from youden.schemas.options import Confident, OfProbabilities
from youden.schemas.results import Array, Design, GappedArray, Part, Result
from youden.stats.inference.intervals import Estimate


class CalibrationOptions(OfProbabilities, Confident):
    bins: Annotated[int, Field(ge=1, le=1000)] = 10
    """The most points on the reliability curve; each holds about as many rows."""


class ReliabilityCurve(Part):
    predicted: Array
    """Each bin's mean score."""
    observed: GappedArray
    """Its share of positives."""
    lower: GappedArray
    upper: GappedArray
    share: Array
    """Its share of all rows."""


class CalibrationResult(Result, Design):
    confidence_level: float
    brier: Estimate
    log_loss: Estimate
    intercept: Estimate
    """With the slope held at 1; 0 when calibrated."""
    slope: Estimate
    curve: ReliabilityCurve
