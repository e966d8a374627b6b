"""One resampler for every design: it redraws counts on a coarsened tally, and never sorts again."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise, starmap
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from youden.stats.arrays import Flags, Floats, Indices, Numbers
from youden.stats.core.tally import Tally
from youden.stats.inference.measured import Measured
from youden.stats.kernels.sorting import ranks

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MOST_CLUSTERS = 2048
"""More are dealt into this many random groups (Wolter 2007, chapter 2), which are resampled."""
BATCH_VALUES = 1 << 16
"""A batch this large stays in the cache."""
MOST_BATCH_VALUES = 1 << 20
"""No array of a batch is larger, unless one replicate alone is."""
FEW_PER_UNIT = 12
"""Up to so many rows a unit, drawing rows beats drawing a binomial for each unit."""


@dataclass(frozen=True, slots=True)
class Resampling:
    replicates: int
    seed: tuple[int, ...]
    checkpoint: Callable[[], None] = lambda: None
    """Called between batches; raises to stop the work."""


def work_per_replicate(cells: Sequence[int], rows: float, *, clustered: bool) -> int:
    """About what a `Resampler` will count, from each tally's number of cells alone."""
    rows = min(rows, 2 * MOST_CLUSTERS * math.prod(cells))
    units = min(rows, MOST_CLUSTERS if clustered else 2 * math.prod(cells))
    return int(units + len(cells) * (rows if clustered else units) // 8 + sum(cells))


class Resampler:
    """Units (cells of like rows, or clusters) are drawn within strata and added up by cell.

    `edges` gives, for each tally of the same rows, the points of its curve that bound its cells.
    """

    def __init__(self, tallies: Sequence[Tally], edges: Sequence[Indices], *, pooled: bool) -> None:
        self._widths = [len(points) - 1 for points in edges]
        ends = accumulate((width for width in self._widths for _ in range(2)), initial=0)
        self._classes = list(starmap(slice, pairwise(ends)))
        rows = tallies[0].rows
        if rows is None:
            units = _cells_as_units(tallies[0], edges[0])
        else:
            units = _rows_as_units(tallies, edges)
        self._counts, strata, self._to_cells = units
        self._strata = [slice(None)] if pooled else strata
        self.work_per_replicate = len(self._counts) + self._to_cells.nnz // 8 + sum(self._widths)

    def observed(self) -> list[Floats]:
        return self.masses(self._counts[:, np.newaxis])

    def masses(self, drawn: Numbers) -> list[Floats]:
        """Positive then negative masses for each tally: replicates by cells."""
        cells = (self._to_cells @ drawn).T
        return [cells[:, own] for own in self._classes]

    def left_out(self, drawn: Numbers) -> Floats:
        """How many of each unit's rows are expected to have missed the draw."""
        counts = self._counts[:, np.newaxis].astype(float)
        missed: Floats = drawn * np.log(np.maximum(1 - 1 / counts, 1e-30))
        np.exp(np.maximum(missed, -100.0, out=missed), out=missed)
        missed *= counts
        return missed

    def draws(self, plan: Resampling) -> Iterator[Numbers]:
        """Batches of how often each unit was drawn: units by replicates."""
        generator = np.random.default_rng(_seeds(plan.seed))
        units = len(self._counts)
        widest = max(min(int(self._counts.sum()), FEW_PER_UNIT * units), 2 * sum(self._widths))
        batch = min(max(BATCH_VALUES // units, 16), max(MOST_BATCH_VALUES // widest, 1))
        for done in range(0, plan.replicates, batch):
            plan.checkpoint()
            drawn = np.empty((units, min(batch, plan.replicates - done)))
            for stratum in self._strata:
                drawn[stratum] = _multinomial(generator, self._counts[stratum], drawn.shape[1])
            yield drawn


def bootstrap(measured: Sequence[Measured], plan: Resampling) -> Floats:
    """Replicates of statistics of the same rows, or of shared clusters: a row for each."""
    tallies = [item.tally for item in measured]
    edges = [item.cell_edges() for item in measured]
    resampler = Resampler(tallies, edges, pooled=measured[0].influence.pooled)

    def evaluate(masses: list[Floats]) -> Floats:
        return np.array([m.statistic(*masses[2 * i : 2 * i + 2]) for i, m in enumerate(measured)])

    with np.errstate(invalid="ignore", divide="ignore"):  # a replicate may lose a class
        batches = [evaluate(resampler.masses(drawn)) for drawn in resampler.draws(plan)]
    # Coarsening moves the statistic a little and its spread far less, so move it back.
    offsets = np.array([[item.value] for item in measured]) - evaluate(resampler.observed())
    replicates: Floats = np.concatenate(batches, axis=1) + offsets
    return replicates.clip(*measured[0].bounds)


_seeds = lru_cache(maxsize=4)(np.random.SeedSequence)
"""Every group starts from the same."""


def _multinomial(generator: np.random.Generator, counts: Numbers, replicates: int) -> Numbers:
    rows = int(counts.sum())
    if rows > FEW_PER_UNIT * len(counts):
        return generator.multinomial(rows, counts / rows, replicates).T
    slot_of_row = np.arange(len(counts)).repeat(counts) * replicates
    slots = slot_of_row.take(generator.integers(rows, size=(rows, replicates)))
    slots += np.arange(replicates)
    return np.bincount(slots.ravel(), minlength=len(counts) * replicates).reshape(-1, replicates)


def _like_rows(mass: Numbers, squared: Numbers) -> tuple[Numbers, Floats]:
    """A number of equal rows, and their weight, that match a cell's mass and variance."""
    counts = np.rint(mass / np.maximum(squared, 1e-300) * mass).clip(1, 1e16)
    return counts.astype(np.int64), mass / counts


@dataclass(slots=True)
class _OwnCells:
    """Stands for the sparse matrix where each unit is one cell, which is slow to build."""

    is_occupied: Flags
    weights: Floats

    @property
    def nnz(self) -> int:
        return len(self.weights)

    def __matmul__(self, drawn: Numbers) -> Floats:
        cells = np.zeros((len(self.is_occupied), drawn.shape[1]))
        cells[self.is_occupied] = drawn * self.weights[:, np.newaxis]
        return cells


class _Units(NamedTuple):
    counts: Numbers
    """How many like rows each holds."""
    strata: Sequence[Indices | slice]
    to_cells: "csr_array | _OwnCells"


def _cells_as_units(tally: Tally, edges: Indices) -> _Units:
    sides = [side.merged(edges[:-1]) for side in (tally.positive, tally.negative)]
    mass = np.concatenate([side.mass for side in sides])
    squared = np.concatenate([side.squared for side in sides if side.squared is not None])
    is_occupied = mass > 0
    counts, weights = _like_rows(mass[is_occupied], squared[is_occupied])
    positives = int(np.count_nonzero(is_occupied[: len(edges) - 1]))
    strata = [own for own in (slice(positives), slice(positives, None)) if len(counts[own])]
    return _Units(counts, strata, _OwnCells(is_occupied, weights))


def _rows_as_units(tallies: Sequence[Tally], edges: Sequence[Indices]) -> _Units:
    """Tallies of different rows are drawn together through the clusters that they share."""
    from scipy.sparse import csr_array  # slow to import, and seldom needed

    samples, cells, offset = [], [], 0
    for tally, points in zip(tallies, edges, strict=True):
        assert tally.rows is not None
        samples.append(tally.rows.sample)
        width = len(points) - 1
        cell_of_entry = np.arange(width).repeat(np.diff(points))
        cells.append(cell_of_entry[tally.rows.entry] + width * ~samples[-1].positive + offset)
        offset += 2 * width

    if samples[0].clusters is None:
        unit = _dense(cells[0] * offset + cells[-1])
        masses = samples[0].mass(), samples[0].squared_mass()
        counts = _like_rows(*(np.bincount(unit, values) for values in masses))[0]
        unit = np.tile(unit, len(cells))
    else:
        unit = ranks(np.concatenate([s.clusters for s in samples if s.clusters is not None]))
        if (clusters := int(unit.max()) + 1) > MOST_CLUSTERS:
            unit = np.random.default_rng(0).permutation(clusters)[unit] % MOST_CLUSTERS
        counts = np.ones(min(clusters, MOST_CLUSTERS), np.int64)
    # Units of positives, of negatives and of both are strata, so that both classes stay.
    is_positive = np.concatenate([sample.positive for sample in samples])
    strata = (np.bincount(unit, ~is_positive) > 0) + 2 * (np.bincount(unit, is_positive) > 0)
    shares = np.concatenate([sample.mass() for sample in samples]) / counts[unit]
    to_cells = csr_array((shares, (np.concatenate(cells), unit)), (offset, len(counts)))
    return _Units(counts, [np.flatnonzero(strata == own) for own in np.unique(strata)], to_cells)


def _dense(codes: Indices) -> Indices:
    """The same codes with the unused ones closed up."""
    return np.asarray((np.bincount(codes) > 0).cumsum()[codes] - 1)
