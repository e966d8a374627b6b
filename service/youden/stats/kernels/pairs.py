"""Counting ordered pairs in O(n log n), with Fenwick's (1994) tree of running sums."""

import numpy as np

from youden.stats.arrays import Floats, Indices
from youden.stats.kernels.compiler import Kernel


@Kernel
def mass_outranked(levels: Indices, ranks: Indices, added: Floats, n_ranks: int) -> Floats:
    """For each row, what the rows of earlier levels added under its rank; half, at its rank.

    `levels` are in order. Each column of `added` is counted on its own.
    """
    rows, columns = added.shape
    tree, at_rank = np.zeros((n_ranks + 1, columns)), np.zeros((n_ranks, columns))
    found = np.empty((rows, columns))
    waiting = 0
    for row in range(rows):
        while levels[waiting] != levels[row]:
            if added[waiting, 0]:
                for column in range(columns):
                    value, node = added[waiting, column], ranks[waiting] + 1
                    at_rank[node - 1, column] += value
                    while node <= n_ranks:
                        tree[node, column] += value
                        node += node & -node
            waiting += 1
        for column in range(columns):
            node = ranks[row]
            total = at_rank[node, column] / 2
            while node:
                total += tree[node, column]
                node &= node - 1
            found[row, column] = total
    return found
