"""From named columns to checked cases, whole and in groups, the same for every format."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from youden.data.budget import Budget
from youden.data.cases import Cases, TwoClasses
from youden.data.dataset import Dataset, form_of
from youden.data.grouping import Dimension, Grouping
from youden.data.groups import GroupedRows, Groups
from youden.data.neighbours import Arranged
from youden.data.submission import Needs, Submission
from youden.errors import Unusable, listed, quoted
from youden.ingest import cells
from youden.ingest.clusters import cluster_codes
from youden.ingest.columns import Column
from youden.ingest.keys import read_dimensions
from youden.ingest.labels import canonical
from youden.ingest.outcomes import read_observed
from youden.ingest.roles import RowColumns
from youden.ingest.unknown_classes import check_stand_ins
from youden.ingest.values import Findings, read_frequencies, read_weights
from youden.schemas.data import Reading
from youden.schemas.results import Note
from youden.stats.arrays import Flags
from youden.stats.kernels.codes import Rows, taken


def read_rows(
    columns: RowColumns,
    reading: Reading,
    needs: Needs,
    budget: Budget,
    baseline_value: str | None = None,
) -> Submission:
    rows, role = _common_length(columns), columns.by_role.get
    budget.reserve(rows * _bytes_per_row(columns, needs, reading))
    findings = Findings(may_drop=reading.missing != "error")
    observed = read_observed(columns, rows, reading, needs, findings)
    cases = Cases(observed.outcome, observed.scores)
    if weights := role("weights"):
        cases.weights = read_weights(weights, findings)
    if frequencies := role("frequencies"):
        cases.frequencies = read_frequencies(frequencies, findings)
    if clusters := role("clusters"):
        cases.clusters = columns.cluster_codes
        if cases.clusters is None:
            (cases.clusters,) = cluster_codes([clusters], budget)
        findings.drop(clusters, cases.clusters < 0)
    dimensions = read_dimensions(columns.keys, role("timestamps"), reading, budget)
    is_baseline = None
    if (split := role("split")) and baseline_value is not None:
        is_baseline = _baseline_rows(split, baseline_value, findings, budget)

    table = _AllRows(cases, findings.dropped, observed.unlabelled, observed.positive_label)
    present = _rows_with_mass(cases)
    if is_baseline is None:
        submission = _submission(table, present, dimensions, needs, budget)
    else:
        present = np.ones(rows, bool) if present is None else present
        submission = _submission(table, present & ~is_baseline, dimensions, needs, budget)
        timeless = [dimension for dimension in dimensions if not dimension.is_window]
        submission.baseline = _submission(table, present & is_baseline, timeless, needs, budget)
    submission.notes = findings.notes
    return submission


def _common_length(columns: RowColumns) -> int:
    first, *others = columns.all()
    for column in others:
        if len(column.values) != len(first.values):
            raise Unusable(
                f"{column.title} has {len(column.values):,} values, but {first.title} has "
                f"{len(first.values):,}. Send one value for each row."
            )
    return len(first.values)


def _bytes_per_row(columns: RowColumns, needs: Needs, reading: Reading) -> int:
    """Measured peaks, rounded up: tests/engine/test_memory.py holds them to the real ones."""
    given = columns.by_role
    paired = "baseline_scores" in given or "baseline_predictions" in given
    return (
        needs.bytes_per_row * (2 if paired else 1)
        + 64 * ("weights" in given or "frequencies" in given)
        + 96 * ("clusters" in given or paired)
        + 48 * (bool(columns.keys) or "timestamps" in given or "split" in given)
        + 48 * ("timestamps" in given)
        + 24 * (reading.missing != "error")
        + 192 * ("times" in given or reading.missing == "adjust")
        + 24 * (len(columns.named_scores) or _vector_length(given.get("scores")))
    )


def _vector_length(column: Column | None) -> int:
    """On average, for a column of lists."""
    if column is None or not column.values.type.num_fields:
        return 0
    return column.values.nbytes // (8 * max(len(column.values), 1))


def _rows_with_mass(cases: Cases) -> Flags | None:
    """A row of zero weight or frequency is as if absent. None when there is no such row."""
    present = None
    for values in (cases.weights, cases.frequencies):
        if values is not None and not values.all():
            present = (values != 0) & (True if present is None else present)
    return present


def _baseline_rows(column: Column, value: str, findings: Findings, budget: Budget) -> Flags:
    budget.reserve(cells.bytes_to_encode(column))
    categories = cells.categories(column, "key", budget.check_groups)
    findings.drop(column, categories.codes < 0)
    names = categories.names
    codes = [code for code, name in enumerate(names) if canonical(name) == canonical(value)]
    others = sorted(name for name in names if canonical(name) != canonical(value))
    if not (codes and others):
        raise Unusable(
            f"{column.title} holds {listed(names)}. To compare, it needs rows of "
            f"`baseline_value` {quoted(value)} and rows of another value that is not missing."
        )
    if len(others) > 1:
        message = f"The rows of {listed(others)} were pooled, and compared with {quoted(value)}."
        findings.notes.append(Note("pooled", "baseline", message))
    return np.isin(categories.codes, codes)


@dataclass(slots=True)
class _AllRows:
    """Every row, also those that a missing value leaves out, so that each group counts its own."""

    cases: Cases
    dropped: Flags | None
    """Rows that lack something besides a label."""
    unlabelled: Flags | None
    positive_label: str | None

    def take(self, rows: Rows) -> "_AllRows":
        dropped = None if self.dropped is None else taken(self.dropped, rows)
        unlabelled = None if self.unlabelled is None else taken(self.unlabelled, rows)
        return _AllRows(self.cases.take(rows), dropped, unlabelled, self.positive_label)

    def arranged(self) -> Arranged:
        """These rows as one sample, once they are in the order of their groups."""
        marks = [flags for flags in (self.dropped, self.unlabelled) if flags is not None]
        return Arranged(self.dataset().sample, np.flatnonzero(np.any(marks, axis=0)))

    def dataset(self) -> Dataset:
        cases, outcome = self.cases, self.cases.outcome
        if self.dropped is None and self.unlabelled is None:
            return Dataset(form_of(cases.first_scores), cases, self.positive_label)
        is_adjusted = isinstance(outcome, TwoClasses) and outcome.is_adjusted
        left_out = None if is_adjusted else self.unlabelled
        if self.dropped is not None:
            cases = cases.take(np.flatnonzero(~self.dropped))
            left_out = self.dropped if left_out is None else self.dropped | left_out
        counts = self.cases.count(left_out), self.cases.count(self.unlabelled)
        return Dataset(form_of(cases.first_scores), cases, self.positive_label, *counts)


def _submission(
    table: _AllRows, chosen: Flags | None, dimensions: list[Dimension], needs: Needs, budget: Budget
) -> Submission:
    rows = slice(None) if chosen is None else np.flatnonzero(chosen)
    overall = (table if chosen is None else table.take(rows)).dataset()
    assert isinstance(overall.source, Cases)
    usable = len(overall.source) if needs.outcome == "optional" else overall.source.n_labelled
    if not usable and not needs.may_be_empty:
        why = " once missing values and zero weights are left out" if len(table.cases) else ""
        raise Unusable(f"There are no rows{why}. Send at least one.")
    check_stand_ins(overall.source)
    if not dimensions:
        return Submission(overall)
    grouping = Grouping(dimensions, rows)

    @cache
    def ordered() -> _AllRows:
        arrangement = grouping.partition.arrangement
        return table.take(arrangement if isinstance(rows, slice) else arrangement.of(rows))

    def select(stretch: slice) -> Dataset:
        return ordered().take(stretch).dataset()

    dropped = None if table.dropped is None else table.dropped[rows]
    grouped = GroupedRows(overall.source, dropped, cache(lambda: ordered().arranged()))
    return Submission(overall, Groups(grouping, select, budget, grouped))
