"""Splitting rows by the combinations of their keys."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from youden.stats.arrays import Indices, Numbers
from youden.stats.kernels.codes import Arrangement


@dataclass(frozen=True, slots=True)
class Partition:
    arrangement: Arrangement
    """Puts the rows group by group, each group in its first order."""
    sizes: Indices
    codes: list[Indices]
    """For each key, each group's code."""

    @property
    def group(self) -> Numbers:
        """Each row's group. Groups are numbered in the order of their codes, first key first."""
        return self.arrangement.codes


def partition(keys: Sequence[tuple[Numbers, int]]) -> Partition:
    """From each key's codes, which run from 0, and how many there can be."""
    codes: list[Indices] = []
    group, possible = keys[0]
    for index, (key, levels) in enumerate(keys):
        if index:
            group, possible = group.astype(np.intp) * levels + key, len(codes[0]) * levels
        if possible <= 4 * len(group) + 1024:
            arrangement, present = Arrangement.by(group, possible).without_gaps()
        else:
            present, group = np.unique(group, return_inverse=True)
            arrangement = Arrangement.by(group, len(present))
        earlier, own = np.divmod(present.astype(np.intp), max(levels, 1))
        group, codes = arrangement.codes, [*(known[earlier] for known in codes), own]
    return Partition(arrangement, arrangement.counts.sum(0), codes)
