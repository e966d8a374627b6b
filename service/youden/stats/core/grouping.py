"""Splitting rows by the combinations of their keys."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from youden.stats.arrays import Indices, Numbers
from youden.stats.kernels.codes import count_codes, order_by_code


@dataclass(frozen=True, slots=True)
class Partition:
    group: Numbers
    """Each row's group. Groups are numbered in the order of their codes, first key first."""
    sizes: Indices
    codes: list[Indices]
    """For each key, each group's code."""

    def order(self) -> Indices:
        """The rows, group by group, each group in its first order."""
        return order_by_code(self.group, len(self.sizes))


def partition(keys: Sequence[tuple[Numbers, int]]) -> Partition:
    """From each key's codes, which run from 0, and how many there can be."""
    group, sizes = keys[0][0], np.zeros(0, np.intp)
    codes: list[Indices] = []
    for index, (key, levels) in enumerate(keys):
        if index:
            group = group.astype(np.intp) * levels + key
        if (possible := (len(sizes) if index else 1) * levels) <= 4 * len(group) + 1024:
            sizes = count_codes(group, possible)
            present = np.flatnonzero(sizes)
            if len(present) < len(sizes):
                group, sizes = ((sizes > 0).cumsum() - 1)[group], sizes[present]
        else:
            present, group, sizes = np.unique(group, return_inverse=True, return_counts=True)
        earlier, own = np.divmod(present.astype(np.intp), max(levels, 1))
        codes = [*(known[earlier] for known in codes), own]
    return Partition(group, sizes, codes)
