"""From columns to what happened to each row, and to the scores that try to foretell it."""

from dataclasses import dataclass

import numpy as np

from youden.data.cases import BASELINE, SCORE, ManyClasses, Outcome, TwoClasses
from youden.data.submission import Needs
from youden.ingest import cells
from youden.ingest.labels import Classes, predicted_positive
from youden.ingest.roles import RowColumns
from youden.ingest.values import Findings, read_scores
from youden.schemas.data import Reading
from youden.stats.arrays import Flags, Numbers


@dataclass(slots=True)
class Observed:
    outcome: Outcome
    scores: dict[str, Numbers]
    positive_label: str | None = None
    unlabelled: Flags | None = None


def read_observed(
    columns: RowColumns, rows: int, reading: Reading, needs: Needs, findings: Findings
) -> Observed:
    if needs.outcome == "many_classes":
        observed = _many_classes(columns, findings)
    elif "labels" in columns.by_role:
        observed = _two_classes(columns, reading, needs, findings)
    else:
        outcome = TwoClasses(*np.zeros((2, rows), bool))
        observed = Observed(outcome, {}, unlabelled=np.ones(rows, bool))
    roles = {SCORE: "scores", BASELINE: "baseline_scores"}
    for name, column in {
        **{name: columns.by_role[role] for name, role in roles.items() if role in columns.by_role},
        **columns.named_scores,
    }.items():
        observed.scores[name] = read_scores(column, findings, probabilities=needs.probabilities)
    if BASELINE in observed.scores and not columns.named_scores:  # the score itself comes first
        observed.scores[BASELINE] = observed.scores.pop(BASELINE)
    return observed


def _two_classes(
    columns: RowColumns, reading: Reading, needs: Needs, findings: Findings
) -> Observed:
    labels = Classes.read(columns.by_role["labels"], reading.positive_label)
    positive_label = labels.positive(reading.positive_label)
    outcome, unlabelled = TwoClasses(labels.rows_of(positive_label)), labels.missing()
    if np.count_nonzero(unlabelled):
        if needs.outcome != "optional":
            findings.allow_missing(labels.column, unlabelled)
        outcome.known = ~unlabelled
    predictions: dict[str, Numbers] = {}
    for name, role in ((SCORE, "predictions"), (BASELINE, "baseline_predictions")):
        if column := columns.by_role.get(role):
            classes = Classes.read(column, reading.positive_label)
            findings.drop(column, classes.missing())
            predictions[name] = predicted_positive(classes, labels, reading.positive_label)
    shown = positive_label if reading.positive_label is None else reading.positive_label
    return Observed(
        outcome, predictions, shown.strip(), None if outcome.known is None else unlabelled
    )


def _many_classes(columns: RowColumns, findings: Findings) -> Observed:
    column = columns.by_role["labels"]
    categories = cells.categories(column, "label")
    unlabelled = findings.drop(column, categories.codes < 0)
    return Observed(ManyClasses(categories.codes, categories.names), {}, unlabelled=unlabelled)
