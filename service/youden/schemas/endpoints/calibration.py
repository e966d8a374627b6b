"""What `calibration` takes and returns."""

from typing import Annotated

from pydantic import Field

from youden.schemas.options import Confident, OfProbabilities
from youden.schemas.results import Array, Design, GappedArray, Number, Part, Result
from youden.stats.inference.intervals import Estimate


class CalibrationOptions(OfProbabilities, Confident):
    bins: Annotated[int, Field(ge=1, le=1000)] = 10
    """The most points on the reliability curve; each holds about as many rows."""


class ReliabilityCurve(Part):
    predicted: Array
    """A score, or a bin's mean score; increasing."""
    observed: GappedArray
    """The share of positives there."""
    lower: GappedArray
    upper: GappedArray
    share: Array
    """The share of all rows in the bin, or nearest to the score."""


class CalibrationResult(Result, Design):
    confidence_level: float
    brier: Estimate
    """The mean squared difference between score and outcome."""
    scaled_brier: Estimate
    """1 - `brier` / that of predicting the prevalence for all: 1 is perfect, 0 is no better."""
    log_loss: Estimate
    normalized_entropy: Estimate
    """`log_loss` / that of predicting the prevalence for all: 0 is perfect, 1 is no better."""
    observed_expected: Estimate
    """The events seen over the events predicted; 1 when calibrated."""
    intercept: Estimate
    """With the slope held at 1; 0 when calibrated, and under 0 when scores are too high."""
    slope: Estimate
    """1 when calibrated, and under 1 when scores are too extreme."""
    ece: Number
    """Expected calibration error: the mean distance of `curve` from the diagonal."""
    ici: Number
    """Integrated calibration index: the mean distance of `smooth` from the diagonal."""
    e90: Number
    """The distance of `smooth` from the diagonal that 90% of rows do not pass."""
    curve: ReliabilityCurve
    """In bins of about equal size."""
    smooth: ReliabilityCurve
    """A restricted cubic spline in the score's logit, with pointwise limits."""
