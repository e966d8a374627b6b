"""Which baseline each dataset meets."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from youden.analyses.shared.notes import Cause, note
from youden.data.dataset import Dataset
from youden.data.grouping import WINDOW, Key, key_order
from youden.data.submission import Submission
from youden.errors import Unusable, quoted
from youden.ingest.labels import meaning
from youden.schemas.results import Note, Reply
from youden.stats.inference.difference import holm

UNMATCHED: Cause = "unmatched", "The baseline has no group with this key."
ABSENT: Cause = "unmatched", "Only the baseline has this group. Its rows may have stopped coming."


@dataclass(frozen=True, slots=True)
class Match:
    key: Key | None
    """None for the whole."""
    data: Dataset
    baseline: Dataset | None
    is_absent: bool = False
    """Whether only the baseline has this group, so that `data` has no rows."""


def matches(submission: Submission) -> Iterator[Match]:
    """The whole, and then each group of either side, sorted by key."""
    overall, other = submission.overall, submission.baseline
    if other is None:
        for key, data in ((None, overall), *(submission.groups or ())):
            assert data.pair is not None
            yield Match(key, *data.pair)
        return
    yield Match(None, overall, other.overall)
    if submission.groups is None:
        return
    dimensions = submission.groups.grouping.dimensions
    names = [dimension.name for dimension in dimensions if not dimension.is_window]
    windowed = len(names) < len(dimensions)
    by_values: dict[tuple[str | None, ...], Dataset] = {} if names else {(): other.overall}
    for key, data in other.groups or ():
        if key.keys() == set(names):
            by_values[tuple(key[name] for name in names)] = data

    found, absent = [], dict(by_values) if names else {}
    for key, data in submission.groups:
        values = tuple(key[name] for name in names)
        found.append(Match(key, data, by_values.get(values)))
        absent.pop(values, None)
    for values, baseline in absent.items():
        key = dict(zip(names, values, strict=True)) | ({WINDOW: None} if windowed else {})
        found.append(Match(key, overall.emptied(), baseline, is_absent=True))
    if absent:
        found.sort(key=lambda match: key_order(match.key or {}, windowed=windowed))
    yield from found


def with_groups(
    submission: Submission, pairs: list[Match], results: Iterable[Mapping[str, Any]]
) -> Reply:
    """The reply, from a result for each match. The groups' p-values gain Holm's adjustment."""
    overall, *of_groups = results
    reply = dict(overall)
    if submission.groups is not None:
        adjusted = holm(np.array([result["p_value"] for result in of_groups], float)).tolist()
        reply["groups"] = [
            {"key": match.key, "result": _with_adjusted(result, p_value)}
            for match, result, p_value in zip(pairs[1:], of_groups, adjusted, strict=True)
        ]
    return reply


def _with_adjusted(result: Mapping[str, Any], p_value: float) -> Reply:
    causes = [(known.code, known.message) for known in result["notes"] if known.field == "p_value"]
    notes = result["notes"] + [note(cause, "p_value_adjusted") for cause in causes]
    return {**result, "p_value_adjusted": p_value, "notes": notes}


def refuse_opposite_outcomes(data: Dataset, baseline: Dataset) -> None:
    if "summaries" in (data.form, baseline.form) and _meanings(data, baseline) == {"0", "1"}:
        raise Unusable(
            f"The data has the `positive_label` {quoted(data.positive_label)}, and the baseline "
            f"its opposite, {quoted(baseline.positive_label)}. Compare summaries of one outcome."
        )


def differing_labels(data: Dataset, baseline: Dataset) -> list[Note]:
    if len(_meanings(data, baseline)) < 2:
        return []
    message = "The data and the baseline have different positive labels. Check that they mean one."
    return [Note("labels_differ", "baseline", message)]


def _meanings(*datasets: Dataset) -> set[str]:
    return {meaning(data.positive_label) for data in datasets if data.positive_label}
