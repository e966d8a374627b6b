"""Counting each class at each score, from sorted keys that carry the label in their last bit."""

from typing import NamedTuple

import numpy as np

from youden.stats.arrays import Indices, Numbers
from youden.stats.kernels.compiler import Kernel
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
    step = 1 if len(keys) >= WORTH_A_THREAD else len(ends)
    shares = [slice(first, first + step + 1) for first in range(0, len(ends) - 1, step)]
    sizes, counts = np.zeros((2, len(ends)), np.intp), np.empty((2, len(keys)), np.int8)

    def count_lone(own: slice) -> None:
        _count_lone(keys, ends[own], counts[0], counts[1], sizes[0, own], sizes[1, own])

    on_each(count_lone, shares, len(keys))
    entries, positives = sizes.cumsum(1)
    if entries[-1] == len(keys):
        return Counted(counts, keys, entries, positives)
    tied, distinct = np.empty((2, entries[-1]), np.int32), np.empty(entries[-1], keys.dtype)

    def count_tied(own: slice) -> None:
        _count_tied(keys, ends[own], entries[own], tied[0], tied[1], distinct)

    on_each(count_tied, shares, len(keys))
    return Counted(tied, distinct, entries, positives)


@Kernel
def _count_lone(
    keys: Numbers,
    ends: Indices,
    out_positives: Numbers,
    out_negatives: Numbers,
    out_entries: Indices,
    out_totals: Indices,
) -> None:
    """Takes each row for an entry, and finds how many entries, and positives, each bucket has."""
    for bucket in range(1, len(ends)):
        entries = total = 0
        # A short loop for each step can be vectorised, and finds its keys still in the cache.
        for start in range(ends[bucket - 1], ends[bucket], 2048):
            stop = min(start + 2048, ends[bucket])
            own, later = keys[start:stop], keys[start + 1 : min(stop + 1, ends[bucket])]
            positives, negatives = out_positives[start:stop], out_negatives[start:stop]
            for place in range(len(own)):
                positives[place] = own[place] & 1
                total += int(own[place] & 1)
            for place in range(len(own)):
                negatives[place] = 1 - positives[place]
            entries += len(own)
            for place in range(len(later)):
                entries -= int((own[place] ^ later[place]) >> 1 == 0)
        out_entries[bucket], out_totals[bucket] = entries, total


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
