"""Options in a query string."""

from functools import cache
from typing import Any
from urllib.parse import parse_qsl

from pydantic import Field, create_model

from youden.analyses.shared.endpoint import Endpoint
from youden.engine.validation import from_text
from youden.errors import Unparseable, Unusable
from youden.schemas.fields import Request

Pairs = list[tuple[str, str]]
NOUN = "query parameter"


def pairs_of(query_string: bytes) -> Pairs:
    """Names and values, in their order."""
    try:
        return parse_qsl(query_string.decode(), keep_blank_values=True, errors="strict")
    except ValueError:
        raise Unparseable("The query string is not UTF-8. Percent-encode it as UTF-8.") from None


def query_fields(endpoint: Endpoint[Any]) -> type[Request]:
    """All that a query string may hold. Nothing is required, since the body may hold it."""
    model: type[Request] = endpoint.query_model or endpoint.options
    return _all_optional(model)


def beside_json(endpoint: Endpoint[Any], pairs: Pairs) -> dict[str, Any]:
    """The options that are not at their defaults, as generated clients send those too."""
    assert endpoint.body_model is not None
    query = from_text(query_fields(endpoint), pairs, NOUN)
    given = query.given()
    for name in given:
        if name not in endpoint.body_model.model_fields:
            raise Unusable(f"The {NOUN} `{name}` is for tables, not for a JSON body. Remove it.")
    return {name: getattr(query, name) for name in given}


@cache
def _all_optional(model: type[Request]) -> type[Request]:
    fields: dict[str, Any] = {}
    for name, field in model.model_fields.items():
        default = None if field.is_required() else field.default
        fields[name] = field.rebuild_annotation(), Field(default, description=field.description)
    return create_model(model.__name__, __base__=Request, **fields)
