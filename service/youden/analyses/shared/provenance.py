"""How a result was made, and from how many rows."""

from youden.analyses.shared.notes import NO_SAMPLE_SIZE, Cause, note
from youden.data.cases import Cases, FollowUp
from youden.data.dataset import Dataset
from youden.schemas.options import Directed
from youden.schemas.results import Counts, Note, Result
from youden.stats.core.tally import Tally

PAST_FOLLOW_UP: Cause = "past_follow_up", "No row of this group is followed past the horizon."
NO_STAND_INS: Cause = (
    "no_stand_ins",
    "Some of this group's rows without a label have no labelled rows of like score.",
)


def counts(data: Dataset, tally: Tally | None) -> Counts:
    result: Counts = {
        "positive_label": data.positive_label,
        "n_positive": None if tally is None else tally.positive.rows,
        "n_negative": None if tally is None else tally.negative.rows,
        "n_dropped": data.n_dropped,
        "n_missing_label": data.n_missing_label,
    }
    cases = data.source
    if isinstance(cases, Cases) and isinstance(cases.outcome, FollowUp):
        if cases.outcome.horizon is not None:
            result["horizon"] = cases.outcome.horizon
        result["n_censored"] = cases.count(cases.outcome.censored())
    if tally is not None and (tally.positive.weighted or tally.negative.weighted):
        result["weight_positive"] = tally.positive.total
        result["weight_negative"] = tally.negative.total
    return result


def provenance(
    data: Dataset, tally: Tally | None, options: Directed, method: str, notes: list[Note]
) -> Result:
    """The fields that every result has. `tally` is None for a model."""
    if tally is not None and not tally.has_variance:
        notes.append(note(NO_SAMPLE_SIZE, "confidence_level"))
    cases = data.source
    if isinstance(cases, Cases) and tally is not None and tally.is_empty and cases.lacks_stand_ins:
        cause = PAST_FOLLOW_UP if isinstance(cases.outcome, FollowUp) else NO_STAND_INS
        notes.append(note(cause, "n_positive"))
    return {"method": method, "direction": options.direction, **counts(data, tally), "notes": notes}
