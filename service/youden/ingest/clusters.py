"""Clusters as codes that do not depend on how their identifiers were written."""

from collections.abc import Sequence

import numpy as np

from youden.data.budget import Budget
from youden.ingest import cells
from youden.ingest.columns import Column
from youden.stats.arrays import Numbers


def cluster_codes(columns: Sequence[Column], budget: Budget) -> list[Numbers]:
    """The same code wherever the identifier is the same, and -1 where it is missing.

    Codes count up in order of first appearance, so that a bootstrap draws the same clusters whether
    they came as numbers or as text.
    """
    budget.reserve(sum(map(cells.bytes_to_encode, columns)))
    parts = cells.joint_codes(columns) if len(columns) > 1 else [cells.codes(columns[0])]
    codes = np.concatenate(parts) if len(parts) > 1 else parts[0]
    highest = np.maximum.accumulate(codes)
    if not len(codes) or (codes[0] <= 0 and (codes[1:] - 1 <= highest[:-1]).all()):
        return [*parts]
    firsts = np.full(int(highest[-1]) + 2, len(codes))  # the last place takes the missing rows
    np.minimum.at(firsts, codes, np.arange(len(codes)))
    renumbered = np.full(len(firsts), -1, codes.dtype)
    renumbered[firsts[:-1].argsort()] = np.arange(len(firsts) - 1)
    return [renumbered[part] for part in parts]
