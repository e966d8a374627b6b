"""PPV and NPV at a prevalence, by Bayes' rule."""

import math

import numpy as np

from youden.analyses.measures import matrix_intervals, methods_of
from youden.analyses.shared.endpoint import Calculation
from youden.analyses.shared.notes import Cause, explained
from youden.data.budget import Budget, Cost
from youden.schemas.endpoints.predictive_values import (
    PredictiveValuesRequest,
    PredictiveValuesResult,
    PrevalenceCurve,
    Swept,
)
from youden.schemas.results import Reply
from youden.stats.arrays import Floats, ratio
from youden.stats.confusion.measures import DiagnosticMeasures
from youden.stats.confusion.table import FN, FP, TN, TP, ConfusionTable
from youden.stats.discrimination.precision_recall import precision_at
from youden.stats.inference.intervals import Estimate

NO_SINGLE_PREVALENCE: Cause = "needs_prevalence", "Only `prevalences` was given: see `curve`."
SWEEP_POINTS = 201
RARE = 0.02
"""Under this prevalence, a figure needs a logarithmic axis to show it."""


def predictive_values(request: PredictiveValuesRequest, budget: Budget) -> PredictiveValuesResult:
    positives, negatives = request.n_positive or 1, request.n_negative or 1
    mass = [
        request.sensitivity * positives,
        (1 - request.specificity) * negatives,
        (1 - request.sensitivity) * positives,
        request.specificity * negatives,
    ]
    table = ConfusionTable(mass, mass if request.n_positive else None)
    prevalence = math.nan if request.prevalence is None else request.prevalence
    diagnosis = DiagnosticMeasures(table, prevalence, methods_of(request))
    if_positive = diagnosis.likelihood_ratio(of_positive=True)
    if_negative = diagnosis.likelihood_ratio(of_positive=False)
    odds = math.nan if request.prevalence is None else ratio(prevalence, 1 - prevalence)
    swept: Swept = {}
    if request.prevalences:
        budget.pay([Cost(points=len(request.prevalences))])
        swept["curve"] = _sweep(np.array(request.prevalences), if_positive, if_negative)
    result: PredictiveValuesResult = {
        "ppv": diagnosis.predictive_value(of_positive=True),
        "npv": diagnosis.predictive_value(of_positive=False),
        "lr_positive": if_positive,
        "lr_negative": if_negative,
        "accuracy": diagnosis.overall_share((TP, TN), (FP, FN)),
        "predicted_prevalence": diagnosis.overall_share((TP, FP), (FN, TN)),
        "pre_test_odds": odds,
        "post_test_odds_positive": if_positive.rescaled(odds).value,
        "post_test_odds_negative": if_negative.rescaled(odds).value,
        "method": "bayes",
        **matrix_intervals(request),
        "notes": [],
        **swept,
    }
    return explained(result, NO_SINGLE_PREVALENCE if request.prevalence is None else None)


def _sweep(prevalences: Floats, if_positive: Estimate, if_negative: Estimate) -> PrevalenceCurve:
    def shares(likelihood_ratio: float | None) -> tuple[Floats, Floats]:
        """Of those with this result, the positives' share and the negatives'."""
        factor = math.nan if likelihood_ratio is None else likelihood_ratio
        rates = np.array([1.0, factor] if factor < 1 else [1 / factor, 1.0])
        return (
            precision_at(rates[0], rates[1], prevalences),
            precision_at(rates[1], rates[0], 1 - prevalences),
        )

    curve: PrevalenceCurve = {
        "prevalence": prevalences,
        "ppv": shares(if_positive.value)[0],
        "npv": shares(if_negative.value)[1],
    }
    if if_positive.lower is not None or if_negative.lower is not None:
        curve["ppv_lower"], curve["ppv_upper"] = (
            shares(if_positive.lower)[0],
            shares(if_positive.upper)[0],
        )
        curve["npv_lower"], curve["npv_upper"] = (
            shares(if_negative.upper)[1],
            shares(if_negative.lower)[1],
        )
    return curve


def _backdrop(reply: Reply, request: PredictiveValuesRequest) -> Reply:
    if request.prevalence is None or request.prevalences:
        return {}
    prevalences = np.linspace(0, 1, SWEEP_POINTS)
    if 1e-12 < request.prevalence < RARE:
        prevalences = np.geomspace(request.prevalence / 10, 0.999, SWEEP_POINTS)
    return {"curve": _sweep(prevalences, reply["lr_positive"], reply["lr_negative"])}


ENDPOINT = Calculation(
    name="predictive-values",
    summary="PPV and NPV at a prevalence, by Bayes' rule",
    example={"sensitivity": 0.997, "specificity": 0.985, "prevalence": 0.001},
    options=PredictiveValuesRequest,
    result=PredictiveValuesResult,
    calculate=predictive_values,
    backdrop=_backdrop,
)
