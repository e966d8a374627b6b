"""Harrell's and Uno's C, of scores against censored times."""

import math

from youden.analyses.shared.each_group import for_each_group
from youden.analyses.shared.endpoint import ROWS, Analysis
from youden.analyses.shared.inference import infer, zero_width
from youden.analyses.shared.notes import BELOW_CHANCE, NO_PAIRS, explained, note
from youden.analyses.shared.provenance import PAST_FOLLOW_UP, provenance
from youden.data.budget import Budget
from youden.data.cases import Cases
from youden.data.dataset import Dataset
from youden.data.submission import Needs
from youden.schemas.endpoints.concordance import ConcordanceOptions, ConcordanceResult, Concordances
from youden.schemas.options import Inferred
from youden.stats.discrimination.concordance import measure_concordance
from youden.stats.inference.intervals import Estimate


def concordance(data: Dataset, options: ConcordanceOptions, budget: Budget) -> ConcordanceResult:
    assert isinstance(data.source, Cases)
    horizon, tally = data.horizon, data.follow_up_tally(options.sign)
    method = Inferred.model_construct(
        ci_method=options.ci_method, confidence_level=options.confidence_level
    )
    harrell, *up_to = (
        Estimate(math.nan) if math.isnan(measured.value) else infer(measured, method, budget)[0]
        for measured in measure_concordance(tally, [None] if horizon is None else [None, horizon])
    )
    notes = zero_width(harrell, "harrell")
    if harrell.value is not None and harrell.value < 0.5:
        notes.append(note(BELOW_CHANCE, "harrell"))
    found: Concordances = {"harrell": harrell}
    if up_to and data.source.lacks_stand_ins:
        found["uno"] = Estimate(math.nan)
        notes.append(note(PAST_FOLLOW_UP, "uno"))
    elif up_to:
        found["uno"] = up_to[0]
    result: ConcordanceResult = {
        **found,
        "ci_method": options.ci_method,
        "confidence_level": options.confidence_level,
        **provenance(data, tally, options, "empirical", notes),
    }
    return explained(result, NO_PAIRS)


ENDPOINT = Analysis(
    name="concordance",
    summary="Harrell's and Uno's C, of scores against censored times",
    example=ROWS | {"times": [60, 48, 55, 30, 12, 41, 36, 9, 14, 3], "horizon": 36},
    options=ConcordanceOptions,
    result=ConcordanceResult,
    analyse=for_each_group(concordance),
    needs=lambda options: Needs(frozenset({"rows"}), "follow_up", bytes_per_row=96),
)
