"""Tallying many samples at once, where setting up each one's tally would outlast its sort."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from youden.caching import cached_property
from youden.stats.arrays import BLOCK, Floats, Indices, runs_within
from youden.stats.core.counting import tally_rows
from youden.stats.core.sample import Sample
from youden.stats.core.tally import ClassCounts, Tally
from youden.stats.kernels.keys import each_with_labels, scores_of
from youden.stats.kernels.labelled import count_keys
from youden.stats.kernels.parallel import WORTH_A_THREAD, on_each

SORT_WORTH_A_CORE = 3000
TALLY_WORTH_A_CORE = 30_000
"""In rows of a sample, on average. With fewer, threads mostly wait for the interpreter."""

Tallies: TypeAlias = Callable[[int], Tally]
"""Gives one by its place. It is made only then: many at once would slow the garbage collector."""


def tally_each(sample: Sample, stretches: Indices, sign: int) -> Tallies:
    """What `tally_rows` gives each stretch of rows, which are pairs of a start and a stop."""
    sizes = stretches[:, 1] - stretches[:, 0]
    rows, places = int(sizes.sum()), range(len(sizes))

    def alone(place: int) -> Tally:
        return tally_rows(sample.part(slice(*stretches[place])), sign)

    is_plain = sample.weights is None and sample.frequencies is None and sample.clusters is None
    if not is_plain or sample.scores.dtype == bool:
        is_shared = rows >= TALLY_WORTH_A_CORE * len(sizes)
        return on_each(alone, places, rows).__getitem__ if is_shared else alone

    def of_batch(own: slice) -> Tallies:
        if sizes[own.start] >= WORTH_A_THREAD:
            return [alone(own.start)].__getitem__
        return _Batch(sample, stretches[own], sign).tally

    batches = runs_within(sizes, BLOCK)
    found = on_each(of_batch, batches, rows if rows >= SORT_WORTH_A_CORE * len(sizes) else 0)
    firsts = [batch.start for batch in batches]

    def tally(place: int) -> Tally:
        batch = bisect_right(firsts, place) - 1
        return found[batch](place - firsts[batch])

    return tally


class _Batch:
    """Plain samples, sorted and counted side by side in the cache. Their tallies are views."""

    def __init__(self, sample: Sample, stretches: Indices, sign: int) -> None:
        keys, ends = each_with_labels(sample.scores, sample.positive, sign, stretches)
        (self.hits, self.misses), self.keys, self.entries, positives = count_keys(keys, ends)
        self.sign, self.precision = sign, sample.scores.dtype.type
        self.starts = self.entries[::2].tolist()
        self.sizes, self.positives = np.diff((ends[::2], positives[::2])).tolist()

    @cached_property
    def scores(self) -> Floats:
        """Of all the entries. An AUC never reads them."""
        lengths = np.diff(self.entries)
        is_below_zero = (np.arange(len(lengths)) % 2 == 0).repeat(lengths)
        return scores_of(self.keys, is_below_zero, self.sign)

    def tally(self, place: int) -> Tally:
        start, stop = self.starts[place], self.starts[place + 1]
        size, total = self.sizes[place], self.positives[place]
        own, others = self.hits[start:stop], self.misses[start:stop]
        if own.itemsize > 1:  # the batch has ties, though this sample may have none
            kind = np.int8 if stop - start == size else np.int64
            own, others = own.astype(kind), others.astype(kind)
        positive = ClassCounts(own, own, own, total)
        negative = ClassCounts(others, others, others, size - total)
        reader = _Stretch(self, start, stop)
        return Tally(positive, negative, self.sign, reader, None, None, self.precision)


@dataclass(slots=True)
class _Stretch:
    batch: _Batch
    start: int
    stop: int

    def __call__(self, at: Indices | slice) -> Floats:
        return self.batch.scores[self.start : self.stop][at]
