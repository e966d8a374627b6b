"""Counting each class at each score, from sorted keys that carry the label in their last bit."""

from typing import NamedTuple

import numpy as np

from youden.stats.arrays import Indices, Numbers
from youden.stats.kernels.compiler import Kernel
from youden.stats.kernels.keys import MOST_BUCKETS
from youden.stats.kernels.parallel import WORTH_A_THREAD, on_each


class Counted(NamedTuple):
    counts: Numbers
    """A row for the positives and one for the negatives, and a column for each entry."""
    keys: Numbers
    """One for each entry."""
    entries: Indices
    positives: Indices
    """How many of these there are up to each bucket's end, from 0."""


def count_keys(keys: Numbers, ends: Indices) -> Counted:
    """`ends` are those of the buckets, from 0. No tie spans two."""
    is_shared = len(keys) >= WORTH_A_THREAD and len(ends) <= MOST_BUCKETS + 2
    step = 1 if is_shared else len(ends)
    shares = [slice(first, first + step + 1) for first in range(0, len(ends) - 1, step)]
    sizes = np.zeros((2, len(ends)), np.intp)
    on_each(lambda own: _sizes(keys, ends[own], sizes[0, own], sizes[1, own]), shares, len(keys))
    entries, positives = sizes.cumsum(1)
    is_tied = entries[-1] < len(keys)
    counts = np.empty((2, entries[-1]), np.int32 if is_tied else np.int8)
    distinct = np.empty(entries[-1], keys.dtype) if is_tied else keys

    def count(own: slice) -> None:
        if is_tied:
            _count_tied(keys, ends[own], entries[own], counts[0], counts[1], distinct)
        else:
            rows = slice(ends[own][0], ends[own][-1])
            _count_lone(keys[rows], counts[0, rows], counts[1, rows])

    on_each(count, shares, len(keys))
    return Counted(counts, distinct, entries, positives)


@Kernel
def _sizes(keys: Numbers, ends: Indices, out_entries: Indices, out_positives: Indices) -> None:
    for bucket in range(1, len(ends)):
        own = keys[ends[bucket - 1] : ends[bucket]]
        if len(own):
            entries, positives = 1, int(own[-1] & 1)
            for place in range(len(own) - 1):
                entries += (own[place] >> 1) != (own[1:][place] >> 1)
                positives += int(own[place] & 1)
            out_entries[bucket], out_positives[bucket] = entries, positives


@Kernel
def _count_lone(keys: Numbers, out_positives: Numbers, out_negatives: Numbers) -> None:
    for place in range(len(keys)):
        out_positives[place] = keys[place] & 1
        out_negatives[place] = ~keys[place] & 1


@Kernel
def _count_tied(
    keys: Numbers,
    ends: Indices,
    entries: Indices,
    out_positives: Numbers,
    out_negatives: Numbers,
    out_keys: Numbers,
) -> None:
    for bucket in range(1, len(ends)):
        own = keys[ends[bucket - 1] : ends[bucket]]
        if not len(own):
            continue
        # Writing each run's counts over and over spares a branch that no processor could foresee.
        entry, positives, rows, before = np.uintp(entries[bucket - 1]), 0, 0, own[0] >> 1
        for key in own:
            is_same = (key >> 1) == before
            entry += np.uintp(not is_same)
            positives, rows, before = positives * is_same + (key & 1), rows * is_same + 1, key >> 1
            out_positives[entry], out_negatives[entry] = positives, rows - positives
            out_keys[entry] = key
