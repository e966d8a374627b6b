"""Which form a JSON body's data has, and the reader for it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from youden.data.budget import Budget
from youden.data.cases import SCORE, Cases, TwoClasses
from youden.data.dataset import Dataset, Form
from youden.data.submission import Needs, Submission
from youden.errors import Refusal, Unusable, listed, quoted
from youden.ingest import cells
from youden.ingest.clusters import cluster_codes
from youden.ingest.columns import Column
from youden.ingest.histograms import read_confusion, read_histogram
from youden.ingest.roles import NAMED_SCORES, ROLES, SCORE_FIELDS, RowColumns
from youden.ingest.rows import read_rows
from youden.ingest.summaries import read_summaries
from youden.ingest.values import Findings, number_column, read_scores
from youden.schemas.data import Data, PredictedData
from youden.schemas.fields import JsonArray
from youden.schemas.grouping import WINDOW_OPTIONS
from youden.stats.arrays import Numbers
from youden.stats.discrimination.binormal import Binormal, Normal

_FIELDS: dict[Form, tuple[str, ...]] = {
    "rows": ("scores", "labels"),
    "predictions": ("predictions", "labels"),
    "two_samples": ("positive_scores", "negative_scores"),
    "histogram": ("histogram",),
    "binormal": ("binormal",),
    "summaries": ("summaries",),
    "confusion_matrix": ("confusion_matrix",),
}
_OF_ROWS = "groups", "horizon", *NAMED_SCORES, *(role.field for role in ROLES)
_INAPPLICABLE: dict[Form, tuple[str, ...]] = {
    "two_samples": ("positive_label", "group_by", "window"),
    "summaries": ("positive_label", "missing", "single_precision"),
}


def read_json_data(data: Data, needs: Needs, budget: Budget) -> Submission:
    form, other = _form_of(data, needs), getattr(data, "baseline", None)
    if other is None:
        _refuse_inapplicable(data, form)
        return _read(data, form, needs, budget)
    data.refuse("baseline_scores", "baseline_predictions", because="`baseline` is given")
    clusters: Sequence[Numbers | None] = None, None
    if data.clusters is not None and other.clusters is not None:
        both = data.clusters, other.clusters
        clusters = cluster_codes([Column("`clusters`", array.values) for array in both], budget)
    try:
        other_form, inherited = _settle_baseline(other, data, needs)
        baseline = _read(other, other_form, needs, budget, clusters[1])
    except Refusal as refusal:
        refusal.args = (f"In `baseline`: {refusal}",)
        raise
    _refuse_inapplicable(data, form, spared=inherited)
    submission = _read(data, form, needs, budget, clusters[0])
    submission.baseline = baseline
    submission.notes += [
        replace(note, message=f"In `baseline`: {note.message}") for note in baseline.notes
    ]
    return submission


def _settle_baseline(baseline: Data, data: Data, needs: Needs) -> tuple[Form, list[str]]:
    """Its form; and which of the data's options it can use, and has unless it gives its own."""
    form = _form_of(baseline, needs)
    for name in ("window", *WINDOW_OPTIONS):
        if getattr(baseline, name) != getattr(data, name):
            baseline.refuse(name, because="a baseline is not split into windows")
    baseline.window = None
    _refuse_inapplicable(baseline, form, spared=["timestamps", *WINDOW_OPTIONS])
    keys = data.group_by or list(data.groups)
    own_keys = {name for item in baseline.summaries or () for name in item.key}
    if not baseline.group_by and own_keys.union(baseline.groups).issuperset(keys):
        baseline.group_by = keys
    inherited = [name for name in ("positive_label", "missing", "horizon") if _applies(name, form)]
    if baseline.times is None and "horizon" in inherited:
        inherited.remove("horizon")
    for name in set(inherited).difference(baseline.given()):
        setattr(baseline, name, getattr(data, name))
    return form, inherited


def _required(model: type[Data], needs: Needs) -> dict[Form, tuple[str, ...]]:
    """The fields that make each form, for this endpoint."""
    scores = next((name for name in NAMED_SCORES if name in model.model_fields), "scores")
    labels = () if needs.outcome == "optional" else ("labels",)
    return _FIELDS | {"rows": (scores, *labels), "predictions": ("predictions", *labels)}


def _form_of(data: Data, needs: Needs) -> Form:
    required, given = _required(type(data), needs), data.model_fields_set
    forms = [form for form, names in required.items() if given.intersection(names) - {"labels"}]

    def spelt(form: Form) -> str:
        return " with ".join(f"`{name}`" for name in required[form][::-1])

    if required["rows"][0] != "scores":
        data.refuse("scores", because=f"this takes `{required['rows'][0]}`")
    if len(forms) == 1 and forms[0] in needs.forms and given.issuperset(required[forms[0]]):
        return forms[0]
    accepted = "; ".join(spelt(form) for form in required if form in needs.forms)
    if len(forms) > 1:
        problem = f"The data mixes {spelt(forms[0])} and {spelt(forms[1])}"
    elif forms and forms[0] not in needs.forms:
        problem = f"This endpoint cannot use {spelt(forms[0])}"
    elif forms or "labels" in given:
        absent = next(name for name in required[forms[0] if forms else "rows"] if name not in given)
        problem = f"`{absent}` is missing"
    else:
        problem = "The object holds no data"
    raise Unusable(f"{problem}. Give exactly one form of data: {accepted}.")


