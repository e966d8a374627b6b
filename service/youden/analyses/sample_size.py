"""How many cases a study needs."""

import math

from youden.analyses.shared.endpoint import Calculation
from youden.data.budget import Budget
from youden.errors import Unusable
from youden.schemas.endpoints.sample_size import SampleSizeRequest, SampleSizeResult
from youden.schemas.results import Note
from youden.stats.discrimination.sample_size import positives_for_auc, trials_for_half_width
from youden.stats.inference.intervals import critical_value

MOST_CASES = 2**53


def sample_size(request: SampleSizeRequest, budget: Budget) -> SampleSizeResult:
    share = request.prevalence
    sizes: list[float | None]
    if request.auc is not None:
        tails = request.alpha * (1 if request.alternative == "two_sided" else 2)
        per_positive = request.negatives_per_positive if share is None else (1 - share) / share
        positives = positives_for_auc(
            request.auc, request.power, critical_value(1 - tails), per_positive
        )
        sizes = [positives, positives * per_positive]
    else:
        assert request.half_width is not None
        level = 1 - request.alpha if "alpha" in request.given() else request.confidence_level
        sizes = [
            None
            if rate is None
            else trials_for_half_width(rate, request.half_width, critical_value(level))
            for rate in (request.sensitivity, request.specificity)
        ]
    n_positive, n_negative = (None if size is None else _rounded_up(size) for size in sizes)
    n_total = (n_positive or 0) + (n_negative or 0)
    if share is not None:  # Buderer 1996, Acad Emerg Med 3:895
        n_total = _rounded_up(max((n_positive or 0) / share, (n_negative or 0) / (1 - share)))
    return {
        "n_positive": n_positive,
        "n_negative": n_negative,
        "n_total": n_total,
        "method": "obuchowski" if request.auc else "wilson",
        "notes": [
            Note("not_applicable", field, f"No `{rate}` was given.")
            for field, rate, size in zip(
                ("n_positive", "n_negative"), ("sensitivity", "specificity"), sizes, strict=True
            )
            if size is None
        ],
    }


def _rounded_up(size: float) -> int:
    if not size <= MOST_CASES:
        raise Unusable("This study would need more than 2^53 cases. Ask for less.")
    return max(math.ceil(size * (1 - 1e-14)), 1)


ENDPOINT = Calculation(
    name="sample-size",
    summary="How many cases a study needs",
    example={"auc": 0.8, "power": 0.9},
    options=SampleSizeRequest,
    result=SampleSizeResult,
    calculate=sample_size,
)
