"""How well probabilities match outcomes."""

import math

from youden.analyses.shared.curves import curve_cost
from youden.analyses.shared.each_group import for_each_group
from youden.analyses.shared.endpoint import ROWS, Analysis
from youden.analyses.shared.notes import Cause, explained, note
from youden.analyses.shared.population import Population
from youden.analyses.shared.probabilities import class_sums, probabilities
from youden.analyses.shared.provenance import provenance
from youden.data.budget import Budget, Cost
from youden.data.dataset import Dataset, Form
from youden.data.submission import Needs
from youden.schemas.endpoints.calibration import (
    CalibrationOptions,
    CalibrationResult,
    ReliabilityCurve,
)
from youden.stats.calibration.assessment import Calibration, assess
from youden.stats.calibration.reliability import Reliability
from youden.stats.calibration.risks import Risks
from youden.stats.calibration.smooth import MOST_POINTS
from youden.stats.inference.intervals import critical_value
from youden.stats.measures.probabilities import OBSERVED_EXPECTED

FORMS = frozenset[Form]({"rows", "two_samples", "summaries"})
CERTAIN_AND_WRONG: Cause = (
    "undefined",
    "A score of exactly 0 or 1 was wrong, and has no finite logit. Scores are never clipped.",
)
SEPARATED: Cause = "undefined", "The scores separate the classes, or never vary: no line fits."
NONE_EXPECTED: Cause = "undefined", OBSERVED_EXPECTED.undefined
NO_CURVE: Cause = "undefined", "A few scores hold nearly all the weight: no smooth curve fits."


def calibration(data: Dataset, options: CalibrationOptions, budget: Budget) -> CalibrationResult:
    tally = probabilities(data).tally(1)
    population = Population.of(data, tally, options)
    cause = population.cause(tally)
    notes = []
    # One class has a Brier score and a log loss at its own prevalence, but at no other.
    if len(tally) and (cause is None or population.given is None):
        risks, z = Risks(tally, population.given), critical_value(options.confidence_level)
        found = assess(risks, class_sums(data), options.bins, z, budget.checkpoint)
        cause = cause or (CERTAIN_AND_WRONG if risks.is_certain_and_wrong else SEPARATED)
        if not math.isfinite(found.observed_expected.value or 0):
            notes.append(note(NONE_EXPECTED, "observed_expected"))
        if tally.has_both_classes and math.isnan(found.smooth.ici):
            notes += [note(NO_CURVE, "ici"), note(NO_CURVE, "e90")]
    else:
        found = Calibration()
    result: CalibrationResult = {
        "brier": found.brier,
        "scaled_brier": found.scaled_brier,
        "log_loss": found.log_loss,
        "normalized_entropy": found.normalized_entropy,
        "observed_expected": found.observed_expected,
        "intercept": found.intercept,
        "slope": found.slope,
        "ece": found.ece,
        "ici": found.smooth.ici,
        "e90": found.smooth.e90,
        "curve": _points(found.curve),
        "smooth": _points(found.smooth.curve),
        **population.design(),
        "confidence_level": options.confidence_level,
        **provenance(data, tally, options, "empirical", notes),
    }
    return explained(result, cause)


def _points(curve: Reliability) -> ReliabilityCurve:
    return {
        "predicted": curve.predicted,
        "observed": curve.observed,
        "lower": curve.lower,
        "upper": curve.upper,
        "share": curve.share,
    }


ENDPOINT = Analysis(
    name="calibration",
    summary="How well probabilities match outcomes",
    example=ROWS,
    options=CalibrationOptions,
    result=CalibrationResult,
    analyse=for_each_group(calibration),
    needs=lambda options: Needs(FORMS, probabilities=True, bytes_per_row=128),
    cost=lambda data, options: curve_cost(data, options.bins, 1) + Cost(points=MOST_POINTS),
)
