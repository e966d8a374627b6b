"""Exact orderings of rows, from the most positive-looking score to the least."""

import numpy as np

from youden.stats.arrays import Flags, Indices, Numbers, changes
from youden.stats.kernels.compiler import Kernel
from youden.stats.kernels.keys import with_indices
from youden.stats.kernels.parallel import on_chunks, on_each

FEW_ROWS = 2500
"""Below this, `argsort` costs less than building keys."""
GLANCE = 64
"""So many scores in order are worth a look at all the others."""


def order_rows(scores: Numbers, sign: int) -> tuple[Indices, Flags]:
    """The order of the rows, and where in it each run of tied scores starts."""
    if len(scores) < FEW_ROWS:
        order = scores.argsort()
        order = order[::-1].copy() if sign == 1 else order
        return order, changes(scores[order])
    if step := step_of_sorted(scores, sign):
        return np.arange(len(scores))[::step].copy(), changes(scores[::step])

    found, mask = with_indices(scores, sign)
    order, is_start, scores = found.keys, np.empty(len(scores), bool), np.ascontiguousarray(scores)

    def settle(stretch: slice) -> None:
        rows, starts = order[stretch], is_start[stretch]
        close = _unpack(rows, mask, starts)
        if scores.itemsize == 8:
            # Neighbours that agree in all the bits that were kept go by their whole scores.
            whole = scores.take(rows[close]) * -sign
            if (whole[1:] < whole[:-1]).any():
                repair = whole.argsort(kind="stable")
                rows[close], whole = rows[close[repair]], whole[repair]
            starts[close] = changes(whole)

    on_each(settle, found.stretches, len(scores))
    return order, is_start


def step_of_sorted(scores: Numbers, sign: int) -> int:
    """1 if the scores are in order already, -1 if they are in reverse order, and otherwise 0."""
    glance = scores[:: max(len(scores) // GLANCE, 1)]
    for holds, step in ((np.greater_equal, sign), (np.less_equal, -sign)):
        if holds(glance[:-1], glance[1:]).all() and _holds_all_along(holds, scores):
            return step
    return 0


def _holds_all_along(holds: np.ufunc, scores: Numbers) -> bool:
    earlier, later = scores[:-1], scores[1:]
    return all(on_chunks(lambda part: holds(earlier[part], later[part]).all(), len(later)))


def ranks(values: Numbers) -> Indices:
    """Each row's place among the distinct values, from 0 for the least."""
    order, is_start = order_rows(values if values.dtype.kind == "f" else values.astype(float), -1)
    places = np.empty(len(values), np.intp)
    places[order] = is_start.cumsum() - 1
    return places


@Kernel
def _unpack(out_keys: Numbers, mask: int, out_is_start: Flags) -> Indices:
    """Leaves only the indices. Returns the places whose key is like a neighbour's."""
    close, found, before = np.empty(len(out_keys) + 1, np.intp), 0, ~out_keys[0]
    for place in range(len(out_keys)):
        key = out_keys[place]
        is_start = (key | mask) != (before | mask)
        if not is_start:
            if not found or close[found - 1] != place - 1:
                close[found] = place - 1
                found += 1
            close[found] = place
            found += 1
        out_is_start[place], out_keys[place], before = is_start, key & mask, key
    return close[:found].copy()
