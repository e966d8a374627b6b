"""From a tally's entries back to its rows, and from rows to their classes and clusters."""

import numpy as np

from youden.stats.arrays import Flags, Floats, Indices, Numbers
from youden.stats.kernels.compiler import Kernel
from youden.stats.kernels.parallel import on_chunks


def looked_up(entry: Indices, positive: Flags, if_positive: Floats, if_negative: Floats) -> Floats:
    """Each row's value, by its entry and its class."""
    found, positive = np.empty(len(entry)), np.ascontiguousarray(positive)
    tables = np.ascontiguousarray(if_positive, float), np.ascontiguousarray(if_negative, float)
    on_chunks(lambda part: _look_up(entry[part], positive[part], *tables, found[part]), len(entry))
    return found


def class_squares(values: Floats, positive: Flags, factors: Numbers | None) -> tuple[float, float]:
    """Each class's sum of factor x value squared."""
    positive, scales = np.ascontiguousarray(positive), _floats(factors)
    sums = on_chunks(lambda p: _squares(values[p], positive[p], scales[p]), len(values))
    return float(sum([pair[0] for pair in sums])), float(sum([pair[1] for pair in sums]))


def cluster_sums(cluster: Indices, positive: Flags, values: Floats, mass: Numbers | None) -> Floats:
    """Four rows, with a column for each cluster: the positives' mass, the negatives' mass, and then
    each class's sum of mass x value."""
    sums = np.zeros((int(cluster.max(initial=0)) + 1, 4))
    positive, values = np.ascontiguousarray(positive), np.ascontiguousarray(values)
    _add_by_cluster(np.ascontiguousarray(cluster), positive, values, _floats(mass), sums)
    return sums.T


def _floats(values: Numbers | None) -> Floats:
    return np.zeros(0) if values is None else np.ascontiguousarray(values, float)


@Kernel
def _look_up(
    entry: Indices, positive: Flags, if_positive: Floats, if_negative: Floats, out: Floats
) -> None:
    for row in range(len(entry)):
        table = if_positive if positive[row] else if_negative
        out[row] = table[np.uintp(entry[row])]


@Kernel
def _squares(values: Floats, positive: Flags, factors: Floats) -> tuple[float, float]:
    positives = negatives = 0.0
    for row in range(len(values)):
        square = values[row] * (values[row] * factors[row] if len(factors) else values[row])
        label = int(positive[row])  # labels come in no order, so a branch would be slower
        positives, negatives = positives + square * label, negatives + square * (1 - label)
    return positives, negatives


@Kernel
def _add_by_cluster(
    cluster: Indices, positive: Flags, values: Floats, mass: Floats, out: Floats
) -> None:
    for row in range(len(cluster)):
        own, side = mass[row] if len(mass) else 1.0, 1 - np.int64(positive[row])
        out[np.uintp(cluster[row]), side] += own
        out[np.uintp(cluster[row]), 2 + side] += own * values[row]
