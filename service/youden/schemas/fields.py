"""The building blocks of requests."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, TypeAlias

import pyarrow as pa
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetPydanticSchema,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import core_schema

from youden.errors import Unusable

MOST_LISTED = 100_000


class Request(BaseModel):
    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: object) -> object:
        if not isinstance(data, dict):
            return data
        known = _defaults(cls)
        return {key: value for key, value in data.items() if value is not None or key not in known}

    def given(self) -> list[str]:
        """The fields that are not at their defaults."""
        defaults = _defaults(type(self))
        return sorted(
            name for name in self.model_fields_set if getattr(self, name) != defaults[name]
        )

    def refuse(self, *names: str, because: str) -> None:
        """Refuse any of these fields that is not at its default."""
        for name in names:
            if name in self.model_fields_set and name in self.given():
                raise Unusable(f"`{name}` cannot apply: {because}. Remove it.")


@cache
def _defaults(model: type[BaseModel]) -> dict[str, object]:
    return {name: field.default for name, field in model.model_fields.items()}


@dataclass(frozen=True, slots=True, eq=False)
class JsonArray:
    """A JSON array of scalars, which never was a Python list."""

    values: "pa.ChunkedArray[Any]"
    first_non_number: tuple[int, object] | None = None
    """The first string or boolean, and its index; a spelling of "missing" does not count."""


def _as_array(value: object) -> JsonArray:
    if isinstance(value, JsonArray):
        return value
    raise ValueError("should be a flat array, with one value for each row")


def _as_list(value: object) -> object:
    if not isinstance(value, JsonArray):
        return value
    if len(value.values) > MOST_LISTED:
        raise ValueError(f"should have at most {MOST_LISTED:,} items")
    return value.values.to_pylist()


def _array_of(items: dict[str, object]) -> WithJsonSchema:
    return WithJsonSchema({"type": "array", "items": items})


def _no_percent(value: Any) -> Any:
    """Query values arrive as text, and bad text is left for pydantic to refuse."""
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return value
    if 1 < number <= 100:
        raise ValueError(f"should be a fraction, not a percentage: send {number / 100:.12g}")
    return value


def _as_text(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value) if isinstance(value, int | float) else value


_IsArray = GetPydanticSchema(lambda *_: core_schema.no_info_plain_validator_function(_as_array))
IsList = BeforeValidator(_as_list)

NumberArray: TypeAlias = Annotated[
    JsonArray, _IsArray, _array_of({"type": ["number", "null"], "format": "double"})
]
BinArray: TypeAlias = Annotated[
    JsonArray, _IsArray, _array_of({"type": "number", "format": "double"})
]
ValueArray: TypeAlias = Annotated[JsonArray, _IsArray, _array_of({})]
"""Strings, numbers or booleans. Left untyped, since unions generate badly."""
TimeArray: TypeAlias = Annotated[JsonArray, _IsArray, _array_of({})]
"""Text, or numbers since 1970."""

Name: TypeAlias = Annotated[str, Field(max_length=256)]
Text: TypeAlias = Annotated[str, Field(max_length=256), BeforeValidator(_as_text)]
"""Text for which a number or a boolean may stand."""
Probability: TypeAlias = Annotated[float, Field(ge=0, le=1), BeforeValidator(_no_percent)]
InnerProbability: TypeAlias = Annotated[
    float, Field(ge=1e-12, le=1 - 1e-12), BeforeValidator(_no_percent)
]
"""Short of 0 and 1."""
AboveZero: TypeAlias = Annotated[float, Field(ge=1e-12, le=1), BeforeValidator(_no_percent)]
BelowOne: TypeAlias = Annotated[float, Field(ge=0, le=1 - 1e-12), BeforeValidator(_no_percent)]
Count: TypeAlias = Annotated[float, Field(ge=0, le=1e18)]
