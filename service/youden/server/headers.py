"""A request's headers."""

from starlette.types import Scope


def header(scope: Scope, name: bytes) -> str:
    """Empty if it is absent. Repeated lines are one list (RFC 9110, 5.3)."""
    return b", ".join([value for key, value in scope["headers"] if key == name]).decode("latin-1")


def single_header(scope: Scope, name: bytes) -> str:
    """The first line of a header that is no list."""
    for key, value in scope["headers"]:
        if key == name:
            return str(value.decode("latin-1"))
    return ""
