"""A small, mergeable stand-in for rows."""

from youden.analyses.shared.endpoint import ROWS, Analysis, for_each_group
from youden.analyses.shared.provenance import counts
from youden.data.budget import Budget
from youden.data.cases import Cases
from youden.data.dataset import Dataset
from youden.data.submission import Needs
from youden.data.summary_format import write_summary
from youden.errors import Unusable
from youden.ingest.summaries import summarised
from youden.schemas.endpoints.summaries import SummariesOptions, SummariesResult


def summaries(data: Dataset, options: SummariesOptions, budget: Budget) -> SummariesResult:
    if isinstance(data.source, Cases) and data.source.clusters is not None:
        raise Unusable(
            "`clusters` cannot apply: a summary keeps no trace of single rows, so its intervals "
            "would be too narrow. Send clustered rows to the analysis itself."
        )
    data = summarised(data)
    text, tally = write_summary(data), data.tally(1)
    budget.reserve(3 * len(text))
    exact = not tally.unresolved().any()
    return {"summary": text, "exact": exact, **counts(data, tally), "notes": []}


ENDPOINT = Analysis(
    name="summaries",
    summary="A small, mergeable stand-in for rows",
    example=ROWS,
    options=SummariesOptions,
    result=SummariesResult,
    analyse=for_each_group(summaries),
    needs=lambda options: Needs(
        frozenset({"rows", "two_samples", "summaries"}), may_be_empty=True, bytes_per_row=80
    ),
)
