"""The endpoints. Each is a module of `youden.analyses`, and is loaded when it is first needed."""

from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any

from youden import analyses

if TYPE_CHECKING:  # so that a door can list the names without loading numpy
    from youden.analyses.shared.endpoint import Endpoint

NAMES = tuple(
    module.name.replace("_", "-") for module in iter_modules(analyses.__path__) if not module.ispkg
)
FUNCTIONS = {name.replace("-", "_"): name for name in NAMES}
"""The endpoint behind each function of the Python API."""


def endpoint(name: str) -> "Endpoint[Any]":
    """One of `NAMES`."""
    found: Endpoint[Any] = import_module(f"youden.analyses.{name.replace('-', '_')}").ENDPOINT
    return found


def endpoints() -> "list[Endpoint[Any]]":
    return [endpoint(name) for name in NAMES]
