"""The true prevalence, from a survey with an imperfect test."""

from youden.analyses.shared.endpoint import Calculation
from youden.analyses.shared.notes import Cause, explained, note
from youden.data.budget import Budget
from youden.schemas.endpoints.prevalence import PrevalenceRequest, PrevalenceResult
from youden.stats.confusion.prevalence import Survey
from youden.stats.confusion.proportions import Proportion
from youden.stats.inference.intervals import critical_value

ROUNDING = 1e-12
TOO_FEW: Cause = (
    "clipped",
    "Fewer tested positive than false positives alone would give, so the estimate is held at 0.",
)
TOO_MANY: Cause = (
    "clipped",
    "More tested positive than would if all were positive, so the estimate is held at 1.",
)
CONTRADICTED: Cause = (
    "zero_width",
    "No prevalence fits this survey: the `sensitivity` or the `specificity` does not hold in it.",
)


def prevalence(request: PrevalenceRequest, budget: Budget) -> PrevalenceResult:
    """Correct the share that tested positive for the test's errors."""
    survey = Survey(
        Proportion.of_trials(request.test_positive / request.n_tested, request.n_tested),
        Proportion.of_trials(request.sensitivity, request.n_positive),
        Proportion.of_trials(request.specificity, request.n_negative),
    )
    method, z = request.proportion_ci, critical_value(request.confidence_level)
    found = survey.prevalence(method, z)
    ppv, npv = survey.predictive_values(method, z)
    causes = []
    if not -ROUNDING <= survey.unclipped <= 1 + ROUNDING:
        causes.append(TOO_FEW if survey.unclipped < 0 else TOO_MANY)
        if found.lower == found.upper:
            causes.append(CONTRADICTED)
    result: PrevalenceResult = {
        "prevalence": found,
        "apparent_prevalence": survey.apparent.estimate(method, z),
        "ppv": ppv,
        "npv": npv,
        "method": "lang_reiczigel" if request.n_positive else "rogan_gladen",
        "confidence_level": request.confidence_level,
        "proportion_ci": method,
        "notes": [note(cause, "prevalence") for cause in causes],
    }
    return explained(result)


ENDPOINT = Calculation(
    name="prevalence",
    summary="The true prevalence, from a survey with an imperfect test",
    example={
        "test_positive": 120,
        "n_tested": 1000,
        "sensitivity": 0.9,
        "specificity": 0.95,
        "n_positive": 100,
        "n_negative": 400,
    },
    options=PrevalenceRequest,
    result=PrevalenceResult,
    calculate=prevalence,
)
