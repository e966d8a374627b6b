"""From rows to their tally."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from youden.stats.arrays import LARGEST, Flags, Floats, Indices, Numbers, blocks, changes, distinct
from youden.stats.core.sample import Sample
from youden.stats.core.tally import ClassCounts, RowIndex, Tally, tally_confusion
from youden.stats.kernels.gaps import add_entries, entries_among
from youden.stats.kernels.keys import scores_of, with_labels
from youden.stats.kernels.labelled import count_keys
from youden.stats.kernels.parallel import on_both
from youden.stats.kernels.runs import (
    NO_FLOATS,
    NO_INTEGERS,
    NO_WEIGHTS,
    Sums,
    add_runs,
)
from youden.stats.kernels.sorting import FEW_ROWS, order_rows, step_of_sorted
from youden.stats.kernels.ties import add_ties

Reader = Callable[[Indices | slice], Floats]


def tally_rows(sample: Sample, sign: int, *, keep_rows: bool = False) -> Tally:
    """By the cheapest way that keeps what the design needs, which is at most one sort."""
    keep_rows = keep_rows or sample.clusters is not None or sample.study is not None
    scores = sample.scores
    if scores.dtype == bool:
        return _tally_predictions(sample, keep_rows)
    entry = np.empty(len(scores), np.intp) if keep_rows else NO_INTEGERS
    reader: Reader
    design, is_large = _design(sample), len(scores) >= FEW_ROWS
    if is_large and (tied := add_ties(scores, sign, *design, entry)):
        sums, reader = tied[0], _Reader(tied[1])
    elif is_large and sample.weights is None and sample.frequencies is None and not keep_rows:
        sums, reader = _count_labels(sample, sign)
    else:
        order, is_start = order_rows(scores, sign)
        sums = add_runs(order, is_start, *design, entry)
        reader = _Reader(scores, order if sums.counts.shape[1] == len(order) else order[is_start])
    rows = _rows(sample, entry) if keep_rows else None
    return Tally(*_sides(sums, sample), sign, reader, None, rows, scores.dtype.type)


def tally_around_positives(sample: Sample) -> Tally:
    """For areas where positives are few and higher: the negatives between two share an entry.

    That changes no AUC or average precision, nor any row's influence on them, and only the
    positives are sorted. It keeps its rows, and needs a positive.
    """
    scores = np.ascontiguousarray(sample.scores, float)
    marks = distinct(scores.take(np.flatnonzero(sample.positive)))
    entry = entries_among(scores, marks)
    sums = add_entries(entry, 2 * len(marks) + 1, *_design(sample))

    def read(at: Indices | slice) -> Floats:
        """A gap is read as the least score that it can hold."""
        least = np.append(-LARGEST, np.column_stack((marks, np.nextafter(marks, LARGEST))))
        return _Reader(least[::-1])(at)

    return Tally(*_sides(sums, sample), 1, read, rows=_rows(sample, entry))


def _design(sample: Sample) -> tuple[Flags, Floats, Numbers]:
    weights, frequencies = sample.weights, sample.frequencies
    return (
        np.ascontiguousarray(sample.positive),
        NO_FLOATS if weights is None else np.ascontiguousarray(weights, float),
        NO_INTEGERS if frequencies is None else np.ascontiguousarray(frequencies, np.int64),
    )


def _sides(sums: Sums, sample: Sample) -> tuple[ClassCounts, ClassCounts]:
    counts, masses, squares = sums.counts, sums.masses, sums.squares
    if sample.weights is None:
        positive, negative = map(ClassCounts.of_counts, counts, sums.rows)
        return positive, negative

    def side(index: int) -> ClassCounts:
        is_lone = counts.itemsize == 1
        return ClassCounts(masses[index], None if is_lone else squares[index], counts[index])

    return on_both(side, 0, 1, counts.size)


@dataclass(slots=True)
class _Reader:
    """Of the entries' scores, which are these, or these rows of them."""

    scores: Numbers
    rows: Indices | None = None

    def __call__(self, at: Indices | slice) -> Floats:
        own = self.scores[at if self.rows is None else self.rows[at]]
        found = np.add(own, 0.0, dtype=float)  # no -0.0
        return np.minimum(np.maximum(found, -LARGEST, out=found), LARGEST, out=found)


def _count_labels(sample: Sample, sign: int) -> tuple[Sums, Reader]:
    """Plain rows need no order kept, so the label rides in the score's key."""
    if (step := step_of_sorted(sample.scores, sign)) and changes(sample.scores).all():
        counts = np.empty((2, len(sample)), np.int8)
        counts[0] = sample.positive[::step].view(np.int8)
        np.subtract(1, counts[0], out=counts[1])
        return Sums(counts, NO_WEIGHTS, NO_WEIGHTS), _Reader(sample.scores[::step])
    ordered = with_labels(sample.scores, sample.positive, sign)
    counts, keys, entries, positives = count_keys(ordered.keys, np.array(ordered.ends))
    below_zero = entries[ordered.ends.index(ordered.below_zero)]

    def read(at: Indices | slice) -> Floats:
        if isinstance(at, slice):
            at = np.arange(*at.indices(len(keys)))
        found = np.empty(len(at))
        for block in blocks(len(at)):
            found[block] = scores_of(keys[at[block]], at[block] % len(keys) < below_zero, sign)
        return found

    rows = int(positives[-1]), len(sample) - int(positives[-1])
    return Sums(counts, NO_WEIGHTS, NO_WEIGHTS, rows), read


def _tally_predictions(sample: Sample, keep_rows: bool) -> Tally:
    """Two entries, predicted positive and predicted negative, either of which may be empty."""
    if sample.weights is None and sample.frequencies is None:
        hits, flagged, positives = (
            np.count_nonzero(rows)
            for rows in (sample.positive & sample.scores, sample.scores, sample.positive)
        )
        alarms = flagged - hits
        counts = np.array([[hits, positives - hits], [alarms, len(sample) - positives - alarms]])
        sums = Sums(counts, NO_WEIGHTS, NO_WEIGHTS)
    else:
        cell = 2 * ~sample.positive + ~sample.scores
        counts, masses, squares = (
            np.bincount(cell, values, 4).reshape(2, 2)
            for values in (sample.frequencies, sample.mass(), sample.squared_mass())
        )
        sums = Sums(counts.astype(np.int64), masses.astype(float), squares.astype(float))
    rows = _rows(sample, (~sample.scores).astype(np.intp)) if keep_rows else None
    return tally_confusion(*_sides(sums, sample), rows)


def _rows(sample: Sample, entry: Indices) -> RowIndex:
    return RowIndex(sample, entry, sample.close_clusters())


def tally_follow_up(sample: Sample, sign: int) -> Tally:
    """An entry for each row, unsorted, since rows of one score differ in their times.

    The positives are the events. It serves counts and variances, and has no curve.
    """
    entry = np.arange(len(sample))
    sums = add_runs(entry, np.ones(len(sample), bool), *_design(sample), NO_INTEGERS)
    return Tally(*_sides(sums, sample), sign, _Reader(sample.scores), rows=_rows(sample, entry))
