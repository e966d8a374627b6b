"""From columns to what happened to each row, and to the scores that try to foretell it."""

from dataclasses import dataclass

import numpy as np

from youden.data.cases import BASELINE, SCORE, FollowUp, Outcome, TwoClasses
from youden.data.submission import Needs
from youden.errors import Unusable
from youden.ingest.labels import Classes, predicted_positive
from youden.ingest.many_classes import read_many_classes
from youden.ingest.roles import RowColumns
from youden.ingest.values import Findings, read_scores, read_times
from youden.schemas.data import Reading
from youden.stats.arrays import Flags, Numbers

WITHOUT_LABEL = (
    "If those labels are only late, set `missing` to `drop`. If the rows were lost to follow-up, "
    "label them as no event and give `times` (`time_column`) with a `horizon`. If they were never "
    "verified because of their score, set `missing` to `adjust`."
)


@dataclass(slots=True)
class Observed:
    outcome: Outcome
    scores: dict[str, Numbers]
    positive_label: str | None = None
    unlabelled: Flags | None = None


def read_observed(
    columns: RowColumns, rows: int, reading: Reading, needs: Needs, findings: Findings
) -> Observed:
    _check_follow_up("times" in columns.by_role, reading, needs)
    if needs.outcome == "many_classes":
        outcome, scores, unlabelled = read_many_classes(columns, reading, findings)
        return Observed(outcome, scores, None, unlabelled)
    if "labels" in columns.by_role:
        observed = _two_classes(columns, reading, needs, findings)
    else:
        observed = _unlabelled(columns, rows, reading, findings)
    roles = {SCORE: "scores", BASELINE: "baseline_scores"}
    for name, column in {
        **{name: columns.by_role[role] for name, role in roles.items() if role in columns.by_role},
        **columns.named_scores,
    }.items():
        observed.scores[name] = read_scores(column, findings, probabilities=needs.probabilities)
    if BASELINE in observed.scores and not columns.named_scores:  # the score itself comes first
        observed.scores[BASELINE] = observed.scores.pop(BASELINE)
    return observed


def _check_follow_up(has_times: bool, reading: Reading, needs: Needs) -> None:
    if not has_times:
        if needs.outcome == "follow_up":
            raise Unusable("This needs how long each row was followed: `times` (`time_column`).")
        reading.refuse("horizon", because="there are no `times` (`time_column`)")
    elif needs.outcome == "many_classes":
        raise Unusable("`times` (`time_column`) cannot apply: follow-up has one kind of event.")
    elif reading.horizon is None and needs.outcome != "follow_up":
        raise Unusable(
            "Follow-up times need a `horizon`: the time by which the event makes a row positive."
        )
    elif reading.missing == "adjust":
        raise Unusable(
            "`missing` `adjust` cannot apply: censoring weights already stand in for rows of "
            "unknown class. Set `missing` to `drop`."
        )


def _two_classes(
    columns: RowColumns, reading: Reading, needs: Needs, findings: Findings
) -> Observed:
    labels = Classes.read(columns.by_role["labels"], reading.positive_label)
    positive_label = labels.positive(reading.positive_label)
    positive, unlabelled = labels.rows_of(positive_label), labels.missing()
    outcome: Outcome = TwoClasses(positive)
    has_unlabelled = bool(np.count_nonzero(unlabelled))
    if times := columns.by_role.get("times"):
        findings.drop(labels.column, unlabelled)
        outcome = FollowUp(positive, read_times(times, findings), reading.horizon)
    elif has_unlabelled:
        if needs.outcome != "optional":
            findings.allow_missing(labels.column, unlabelled, WITHOUT_LABEL)
        outcome = TwoClasses(positive, ~unlabelled, is_adjusted=reading.missing == "adjust")
    predictions: dict[str, Numbers] = {}
    for name, role in ((SCORE, "predictions"), (BASELINE, "baseline_predictions")):
        if column := columns.by_role.get(role):
            classes = Classes.read(column, reading.positive_label)
            findings.drop(column, classes.missing())
            predictions[name] = predicted_positive(classes, labels, reading.positive_label)
    shown = positive_label if reading.positive_label is None else reading.positive_label
    return Observed(outcome, predictions, shown.strip(), unlabelled if has_unlabelled else None)


def _unlabelled(columns: RowColumns, rows: int, reading: Reading, findings: Findings) -> Observed:
    if "times" in columns.by_role:
        raise Unusable("Follow-up times need labels, which say whether each ended in the event.")
    observed = Observed(TwoClasses(*np.zeros((2, rows), bool)), {}, None, np.ones(rows, bool))
    if column := columns.by_role.get("predictions"):
        classes = Classes.read(column, reading.positive_label)
        findings.drop(column, classes.missing())
        observed.scores[SCORE] = classes.rows_of(classes.positive(reading.positive_label))
    return observed
