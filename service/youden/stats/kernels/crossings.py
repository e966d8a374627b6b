"""Following each cluster's confusion matrix as a threshold falls, in one pass over the rows."""

import numpy as np

from youden.stats.arrays import Flags, Floats, Indices
from youden.stats.kernels.compiler import Kernel

_MOVES = np.array([[1.0, 0, -1, 0], [0, 1, 0, -1]])
"""What flagging a positive, and a negative, does to the cells TP, FP, FN and TN."""


def cluster_products(
    entry: Indices, cluster: Indices, positive: Flags, mass: Floats, entries: int
) -> Floats:
    """At each point of the curve, the sum over clusters of each cell's mass times each cell's."""
    clusters = int(cluster.max()) + 1
    sums = np.bincount(4 * cluster + 3 - positive, mass, 4 * clusters)
    cells = sums.astype(float, copy=False).reshape(clusters, 4)
    products = np.empty((entries + 1, 4, 4))
    products[0] = np.einsum("ci,cj->ij", cells, cells)
    # numpy sorts integers of up to 16 bits in linear time.
    order = entry.astype(np.min_scalar_type(entries)).argsort(kind="stable")
    met = np.zeros((entries, 2, 4))
    _cross(order, entry, cluster, np.ascontiguousarray(positive), mass, cells, met)
    changes = _MOVES.T @ met
    products[1:] = changes + changes.transpose(0, 2, 1)
    return products.cumsum(0)


@Kernel
def _cross(
    order: Indices,
    entry: Indices,
    cluster: Indices,
    positive: Flags,
    mass: Floats,
    out_cells: Floats,
    out_met: Floats,
) -> None:
    """Adds up each row's mass times its cluster's cells, when half of the row has crossed."""
    for row in order:
        own, side, moved = cluster[row], 1 - int(positive[row]), mass[row]
        for cell in range(4):
            out_met[entry[row], side, cell] += moved * out_cells[own, cell]
        out_met[entry[row], side, side] += moved * moved / 2
        out_met[entry[row], side, 2 + side] -= moved * moved / 2
        out_cells[own, side] += moved
        out_cells[own, 2 + side] -= moved