def _applies(name: str, form: Form) -> bool:
    if form in ("rows", "predictions"):
        return True
    others = ("positive_label", "missing", "group_by", "window", "single_precision")
    return name not in _OF_ROWS + _INAPPLICABLE.get(form, others)


def _refuse_inapplicable(data: Data, form: Form, spared: list[str] | None = None) -> None:
    names = [name for name in data.model_fields_set if name not in (spared or ())]
    because = f"the data is given as `{_FIELDS[form][0]}`, not as rows"
    data.refuse(*sorted(name for name in names if not _applies(name, form)), because=because)
    if data.window is None:
        data.refuse(
            *{"timestamps", *WINDOW_OPTIONS}.intersection(names), because="no `window` is given"
        )
    elif form != "summaries" and data.timestamps is None:
        raise Unusable("`window` needs `timestamps`, one for each row.")


def _read(
    data: Data, form: Form, needs: Needs, budget: Budget, clusters: Numbers | None = None
) -> Submission:
    if data.summaries is not None:
        return read_summaries(data.summaries, data, budget)
    if form in ("rows", "predictions"):
        return read_rows(_row_columns(data, clusters, budget), data, needs, budget)
    if form == "two_samples":
        return _two_samples(data, needs, budget)
    if isinstance(data, PredictedData) and data.confusion_matrix is not None:
        return Submission(Dataset(form, read_confusion(data.confusion_matrix)))
    if data.histogram is not None:
        budget.reserve(4 * needs.bytes_per_row * len(data.histogram.edges.values))
        return Submission(Dataset(form, read_histogram(data.histogram), is_case_control=True))
    assert data.binormal is not None
    sides = data.binormal.positive, data.binormal.negative
    positive, negative = (Normal(side.mean, side.sd) for side in sides)
    return Submission(Dataset(form, Binormal(positive, negative), is_case_control=True))


def _row_columns(data: Data, clusters: Numbers | None, budget: Budget) -> RowColumns:
    given, by_role = data.model_fields_set, {}
    for role in ROLES:
        if role.field in given:
            array = getattr(data, role.field)
            if role.field in SCORE_FIELDS:
                by_role[role.field] = _scores(data, array, role.field, budget)
            elif role.kind == "number":
                by_role[role.field] = number_column(array, role.field)
            else:
                by_role[role.field] = Column(f"`{role.field}`", array.values)
    if "baseline_scores" in by_role:
        data.refuse("baseline_predictions", because="`baseline_scores` is given")
    named_scores = {
        name: _scores(data, array, f"{field}.{quoted(name)[1:-1]}", budget)
        for field in given.intersection(NAMED_SCORES)
        for name, array in getattr(data, field).items()
    }
    for name in data.group_by:
        if name not in data.groups:
            found = listed(data.groups) or "none"
            raise Unusable(f"`group_by` names {quoted(name)}, but `groups` holds {found}.")
    keys = {
        name: Column(f"group {quoted(name)}", data.groups[name].values)
        for name in data.group_by or data.groups
    }
    return RowColumns(by_role, named_scores, keys, clusters)


def _scores(data: Data, array: JsonArray, name: str, budget: Budget) -> Column:
    column = number_column(array, name)
    if not data.single_precision:
        return column
    budget.reserve(4 * len(column.values))
    with np.errstate(over="ignore"):
        rounded = cells.numbers(column).astype(np.float32)
    return replace(column, values=pa.chunked_array([rounded]))


def _two_samples(data: Data, needs: Needs, budget: Budget) -> Submission:
    columns = [_scores(data, getattr(data, name), name, budget) for name in _FIELDS["two_samples"]]
    rows = sum(len(column.values) for column in columns)
    budget.check_rows(rows)
    budget.reserve(rows * (needs.bytes_per_row + 16))
    if data.missing == "adjust":
        raise Unusable("`missing` `adjust` is for rows without a label, but two samples have none.")
    samples, notes = [], []
    for column in columns:
        findings = Findings(may_drop=data.missing != "error")
        scores = read_scores(column, findings, probabilities=needs.probabilities)
        samples.append(scores if findings.dropped is None else scores[~findings.dropped])
        notes += findings.notes
    sizes = [len(scores) for scores in samples]
    if not sum(sizes) and not needs.may_be_empty:
        raise Unusable("There are no scores in either sample. Send at least one.")
    cases = Cases(TwoClasses(np.repeat([True, False], sizes)), {SCORE: np.concatenate(samples)})
    dataset = Dataset("two_samples", cases, n_dropped=rows - sum(sizes), is_case_control=True)
    return Submission(dataset, notes=notes)
