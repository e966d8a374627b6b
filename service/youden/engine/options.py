"""What an endpoint takes, read from its schemas, for the doors to describe and convert."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeAlias, Union, get_args, get_origin

from youden.analyses.shared.endpoint import Endpoint
from youden.schemas.fields import JsonArray, Request

Form: TypeAlias = Literal["value", "values", "mapping", "array", "arrays", "object", "objects"]
"""`array` has a value for each row, and `arrays` is several of those by name."""


@dataclass(frozen=True, slots=True)
class Option:
    """A field of a request."""

    form: Form
    item: Any
    """The type of the value, or of each value: a class, a `Literal`, or a request's model."""
    description: str
    default: object
    is_required: bool

    @property
    def choices(self) -> tuple[object, ...]:
        return get_args(self.item) if get_origin(self.item) is Literal else ()

    @property
    def help(self) -> str:
        """The description, with the default if there is one."""
        if self.is_required or self.default in (None, [], {}):
            return self.description
        return f"{self.description} Default: {self.default}.".strip()


@cache
def options_of(model: type[Request] | None) -> Mapping[str, Option]:
    """A model's fields, by name."""
    return {
        name: Option(
            *_form(field.annotation),
            description=" ".join((field.description or "").split()),
            default=field.default,
            is_required=field.is_required(),
        )
        for name, field in (model.model_fields if model else {}).items()
    }


def all_options(endpoint: Endpoint[Any]) -> dict[str, Option]:
    """Those of a JSON body, and then those that only a table takes."""
    return {**options_of(endpoint.body_model), **options_of(endpoint.query_model)}


def _form(annotation: Any) -> tuple[Form, Any]:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Annotated, Union, UnionType):
        return _form(next(inner for inner in arguments if inner is not NoneType))
    if annotation is JsonArray:
        return "array", annotation
    if origin is list:
        form, item = _form(arguments[0])
        return "objects" if form == "object" else "values", item
    if origin is dict:
        form, item = _form(arguments[1])
        return "arrays" if form == "array" else "mapping", item
    is_model = isinstance(annotation, type) and issubclass(annotation, Request)
    return "object" if is_model else "value", annotation
