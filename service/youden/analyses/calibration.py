"""How well probabilities match outcomes."""

import math

import numpy as np

from youden.analyses.shared.curves import curve_cost
from youden.analyses.shared.endpoint import ROWS, Analysis, for_each_group
from youden.analyses.shared.notes import Cause, explained
from youden.analyses.shared.population import Population
from youden.analyses.shared.probabilities import probabilities
from youden.analyses.shared.provenance import provenance
from youden.data.budget import Budget
from youden.data.dataset import Dataset
from youden.data.submission import Needs
from youden.schemas.endpoints.calibration import (
    CalibrationOptions,
    CalibrationResult,
)
from youden.stats.calibration.assessment import Calibration, Reliability
from youden.stats.inference.intervals import Estimate, critical_value

CERTAIN_AND_WRONG: Cause = (
    "undefined",
    "A score of exactly 0 or 1 was wrong, and has no finite logit. Scores are never clipped.",
)
SEPARATED: Cause = "undefined", "The scores separate the classes, or never vary: no line fits."


def calibration(data: Dataset, options: CalibrationOptions, budget: Budget) -> CalibrationResult:
    tally = probabilities(data).tally(1)
    population = Population.of(data, tally, options)
    cause = population.cause(tally)
    brier = log_loss = intercept = slope = Estimate(math.nan)
    curve = Reliability(*(np.zeros(0),) * 5)
    # One class has a Brier score and a log loss at its own prevalence, but at no other.
    if len(tally) and (cause is None or population.given is None):
        fitted = Calibration(tally, population.given, critical_value(options.confidence_level))
        brier, log_loss, (intercept, slope) = fitted.brier(), fitted.log_loss(), fitted.line()
        curve = fitted.curve(options.bins)
        cause = cause or (CERTAIN_AND_WRONG if fitted.is_certain_and_wrong else SEPARATED)
    result: CalibrationResult = {
        "brier": brier,
        "log_loss": log_loss,
        "intercept": intercept,
        "slope": slope,
        "curve": {
            "predicted": curve.predicted,
            "observed": curve.observed,
            "lower": curve.lower,
            "upper": curve.upper,
            "share": curve.share,
        },
        **population.design(),
        "confidence_level": options.confidence_level,
        **provenance(data, tally, options, "empirical", []),
    }
    return explained(result, cause)


ENDPOINT = Analysis(
    name="calibration",
    summary="How well probabilities match outcomes",
    example=ROWS,
    options=CalibrationOptions,
    result=CalibrationResult,
    analyse=for_each_group(calibration),
    needs=lambda options: Needs(
        frozenset({"rows", "two_samples"}), probabilities=True, bytes_per_row=128
    ),
    cost=lambda data, options: curve_cost(data, options.bins, 1),
)
