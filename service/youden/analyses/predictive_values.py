"""PPV and NPV at a prevalence, by Bayes' rule."""

import math

import numpy as np

from youden.analyses.shared.endpoint import Calculation
from youden.analyses.shared.notes import Cause, explained
from youden.data.budget import Budget, Cost
from youden.schemas.endpoints.predictive_values import (
    PredictiveValuesRequest,
    PredictiveValuesResult,
    PrevalenceCurve,
    Swept,
)
from youden.schemas.results import Note, Reply
from youden.stats.arrays import Floats, ratio
from youden.stats.confusion.bayes import post_test_odds, predictive_value
from youden.stats.confusion.measures import DiagnosticMeasures
from youden.stats.confusion.proportions import Proportion
from youden.stats.confusion.table import FN, FP, TN, TP, ConfusionTable
from youden.stats.discrimination.precision_recall import precision_at
from youden.stats.inference.intervals import Estimate

NO_SINGLE_PREVALENCE: Cause = "needs_prevalence", "Only `prevalences` was given: see `curve`."
SWEEP_POINTS = 201
RARE = 0.02
"""Under this prevalence, a figure needs a logarithmic axis to show it."""


def predictive_values(request: PredictiveValuesRequest, budget: Budget) -> PredictiveValuesResult:
    """From a test's two rates, or its likelihood ratios."""
    share = math.nan if request.prevalence is None else request.prevalence
    prevalence = Proportion.of_trials(share, request.prevalence_n)
    diagnosis = DiagnosticMeasures(_table(request), prevalence, request.methods)
    if_positive, if_negative = (
        _as_given(diagnosis.likelihood_ratio(of_positive=of_positive), given)
        for of_positive, given in ((True, request.lr_positive), (False, request.lr_negative))
    )
    prior = diagnosis.proportion(prevalence)
    odds_if_positive = post_test_odds(prior, if_positive)
    odds_if_negative = post_test_odds(prior, if_negative)
    swept: Swept = {}
    if request.prevalences:
        budget.pay([Cost(points=len(request.prevalences))])
        swept["curve"] = _sweep(np.array(request.prevalences), if_positive, if_negative)
    result: PredictiveValuesResult = {
        "ppv": predictive_value(odds_if_positive, of_positive=True),
        "npv": predictive_value(odds_if_negative, of_positive=False),
        "lr_positive": if_positive,
        "lr_negative": if_negative,
        "accuracy": diagnosis.overall_share((TP, TN), (FP, FN)),
        "predicted_prevalence": diagnosis.overall_share((TP, FP), (FN, TN)),
        "pre_test_odds": math.nan if request.prevalence is None else ratio(share, 1 - share),
        "post_test_odds_positive": odds_if_positive.value,
        "post_test_odds_negative": odds_if_negative.value,
        "method": "bayes",
        **request.intervals(),
        "notes": _not_given(request),
        **swept,
    }
    return explained(result, NO_SINGLE_PREVALENCE if request.prevalence is None else None)


def _table(request: PredictiveValuesRequest) -> ConfusionTable:
    """That of the study behind the rates; empty if they are not known."""
    if request.rates is None:
        return ConfusionTable([0.0] * 4, None)
    sensitivity, specificity = request.rates
    positives, negatives = request.n_positive or 1, request.n_negative or 1
    mass = [
        sensitivity * positives,
        (1 - specificity) * negatives,
        (1 - sensitivity) * positives,
        specificity * negatives,
    ]
    return ConfusionTable(mass, mass if request.n_positive else None)


def _as_given(found: Estimate, given: float | None) -> Estimate:
    """A ratio that was given comes back to the digit, though its limits come from the rates."""
    if given is None:
        return found
    if found.lower is None or found.upper is None:
        return Estimate(given)
    return Estimate(given, min(found.lower, given), max(found.upper, given))


def _not_given(request: PredictiveValuesRequest) -> list[Note]:
    """Why fields are null when likelihood ratios do not tell the two rates."""
    if request.rates is not None:
        return []
    message = "This needs both likelihood ratios, one on each side of 1."
    notes = [Note("not_applicable", name, message) for name in ("accuracy", "predicted_prevalence")]
    for result, value, given in (
        ("positive", "ppv", request.lr_positive),
        ("negative", "npv", request.lr_negative),
    ):
        if given is None:
            fields = [value, f"lr_{result}", f"post_test_odds_{result}"]
            fields += [f"curve.{value}"] if request.prevalences else []
            notes += [Note("not_applicable", at, f"No `lr_{result}` was given.") for at in fields]
    return notes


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
