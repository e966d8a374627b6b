"""A method for each endpoint of the catalogue. Type checkers read the generated `calls.pyi`."""

from collections.abc import Callable
from typing import Any

from youden.analyses.shared.endpoint import Endpoint
from youden.engine.catalogue import FUNCTIONS, endpoint
from youden.ingest.sources import Source
from youden.python.result import Result
from youden.python.signatures import docstring, signature
from youden.python.sources import source_of


class Calls:
    """The endpoints. A subclass says where they run."""

    def answer(self, endpoint: Endpoint[Any], source: Source) -> Result:
        """What every call comes down to."""
        raise NotImplementedError

    def __getattr__(self, name: str) -> Callable[..., Result]:
        if name not in FUNCTIONS:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        setattr(Calls, name, _method(name))
        method: Callable[..., Result] = getattr(self, name)
        return method

    def __dir__(self) -> list[str]:
        return [*{*super().__dir__(), *FUNCTIONS}]


def _method(name: str) -> Callable[..., Result]:
    called = endpoint(FUNCTIONS[name])

    def method(self: Calls, /, *tables: Any, **arguments: Any) -> Result:
        return self.answer(called, source_of(called, tables, arguments))

    method.__name__ = method.__qualname__ = name
    method.__doc__ = docstring(called)
    method.__dict__["__signature__"] = signature(called)
    return method
