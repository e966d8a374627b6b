"""Checking options against their schema, with messages that never echo the data."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from youden.engine.options import options_of
from youden.errors import Unusable, quoted
from youden.schemas.fields import Request

RequestT = TypeVar("RequestT", bound=Request)
MOST_REPORTED = 4


def from_document(model: type[RequestT], document: Mapping[str, Any]) -> RequestT:
    """Strictly, so that neither `true` nor `"0.5"` passes for a number."""
    return _validated(model, document, "field", strict=True)


def from_text(model: type[RequestT], pairs: Iterable[tuple[str, str]], noun: str) -> RequestT:
    """From names and values as text. A list's name is repeated, and empty text is null."""
    options, values = options_of(model), dict[str, Any]()
    for name, value in pairs:
        form = options[name].form if name in options else None
        if form and not value:
            continue
        if form == "values":
            values.setdefault(name, []).append(value)
        elif values.setdefault(name, value) != value:
            raise Unusable(f"The {noun} {quoted(name)} is given twice. Give it once.")
    return _validated(model, values, noun, strict=False)


def as_pairs(values: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Options as the text that `from_text` reads back."""
    return [
        (name, str(item))
        for name, value in values.items()
        for item in (value if isinstance(value, list) else [value])
    ]


def _validated(
    model: type[RequestT], values: Mapping[str, Any], noun: str, strict: bool
) -> RequestT:
    try:
        return model.model_validate(values, strict=strict)
    except ValidationError as error:
        details = error.errors(include_url=False, include_input=False)
        messages = [_describe(detail, model, noun) for detail in details[:MOST_REPORTED]]
        if len(details) > MOST_REPORTED:
            messages.append(f"There are {len(details) - MOST_REPORTED:,} more problems.")
        raise Unusable(" ".join(messages)) from None


def _describe(detail: ErrorDetails, model: type[Request], noun: str) -> str:
    parts = [
        f"[{part}]" if isinstance(part, int) else f".{quoted(part)[1:-1]}" for part in detail["loc"]
    ]
    name = f"`{''.join(parts).removeprefix('.')}`"
    match detail["type"]:
        case "extra_forbidden":
            known = model.model_fields if len(parts) == 1 else ()
            close = get_close_matches(parts[-1][1:], known, 1, 0.7)
            remedy = f"Did you mean `{close[0]}`?" if close else "Remove it."
            return f"{name} is not a {noun} of this endpoint. {remedy}"
        case "missing":
            return f"{name} is required."
        case "model_type" | "dict_type":
            return f"{name} should be an object."
    message = detail["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f"{name} {message}." if message.startswith("should") else f"{name}: {message}."
