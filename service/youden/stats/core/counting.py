"""From rows to their tally."""

import numpy as np

from youden.stats.arrays import LARGEST, Flags, Floats, Indices, Numbers, blocks
from youden.stats.core.sample import Sample
from youden.stats.core.tally import ClassCounts, RowIndex, Tally, tally_confusion
from youden.stats.kernels.parallel import gathered, on_both, on_halves
from youden.stats.kernels.sorting import FEW_ROWS, order_rows, sort_labels


def tally_rows(sample: Sample, sign: int, *, keep_rows: bool = False) -> Tally:
    """Sort once, by the cheapest way that keeps what the design needs."""
    keep_rows = keep_rows or sample.clusters is not None or sample.study is not None
    if sample.scores.dtype == bool:
        return _tally_predictions(sample, keep_rows)
    precision = sample.scores.dtype.type
    is_plain = sample.weights is None and sample.frequencies is None
    if is_plain and not keep_rows and len(sample) >= FEW_ROWS:
        result = sort_labels(sample.scores, sample.positive, sign)
        if result is not None:
            labels, is_start, read_scores = result
            starts = _starts(is_start)
            reader = read_scores if starts is None else lambda at: read_scores(starts[at])
            return Tally(*_count(labels, starts), sign, reader, precision=precision)

    order, is_start = order_rows(sample.scores, sign)
    starts = _starts(is_start)
    labels = gathered(sample.positive, order).view(np.int8)
    sides = _count(labels, starts) if is_plain else _weigh(sample, order, labels, starts)
    firsts = order if starts is None else order[starts]

    def read_sorted(at: Indices | slice) -> Floats:
        scores = np.add(sample.scores[firsts[at]], 0.0, dtype=float)  # -0.0 becomes 0.0, its tie
        return scores.clip(-LARGEST, LARGEST, out=scores)

    tally = Tally(*sides, sign, read_sorted, precision=precision)
    if keep_rows:
        entry = np.empty(len(sample), np.intp)
        ranks = np.arange(len(sample)) if starts is None else is_start.cumsum() - 1
        on_halves(lambda half: entry.put(order[half], ranks[half]), len(sample))
        tally.rows = _rows(sample, entry)
    return tally


def _starts(is_start: Flags) -> Indices | None:
    """Where entries start among the sorted rows; None when each row is its own."""
    return None if np.count_nonzero(is_start) == len(is_start) else is_start.nonzero()[0]


def _count(labels: Numbers, starts: Indices | None) -> tuple[ClassCounts, ClassCounts]:
    if starts is None:
        return ClassCounts.of_counts(labels), ClassCounts.of_counts(labels ^ 1)
    positives, negatives = np.empty((2, len(starts)), np.int32)

    def count(half: slice) -> None:
        for block in blocks(half.stop, half.start):
            end = starts[block.stop] if block.stop < len(starts) else len(labels)
            edges = np.concatenate((starts[block], [end]))
            seen = np.zeros(end - edges[0] + 1, np.int32)
            seen[1:] = labels[edges[0] : end]
            seen = np.add.accumulate(seen, out=seen).take(edges - edges[0])
            np.subtract(seen[1:], seen[:-1], out=positives[block])
            np.subtract(edges[1:] - edges[:-1], positives[block], out=negatives[block])

    on_halves(count, len(starts))
    return ClassCounts.of_counts(positives), ClassCounts.of_counts(negatives)


def _weigh(
    sample: Sample, order: Indices, labels: Numbers, starts: Indices | None
) -> tuple[ClassCounts, ClassCounts]:
    weights = None if sample.weights is None else gathered(sample.weights, order)
    frequencies = None if sample.frequencies is None else gathered(sample.frequencies, order)

    def side(member: Numbers) -> ClassCounts:
        count = member if frequencies is None else member * frequencies
        if weights is None:
            rows = ClassCounts.of_counts(count)
        else:
            mass = count * weights
            rows = ClassCounts(mass, mass * weights, count)
        return rows if starts is None else rows.merged(starts)

    return on_both(side, labels, labels ^ 1, len(order))


def _tally_predictions(sample: Sample, keep_rows: bool) -> Tally:
    """Two entries, predicted positive and predicted negative, either of which may be empty."""
    cells = [
        [member & predicted for predicted in (sample.scores, ~sample.scores)]
        for member in (sample.positive, ~sample.positive)
    ]

    def sums(values: Numbers | None, pair: list[Flags]) -> Numbers:
        if values is None:
            return np.array([np.count_nonzero(cell) for cell in pair])
        return np.array([values.compress(cell).sum() for cell in pair])

    counts = [sums(sample.frequencies, pair) for pair in cells]
    if sample.weights is None:
        positive, negative = map(ClassCounts.of_counts, counts)
    else:
        mass, squared = sample.mass(), sample.squared_mass()
        positive, negative = (
            ClassCounts(sums(mass, pair), sums(squared, pair), count)
            for pair, count in zip(cells, counts, strict=True)
        )
    rows = _rows(sample, (~sample.scores).astype(np.intp)) if keep_rows else None
    return tally_confusion(positive, negative, rows)


def _rows(sample: Sample, entry: Indices) -> RowIndex:
    return RowIndex(sample, entry, sample.close_clusters())


def tally_follow_up(sample: Sample, sign: int) -> Tally:
    """An entry for each row, unsorted, since rows of one score differ in their times.

    The positives are the events. It serves counts and variances, and has no curve.
    """
    labels = sample.positive.view(np.int8)
    sides = _weigh(sample, np.arange(len(sample)), labels, None)
    rows = _rows(sample, np.arange(len(sample)))
    return Tally(*sides, sign, lambda at: sample.scores[at].astype(float), rows=rows)
