"""Making summaries of datasets, and merging stored ones, whole and in groups."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from youden.data.budget import Budget
from youden.data.cases import Cases, TwoClasses
from youden.data.dataset import Dataset
from youden.data.grouping import Grouping
from youden.data.groups import Groups
from youden.data.submission import Submission
from youden.data.summary_format import read_summary
from youden.errors import TooLarge, Unusable, quoted
from youden.ingest.entries import dimensions_of, without_repeats
from youden.ingest.labels import meaning
from youden.schemas.data import Reading
from youden.schemas.results import Note
from youden.schemas.stored import StoredSummary
from youden.stats.arrays import MOST_COUNTED
from youden.stats.core.sample import Sample
from youden.stats.summary.fitting import MOST_BINS
from youden.stats.summary.making import summarise
from youden.stats.summary.merging import BATCH, merge
from youden.stats.summary.summary import MOST_WEIGHTS, Label, Summary

MERGING_BYTES_PER_CHARACTER = 200
"""A batch in hand, and its sum before it is coarsened, with as many strata as there can be."""
BYTES_PER_SUMMARY = 3000
"""Its Python objects, beside its arrays."""
BINS_PER_MERGE = 200
"""Merging a summary takes as long as if it had so many more bins."""
BINS_PER_ROW = 10
"""So many bins are merged in the time that one row takes to sort and analyse."""
_MOST_STRATA = len(Label) * MOST_WEIGHTS
_MOST_MERGING_BYTES = 8 * _MOST_STRATA * MOST_BINS * BATCH
_CLUSTERS = (
    "`clusters` cannot apply: a summary keeps no trace of single rows, so its intervals would be "
    "too narrow. Send clustered rows to the analysis itself."
)
_FOLLOW_UP = (
    "`times` (`time_column`) cannot apply: a summary keeps no follow-up times, and censoring "
    "weights depend on all the rows at once. Send such rows to the analysis itself."
)


def summarised(data: Dataset) -> Dataset:
    """The dataset with a summary in place of its rows, which may lack labels."""
    cases = data.source
    if isinstance(cases, Summary):
        return data
    assert isinstance(cases, Cases)
    outcome = cases.outcome
    if cases.clusters is not None:
        raise Unusable(_CLUSTERS)
    if not isinstance(outcome, TwoClasses):
        raise Unusable(_FOLLOW_UP)
    rows = Sample(outcome.positive, cases.first_scores, cases.weights, cases.frequencies)
    return replace(data, form="summaries", source=summarise(rows, outcome.known))


def summary_of(data: Dataset) -> Summary:
    assert isinstance(data.source, Summary)
    return data.source


@dataclass(slots=True)
class _Totals:
    """What datasets carry beside their summaries."""

    n_dropped: int = 0
    n_missing_label: int = 0
    is_case_control: bool = False
    labels: set[str] = field(default_factory=set)
    """The positive labels of parts that have labelled rows. The others' are only presumed."""
    presumed: set[str] = field(default_factory=set)

    def add(self, part: Dataset) -> Summary:
        summary = summary_of(part)
        self.n_dropped += part.n_dropped
        self.n_missing_label += part.n_missing_label
        self.is_case_control |= part.is_case_control
        if part.positive_label:
            (self.labels if summary.has_labels else self.presumed).add(part.positive_label)
        return summary


def merged(parts: Iterable[Dataset]) -> Dataset:
    """One dataset of all the parts' rows. They are summaries, and only a few are held at a time."""
    totals = _Totals()
    try:
        summary = merge(map(totals.add, parts))
        if totals.n_dropped > MOST_COUNTED:
            raise OverflowError
    except OverflowError:
        raise Unusable("The summaries hold more than 2^53 rows, too many to count.") from None
    if len(totals.labels) > 1 and len(meanings := set(map(meaning, totals.labels))) > 1:
        first, second = sorted(meanings)[:2]
        raise Unusable(
            f"The summaries disagree on `positive_label`: {quoted(first)} and {quoted(second)}. "
            "Merge only summaries of one outcome."
        )
    label = min(totals.labels or totals.presumed, default=None)
    counts = totals.n_dropped, totals.n_missing_label
    return Dataset("summaries", summary, label, *counts, totals.is_case_control)


def read_summaries(stored: Sequence[StoredSummary], reading: Reading, budget: Budget) -> Submission:
    """The whole of a request's `summaries`, and the groups that it asks for."""
    if not stored:
        raise Unusable("`summaries` is empty. Send at least one.")
    kept = without_repeats(stored, budget)
    notes = [_repeats_note(len(stored) - len(kept))] if len(kept) < len(stored) else []
    dimensions = dimensions_of(stored, kept, reading, budget)
    longest = sorted(len(stored[index].summary) for index in kept)[-BATCH:]
    budget.reserve(min(MERGING_BYTES_PER_CHARACTER * sum(longest), _MOST_MERGING_BYTES))

    def read(indices: Iterable[int]) -> Iterator[Dataset]:
        for index in indices:
            budget.checkpoint()
            yield read_summary(stored[index].summary, f"`summaries[{index}]`")

    if not dimensions:
        return Submission(merged(read(kept)), notes=notes)
    grouping, parts = Grouping(dimensions), []
    budget.check_groups(len(grouping))
    for part in read(grouping.partition.arrangement.of(np.array(kept)).tolist()):
        budget.reserve(BYTES_PER_SUMMARY + summary_of(part).nbytes)
        parts.append(part)
    _pay_for_groups(grouping, list(map(summary_of, parts)), budget)

    def select(stretch: slice) -> Dataset:
        return merged(_patiently(parts[stretch], budget))

    return Submission(select(slice(None)), Groups(grouping, select, budget), notes=notes)


def _patiently(parts: list[Dataset], budget: Budget) -> Iterator[Dataset]:
    for part in parts:
        budget.checkpoint()
        yield part


def _repeats_note(repeats: int) -> Note:
    message = (
        f"{repeats:,} of the summaries repeat another with the same key and timestamp, as a "
        "retried job sends them. Each was counted once."
    )
    return Note("repeated_summaries", "summaries", message)


def _pay_for_groups(grouping: Grouping, parts: list[Summary], budget: Budget) -> None:
    """For merging each group, and for keeping its summary and its tally."""
    starts, stops = grouping.stretches
    passed = np.cumsum([0, *(len(part.keys) for part in parts)])
    bins, sizes = passed[stops] - passed[starts], stops - starts
    work, limit = int(bins.sum() + BINS_PER_MERGE * sizes.sum()), budget.limits.max_rows
    if grouping.overlaps and work > BINS_PER_ROW * limit:
        remedy = "Lower `rolling`, use longer windows, or ask for fewer groups."
        raise TooLarge.past("Too much merging for rolling windows", limit, "max_rows", remedy)
    bins = np.minimum(bins, MOST_BINS)
    tally_columns = 8 if any(part.is_weighted for part in parts) else 4
    strata = min(len({stratum for part in parts for stratum in part.strata}), _MOST_STRATA)
    merged_columns = 1 + strata * (3 if any(part.weighed for part in parts) else 1)
    budget.reserve(8 * int(tally_columns * bins.sum() + merged_columns * bins[sizes > 1].sum()))
