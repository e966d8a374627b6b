"""Making summaries of datasets, and merging stored ones, whole and in groups."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import pyarrow as pa

from youden.data.budget import Budget
from youden.data.dataset import Dataset
from youden.data.groups import Grouping, Groups
from youden.data.submission import Submission
from youden.data.summary_format import read_summary
from youden.errors import Unusable, listed, quoted
from youden.ingest.columns import Column
from youden.ingest.keys import read_dimensions
from youden.ingest.labels import meaning
from youden.schemas.data import Reading
from youden.schemas.stored import StoredSummary
from youden.stats.arrays import MOST_COUNTED
from youden.stats.summary.summary import Summary, merge, summarise

MEMORY_PER_CHARACTER = 48
MEMORY_PER_MERGE = 2_000_000


def summarised(data: Dataset) -> Dataset:
    if isinstance(data.source, Summary):
        return data
    return replace(data, form="summaries", source=summarise(data.tally(-1)))


def merged(parts: Iterable[Dataset]) -> Dataset:
    """One dataset of all the parts' rows, which must be summaries, at least one."""
    labels: set[str] = set()
    totals = {"dropped": 0, "unlabelled": 0, "case_control": 0}

    def summaries() -> Iterator[Summary]:
        for part in parts:
            assert isinstance(part.source, Summary)
            labels.update([part.positive_label] if part.positive_label else [])
            totals["dropped"] += part.n_dropped
            totals["unlabelled"] += part.n_missing_label
            totals["case_control"] |= part.is_case_control
            yield part.source

    try:
        summary = merge(summaries())
        if totals["dropped"] > MOST_COUNTED:
            raise OverflowError
    except OverflowError:
        raise Unusable("The summaries hold more than 2^53 rows, too many to count.") from None
    meanings = {meaning(label) for label in labels}
    if len(meanings) > 1:
        first, second = sorted(meanings)[:2]
        raise Unusable(
            f"The summaries disagree on `positive_label`: {quoted(first)} and {quoted(second)}. "
            "Merge only summaries of one outcome."
        )
    dropped, unlabelled, case_control = totals.values()
    label = min(labels, default=None)
    return Dataset("summaries", summary, label, dropped, unlabelled, bool(case_control))


def read_summaries(stored: Sequence[StoredSummary], reading: Reading, budget: Budget) -> Submission:
    if not stored:
        raise Unusable("`summaries` is empty. Send at least one.")

    def read(indices: Iterable[int]) -> Iterator[Dataset]:
        for index in indices:
            budget.checkpoint()
            yield read_summary(stored[index].summary, f"`summaries[{index}]`")

    def column(field: str, values: list[str | None]) -> Column:
        title = f"`summaries[].{field}`"
        return Column(title, pa.chunked_array([values], pa.string()), lambda i: f"index {i}")

    known = {name for item in stored for name in item.key} if reading.group_by else set()
    for name in sorted(set(reading.group_by) - known):
        found = listed(sorted(known)) or "none"
        raise Unusable(f"`group_by` names {quoted(name)}, but the summaries' keys are: {found}.")
    if reading.window and all(item.timestamp is None for item in stored):
        raise Unusable("`window` needs a `timestamp` for the summaries.")
    keys = {
        name: column(f"key.{name[:40]}", [item.key.get(name) for item in stored])
        for name in reading.group_by
    }
    timestamps = reading.window and column("timestamp", [item.timestamp for item in stored])
    dimensions = read_dimensions(keys, timestamps, reading, budget)
    unpacked = MEMORY_PER_CHARACTER * sum(len(item.summary) for item in stored)
    budget.reserve(min(unpacked, 64 * MEMORY_PER_MERGE))
    if not dimensions:
        return Submission(merged(read(range(len(stored)))))

    grouping = Grouping(dimensions)
    budget.reserve(min(unpacked, len(grouping) * MEMORY_PER_MERGE))
    order = grouping.partition.order().tolist()
    groups = Groups(grouping, lambda chosen: merged(read(order[chosen])), budget)
    return Submission(merged(data for _, data in groups), groups)
