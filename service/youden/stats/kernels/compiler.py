"""Loops written once in Python, and compiled by numba as soon as that pays.

Loading the compiler takes longer than a small job does. So a kernel runs as it is written until the
process has done enough work to earn that time back. Both ways give the same bits.
"""

import inspect
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from operator import attrgetter, itemgetter
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

P = ParamSpec("P")
R = TypeVar("R")
INTERPRETED_ITEMS = 150_000
"""Going over so many takes about as long as loading numba and a few kernels from its cache."""
WHILE_WARMING_UP = 20_000
"""A job up to this size is over sooner than a warm-up would let it have the compiler."""


class _Policy:
    items_left = INTERPRETED_ITEMS
    warming_up: int | None = None
    """The thread that is."""

    def interprets(self, items: int) -> bool:
        if self.warming_up is not None:
            return self.warming_up != threading.get_ident() and items <= WHILE_WARMING_UP
        self.items_left -= items
        return self.items_left >= 0


_policy = _Policy()
_dtype = attrgetter("dtype")


@contextmanager
def warming_up() -> Iterator[None]:
    """Compile each kernel that this thread calls, and keep other threads' small jobs going."""
    _policy.warming_up, _policy.items_left = threading.get_ident(), -1
    try:
        yield
    finally:
        _policy.warming_up = None


class Kernel(Generic[P, R]):
    """A decorator for a loop over its first argument, which may call helpers in its own module.

    Arrays are contiguous, and only those whose names start with `out` are written. Any other
    argument is annotated as an int, a float or a bool. Compiled, it lets go of the interpreter.
    """

    def __init__(self, function: Callable[P, R]) -> None:
        self.function = function
        # The last is taken twice, so that a lone array still comes in a tuple.
        kinds = [each.annotation for each in inspect.signature(function).parameters.values()]
        arrays = [place for place, kind in enumerate(kinds) if kind not in (int, float, bool)]
        self._arrays = itemgetter(*arrays, arrays[-1])
        self._compiled: dict[tuple[object, ...], Callable[..., R]] = {}

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        dtypes = tuple(map(_dtype, self._arrays(args)))
        compiled = self._compiled.get(dtypes)
        if compiled is None:
            if _policy.interprets(np.size(args[0])):  # type: ignore[arg-type]
                with np.errstate(all="ignore"):
                    return self.function(*args, **kwargs)
            compiled = self._compiled[dtypes] = self._compile(args)
        return compiled(*args, **kwargs)

    def _compile(self, arguments: tuple[Any, ...]) -> Callable[..., R]:
        import numba

        _register_helpers(self.function)
        scalars = {int: numba.int64, float: numba.float64, bool: numba.boolean}
        signature: list[Any] = []
        parameters = inspect.signature(self.function).parameters.values()
        for parameter, value in zip(parameters, arguments, strict=True):
            if parameter.annotation in scalars:
                signature.append(scalars[parameter.annotation])
                continue
            # One version then serves writable, read-only and unaligned arrays.
            is_input, kind = not parameter.name.startswith("out"), numba.from_dtype(value.dtype)
            signature.append(
                numba.types.Array(kind, value.ndim, "C", readonly=is_input, aligned=not is_input)
            )
        # numba names cache files by the function. With a name for each version, processes that
        # compile at the same time cannot mix them up.
        version = FunctionType(self.function.__code__, self.function.__globals__)
        suffixes = (value.dtype.name for value in arguments if isinstance(value, np.ndarray))
        version.__qualname__ = "_".join([version.__name__, *suffixes])
        compiled: Any = numba.njit(version, nogil=True, error_model="numpy")
        with suppress(RuntimeError):  # no folder can be written, so it is compiled each time
            compiled.enable_caching()
        compiled.compile(tuple(signature))
        compiled.disable_compile()
        found: Callable[..., R] = compiled
        return found


def _register_helpers(function: Callable[..., Any]) -> None:
    """Only a kernel's own module will do, since numba's cache watches no other file for changes."""
    for name in function.__code__.co_names:
        helper = function.__globals__.get(name)
        if isinstance(helper, FunctionType) and helper.__module__ == function.__module__:
            _register(helper)


@cache
def _register(helper: FunctionType) -> None:
    from numba.extending import register_jitable

    register_jitable(error_model="numpy")(helper)
    _register_helpers(helper)
