"""Tallying many samples at once, where setting up each one's tally would outlast its sort."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from youden.caching import cached_property
from youden.stats.arrays import BLOCK, Floats, Indices
from youden.stats.core.counting import tally_rows
from youden.stats.core.sample import Sample
from youden.stats.core.tally import ClassCounts, Tally
from youden.stats.kernels.keys import each_with_labels, scores_of
from youden.stats.kernels.labelled import count_keys
from youden.stats.kernels.parallel import WORTH_A_THREAD, on_each

SORT_WORTH_A_CORE = 3000
TALLY_WORTH_A_CORE = 30_000
"""In rows of a sample, on average. With fewer, threads mostly wait for the interpreter."""


def tally_each(samples: Sequence[Sample], sign: int) -> list[Tally]:
    """What `tally_rows` gives each of these, which are parts of one table."""
    sizes, first = [len(sample) for sample in samples], samples[0]
    rows = sum(sizes)

    def worth_sharing(least: int) -> int:
        return rows if rows >= least * len(samples) else 0

    is_plain = first.weights is None and first.frequencies is None and first.clusters is None
    is_simple = is_plain and first.scores.dtype != bool and not any(s.study for s in samples)
    if not is_simple:
        shared = worth_sharing(TALLY_WORTH_A_CORE)
        return on_each(lambda sample: tally_rows(sample, sign), samples, shared)

    def of_batch(batch: slice) -> Iterator[Tally]:
        if sizes[batch.start] >= WORTH_A_THREAD:
            return iter([tally_rows(samples[batch.start], sign)])
        return _Batch(samples[batch], sizes[batch], sign).tallies()

    return list(chain(*on_each(of_batch, list(_batches(sizes)), worth_sharing(SORT_WORTH_A_CORE))))


def _batches(sizes: list[int]) -> Iterator[slice]:
    """Runs of samples that fit in a core's cache. A larger sample is on its own."""
    first = rows = 0
    for index, size in enumerate(sizes):
        if rows + size > BLOCK and index > first:
            yield slice(first, index)
            first, rows = index, 0
        rows += size
    yield slice(first, len(sizes))


class _Batch:
    """Plain samples, sorted and counted side by side. Their tallies are views of it."""

    def __init__(self, samples: Sequence[Sample], sizes: list[int], sign: int) -> None:
        scores = np.concatenate([sample.scores for sample in samples])
        positive = np.concatenate([sample.positive for sample in samples])
        self.sizes, self.sign, self.precision = sizes, sign, scores.dtype.type
        self.counted = count_keys(*each_with_labels(scores, positive, sign, np.cumsum(sizes)))

    @cached_property
    def scores(self) -> Floats:
        """Of all the entries. An AUC never reads them."""
        lengths = np.diff(self.counted.entries)
        is_below_zero = (np.arange(len(lengths)) % 2 == 0).repeat(lengths)
        return scores_of(self.counted.keys, is_below_zero, self.sign)

    def tallies(self) -> Iterator[Tally]:
        (hits, misses), _, entries, positives = self.counted
        stretches, totals = pairwise(entries[::2].tolist()), np.diff(positives[::2]).tolist()
        for (start, stop), size, total in zip(stretches, self.sizes, totals, strict=True):
            own, others = hits[start:stop], misses[start:stop]
            if stop - start == size and hits.itemsize > 1:  # only its neighbours have ties
                own, others = own.astype(np.int8), others.astype(np.int8)
            positive = ClassCounts(own, own, own, total)
            negative = ClassCounts(others, others, others, size - total)
            reader = _Stretch(self, start, stop)
            yield Tally(positive, negative, self.sign, reader, None, None, self.precision)


@dataclass(slots=True)
class _Stretch:
    batch: _Batch
    start: int
    stop: int

    def __call__(self, at: Indices | slice) -> Floats:
        return self.batch.scores[self.start : self.stop][at]
