"""Every core that the process may use, for large arrays. Results never depend on how many."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import count
from typing import TypeVar

import numpy as np

from youden.stats.arrays import Indices, Numbers

T = TypeVar("T")
R = TypeVar("R")
WORTH_A_THREAD = 200_000
"""Below this many values, handing work over takes about as long as doing it."""
CHUNK = 1 << 18
"""Fixed, so that sums are rounded alike on every machine."""


@cache
def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@cache
def _helpers(process: int) -> ThreadPoolExecutor:
    """For each process. A fork inherits no thread, and work queued for one would never go."""
    return ThreadPoolExecutor(max(cores() - 1, 1), "youden-helper")


def chunks(size: int) -> list[slice]:
    if size <= CHUNK:
        return [slice(0, size)]
    return [slice(start, min(start + CHUNK, size)) for start in range(0, size, CHUNK)]


def on_each(function: Callable[[T], R], items: Sequence[T], size: int) -> list[R]:
    """The function of each item. `size` is about how many values all of them go over."""
    if size < WORTH_A_THREAD or len(items) < 2:
        return [function(item) for item in items]
    results: dict[int, R] = {}
    turns = count()

    def work() -> None:
        while (index := next(turns)) < len(items):
            results[index] = function(items[index])

    lent = [_helpers(os.getpid()).submit(work) for _ in range(min(cores(), len(items)) - 1)]
    try:
        work()
    finally:
        for help_ in lent:
            if not help_.cancel():  # a helper that is busy with another call is not waited for
                help_.result()
    return [results.pop(index) for index in range(len(items))]


def on_both(function: Callable[[T], R], first: T, second: T, size: int) -> tuple[R, R]:
    if size < WORTH_A_THREAD:
        return function(first), function(second)
    one, other = on_each(function, (first, second), size)
    return one, other


def on_chunks(function: Callable[[slice], R], size: int) -> list[R]:
    return on_each(function, chunks(size), size)


def on_parts(function: Callable[[Numbers], R], values: Numbers) -> list[R]:
    """The function of each chunk of the values."""
    if len(values) <= CHUNK:
        return [function(values)]
    return on_chunks(lambda part: function(values[part]), len(values))


def gathered(values: Numbers, rows: Indices) -> Numbers:
    """`values[rows]`, which for shuffled rows mostly waits for memory."""
    if len(rows) < WORTH_A_THREAD:
        return values.take(rows)
    result = np.empty(len(rows), values.dtype)
    # Unlike the default mode, `clip` writes straight to `out`.
    on_chunks(lambda part: values.take(rows[part], out=result[part], mode="clip"), len(rows))
    return result
