"""A second core for large arrays. numpy lets go of the interpreter while it works on them."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import numpy as np

from youden.stats.arrays import Indices, Numbers

T = TypeVar("T")
R = TypeVar("R")
WORTH_A_THREAD = 200_000
"""Below this many values, handing work over takes about as long as doing it."""


@cache
def _helper(process: int) -> ThreadPoolExecutor:
    """One for each process. A fork inherits no thread, and work queued for it would never go."""
    return ThreadPoolExecutor(1, "youden-helper")


def on_both(function: Callable[[T], R], first: T, second: T, size: int) -> tuple[R, R]:
    """The function of each. The results do not depend on which thread made them."""
    if size < WORTH_A_THREAD:
        return function(first), function(second)
    lent = _helper(os.getpid()).submit(function, second)
    own = function(first)
    # If the helper is busy with another request, take the work back.
    return own, function(second) if lent.cancel() else lent.result()


def on_halves(function: Callable[[slice], object], size: int) -> None:
    if size < WORTH_A_THREAD:
        function(slice(0, size))
    else:
        on_both(function, slice(0, size // 2), slice(size // 2, size), size)


def sort_in_place(values: Numbers) -> None:
    if len(values) < WORTH_A_THREAD:
        values.sort()
        return
    values.partition(len(values) // 2)
    on_halves(lambda half: values[half].sort(), len(values))


def gathered(values: Numbers, rows: Indices) -> Numbers:
    """`values[rows]`, which for shuffled rows mostly waits for memory."""
    if len(rows) < WORTH_A_THREAD:
        return values.take(rows)
    result = np.empty(len(rows), values.dtype)
    # Unlike the default mode, `clip` writes straight to `out`.
    on_halves(lambda half: values.take(rows[half], out=result[half], mode="clip"), len(rows))
    return result


def taken(values: Numbers, rows: Indices | slice) -> Numbers:
    """`values[rows]`: a view of a slice, or a copy of shuffled rows."""
    return values[rows] if isinstance(rows, slice) else gathered(values, rows)
