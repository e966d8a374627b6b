"""Every null in a result gets its reason here."""

import math
from collections.abc import Mapping
from typing import Any, TypeAlias, TypeVar

import numpy as np

from youden.schemas.results import Note, Noted
from youden.stats.inference.intervals import Estimate

Cause: TypeAlias = tuple[str, str]
"""A note's code and message."""
ResultT = TypeVar("ResultT", bound=Noted)
_NEVER_NAN = frozenset({str, int, bool, type(None)})

ONE_CLASS: Cause = "one_class", "The data does not hold both classes."
NEEDS_PREVALENCE: Cause = (
    "needs_prevalence",
    "Class sizes do not tell the prevalence in a case-control sample. Give `prevalence`, or set "
    "`sampling` to `cross_sectional` if they do.",
)
BELOW_CHANCE: Cause = (
    "below_chance",
    "This is under 0.5. If positives score the other way, change the direction.",
)
NO_PAIRS: Cause = "undefined", "No row is seen to have its event before another row's time ends."
UNDEFINED: Cause = "undefined", "The data is too sparse for this: it would be 0 / 0."
INFINITE: Cause = "infinite", "The value is infinite."
NO_INTERVAL: Cause = "undefined", "This method gives no limit for this data."
UNBOUNDED: Cause = "infinite", "The interval has no finite limit on this side."
NO_ERROR: Cause = "undefined", "A standard error needs two rows, or clusters, in each class."
NO_SAMPLE_SIZE: Cause = (
    "no_sample_size",
    "Fractional counts are sums of weights, which hide the sample's size, so there are no "
    "intervals. Send `variances` with a histogram, or rows with their weights.",
)


def note(cause: Cause, field: str) -> Note:
    return Note(cause[0], field, cause[1])


def moved_threshold(field: str) -> Note:
    return Note("threshold_moved", field, "A threshold inside a bin was moved to its nearer edge.")


def explained(result: ResultT, cause: Cause | None = None) -> ResultT:
    """Add a note for each NaN and infinity that has none; `cause` is why a value is NaN."""
    notes = result["notes"]
    found: list[Note] = []
    _search(result, "", cause or UNDEFINED, found)
    if found:
        noted = {known.field for known in notes}
        notes += [new for new in found if new.field not in noted]
    return result


def _search(fields: Mapping[str, Any], prefix: str, cause: Cause, found: list[Note]) -> None:
    for name, value in fields.items():
        kind = type(value)
        if kind in _NEVER_NAN or (kind is float and math.isfinite(value)):
            continue
        if kind is Estimate:
            total = (value.value or 0) + (value.lower or 0) + (value.upper or 0)
            if not math.isfinite(total + (value.standard_error or 0)):
                _explain(value, prefix + name, cause, found)
        elif kind is dict:
            _search(value, f"{prefix}{name}.", cause, found)
        elif kind is np.ndarray:
            if np.count_nonzero(np.isfinite(value)) < value.size:
                found.append(note(cause, prefix + name))
        elif kind is list:
            if value and type(value[0]) is dict:
                for index, item in enumerate(value):
                    _search(item, f"{prefix}{name}[{index}].", cause, found)
        elif isinstance(value, float) and not math.isfinite(value):
            found.append(note(cause if math.isnan(value) else INFINITE, prefix + name))


def _explain(estimate: Estimate, field: str, cause: Cause, found: list[Note]) -> None:
    value, lower, upper = estimate.value or 0, estimate.lower or 0, estimate.upper or 0
    if not math.isfinite(value):
        found.append(note(cause if math.isnan(value) else INFINITE, field))
        return
    for member, limit in (("lower", lower), ("upper", upper)):
        if not math.isfinite(limit):
            found.append(note(NO_INTERVAL if math.isnan(limit) else UNBOUNDED, f"{field}.{member}"))
    if not math.isfinite(estimate.standard_error or 0):
        found.append(note(NO_ERROR, f"{field}.standard_error"))
