"""A statistic of each of many small groups, in a few passes over all their rows together.

Rows are independent here, but may have weights and frequencies.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from youden.stats.arrays import BLOCK, Flags, Floats, Indices, Numbers, changes
from youden.stats.core.sample import Sample
from youden.stats.kernels.parallel import gathered, on_chunks, on_each
from youden.stats.kernels.sorting import order_rows

_PLACE_BITS = 32
_STRETCHES_PER_TURN = 8
"""About 50 ms of work."""


class Areas(NamedTuple):
    """For each group. The last two have a row for the positives and one for the negatives."""

    values: Floats
    """NaN without both classes."""
    variances: Floats
    """DeLong's; NaN without two rows of each class."""
    masses: Floats
    squared_masses: Floats


def cells_by_group(sample: Sample, group: Numbers, n_groups: int) -> tuple[Floats, Floats]:
    """Of predictions: each group's masses of TP, FP, FN and TN, and then their squared masses."""
    slot = group.astype(np.intp) * 4
    slot += (~sample.scores).view(np.int8) * 2 + ~sample.positive

    def sums(values: Numbers | None) -> Floats:
        return np.bincount(slot, values, 4 * n_groups).reshape(-1, 4).T.astype(float)

    if sample.weights is None:
        masses = sums(sample.frequencies)
        return masses, masses
    return sums(sample.mass()), sums(sample.squared_mass())


def areas_by_group(
    sample: Sample, sign: int, group: Numbers, n_groups: int, checkpoint: Callable[[], None]
) -> Areas:
    """Each group's AUC. Rows are sorted by score and then, keeping that order, by group."""
    order, is_start = order_rows(sample.scores, sign)
    checkpoint()
    # A row's class rides in the low bit of its score's rank, so that one look-up finds both.
    marks = is_start.cumsum(dtype=np.uint32) * np.uint32(2) + gathered(sample.positive, order)
    keys = np.empty(len(order), np.int64)

    def pack(part: slice) -> None:
        keys[part] = group.take(order[part])
        keys[part] <<= _PLACE_BITS
        keys[part] |= np.arange(part.start, part.stop)

    on_chunks(pack, len(keys))
    keys.sort()
    areas = Areas(*np.full((2, n_groups), np.nan), *np.zeros((2, 2, n_groups)))

    def scan(stretch: tuple[int, int]) -> None:
        part = keys[slice(*stretch)]
        own, places = part >> _PLACE_BITS, part & (1 << _PLACE_BITS) - 1
        mark = marks.take(places)
        weights, frequencies = (
            None if column is None else column.take(order.take(places))
            for column in (sample.weights, sample.frequencies)
        )
        _fill(areas, own, Sample(mark & 1 == 1, mark >> 1, weights, frequencies))

    # Whole groups at a time, few enough to stay in the cache.
    cuts = np.unique(keys.searchsorted(keys[::BLOCK] >> _PLACE_BITS << _PLACE_BITS))
    stretches = list(pairwise([*cuts.tolist(), len(keys)]))
    for first in range(0, len(stretches), _STRETCHES_PER_TURN):
        checkpoint()
        on_each(scan, stretches[first : first + _STRETCHES_PER_TURN], len(keys))
    return areas


def _fill(areas: Areas, group: Indices, rows: Sample) -> None:
    """The results of these rows' groups. The rows are in order, and their scores are ranks."""
    is_first = changes(group)
    firsts, owner = np.flatnonzero(is_first), is_first.cumsum() - 1
    is_start = is_first | changes(rows.scores)
    classes = np.array([rows.positive, ~rows.positive])

    def totals(values: Numbers) -> Floats:
        return np.asarray(np.add.reduceat(values, firsts, axis=1, dtype=float))

    mass: Numbers = classes * rows.mass().astype(float)
    squared: Numbers = mass if rows.weights is None else mass * rows.weights
    masses = counts = squared_masses = totals(mass)
    units: Numbers = masses
    with np.errstate(divide="ignore", invalid="ignore"):
        if rows.weights is not None:
            counts = totals(classes if rows.frequencies is None else classes * rows.frequencies)
            squared_masses = totals(squared)
            # Shares of their class, or a heavy group would swamp the running sums of the next.
            scale = np.where(masses > 0, masses, 1.0).take(owner, axis=1)
            mass, squared, units = mass / scale, squared / scale / scale, 1.0 * (masses > 0)
        above = _mass_above(mass, is_start, firsts, owner)[::-1]  # of the other class
        losses, wins = lost = totals(mass * above)
        above -= (lost / units).take(owner, axis=1)
        parts = totals(squared * above * above) / np.square(units[0] * units[1])
        at = group[firsts]
        areas.values[at] = np.where(masses.all(0), (wins / (wins + losses)).clip(0, 1), np.nan)
        areas.variances[at] = (parts * counts / np.where(counts > 1, counts - 1, np.nan)).sum(0)
    areas.masses[:, at], areas.squared_masses[:, at] = masses, squared_masses


def _mass_above(mass: Floats, is_start: Flags, firsts: Indices, owner: Indices) -> Floats:
    """For each row, each class's mass that outscores it in its group, with half of its ties'."""
    passed = np.zeros((2, len(owner) + 1))
    np.cumsum(mass, axis=1, out=passed[:, 1:])
    if not is_start.all():
        passed_at_ends = passed.take(np.append(np.flatnonzero(is_start), len(owner)), axis=1)
        twice = (passed_at_ends[:, :-1] + passed_at_ends[:, 1:]).take(is_start.cumsum() - 1, axis=1)
    else:
        twice = passed[:, :-1] + passed[:, 1:]
    twice /= 2
    twice -= passed.take(firsts, axis=1).take(owner, axis=1)
    return np.asarray(twice)
