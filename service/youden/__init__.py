"""How good a classifier or diagnostic test is.

>>> import youden
>>> youden.auc(labels=[0, 0, 1, 1], scores=[0.1, 0.4, 0.35, 0.8])["auc"]["value"]
0.75

There is one function for each endpoint, and `Client` makes the same calls to a server.
"""

from importlib import import_module

from youden.errors import Refusal

__version__ = "0.2.0"

_CLASSES = {"Client": "youden.python.client", "Result": "youden.python.result"}


def __getattr__(name: str) -> object:
    """Each is loaded when it is first used, so that importing the package costs next to nothing."""
    if name == "__all__":
        return __dir__()
    if name in _CLASSES:
        found = getattr(import_module(_CLASSES[name]), name)
    elif name in _functions():
        found = getattr(import_module("youden.python.local").LOCAL, name)
    else:
        raise AttributeError(f"module 'youden' has no attribute {name!r}")
    globals()[name] = found
    return found


def __dir__() -> list[str]:
    return [Refusal.__name__, *_CLASSES, *_functions()]


def _functions() -> list[str]:
    return [*import_module("youden.engine.catalogue").FUNCTIONS]
