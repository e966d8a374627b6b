"""A small, mergeable stand-in for rows."""

from youden.analyses.shared.each_group import for_each_group
from youden.analyses.shared.endpoint import ROWS, Analysis
from youden.analyses.shared.provenance import counts
from youden.data.budget import Budget
from youden.data.dataset import Dataset, Form
from youden.data.submission import Needs, Submission
from youden.data.summary_format import write_summary
from youden.errors import Unusable
from youden.ingest.entries import entry_of
from youden.ingest.summaries import summarised, summary_of
from youden.schemas.data import Reading
from youden.schemas.endpoints.summaries import SummariesOptions, SummariesResult, Summarised
from youden.schemas.results import Note, Reply

NO_LABELS = (
    "No row has a label, so these summaries hold scores alone. If the table has labels, name their "
    "column with `label_column`."
)


def summaries(submission: Submission, options: SummariesOptions, budget: Budget) -> Reply:
    assert isinstance(options, Reading)
    reply = for_each_group(_summary)(submission, options, budget)
    groups = reply.get("groups", [{"key": {}, "result": reply}])
    reply["summaries"] = [entry_of(g["key"], g["result"]["summary"], options) for g in groups]
    if reply["n_missing_label"] and not reply["n_positive"] + reply["n_negative"]:
        reply["notes"].append(Note("no_labels", "n_missing_label", NO_LABELS))
    return reply


def _summary(data: Dataset, options: SummariesOptions, budget: Budget) -> Summarised:
    data = summarised(data)
    text, summary = write_summary(data), summary_of(data)
    budget.reserve(5 * len(text))  # it is held once, and written twice to a buffer that grows
    low, high = summary.extents()
    exact = bool((low == high).all())
    return {"summary": text, "exact": exact, **counts(data, data.tally(1)), "notes": []}


def _needs(options: SummariesOptions) -> Needs:
    if isinstance(options, Reading):
        options.refuse("rolling", because="summaries that overlap would count rows twice")
        if options.missing == "adjust":
            raise Unusable(
                "`missing` `adjust` cannot apply: which rows stand in for others depends on all "
                "the rows at once. Leave it out, and the summary keeps the unlabelled scores."
            )
    forms = frozenset[Form]({"rows", "two_samples", "summaries"})
    return Needs(forms, outcome="optional", may_be_empty=True, bytes_per_row=112)


ENDPOINT = Analysis(
    name="summaries",
    summary="A small, mergeable stand-in for rows",
    example=ROWS,
    options=SummariesOptions,
    result=SummariesResult,
    analyse=summaries,
    needs=_needs,
)
