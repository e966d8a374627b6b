"""Each endpoint as a Python signature and docstring, for `help` and for the generated stubs."""

import textwrap
from inspect import Parameter, Signature
from typing import Any

from youden.analyses.shared.endpoint import Endpoint
from youden.engine.options import Option, all_options

_TABLE = "A data frame, a dict of columns, or the path of a file or a folder of parts."
_DOCSTRING_WIDTH = 88


def signature(endpoint: Endpoint[Any]) -> Signature:
    """Of the method, with `self`."""
    parameters = [Parameter("self", Parameter.POSITIONAL_ONLY)]
    if endpoint.query_model is not None:
        parameters.append(Parameter("table", Parameter.POSITIONAL_ONLY, default=None))
    for name, option in all_options(endpoint).items():
        default = Parameter.empty if option.is_required else option.default
        parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, default=default))
    return Signature(parameters)


def docstring(endpoint: Endpoint[Any]) -> str:
    """The endpoint's summary, and what each argument means."""
    described = {"table": _TABLE} if endpoint.query_model is not None else {}
    described |= {name: _meaning(option) for name, option in all_options(endpoint).items()}
    lines = [
        textwrap.fill(
            f"{name}: {text}", _DOCSTRING_WIDTH, initial_indent=" " * 4, subsequent_indent=" " * 8
        )
        for name, text in described.items()
        if text
    ]
    return "\n".join([textwrap.fill(f"{endpoint.summary}.", _DOCSTRING_WIDTH), "", "Args:", *lines])


def _meaning(option: Option) -> str:
    if option.form in ("object", "objects"):
        shape = "A dict" if option.form == "object" else "A list of dicts"
        keys = list(option.item.model_fields)
        holding = f" with {', '.join(keys)}" if len(keys) <= 6 else " of such fields as these"
        return f"{option.help} {shape}{holding}.".strip()
    if option.choices and not option.description:
        return f"One of {', '.join(map(str, option.choices))}. {option.help}".strip()
    return option.help
