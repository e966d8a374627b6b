"""What each field of a reply holds, read from its schema, so that no data decides a type."""

from collections.abc import Mapping
from dataclasses import dataclass, field, is_dataclass, replace
from functools import cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    TypeAlias,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

import numpy as np
from typing_extensions import is_typeddict

from youden.schemas.results import Intervals, Note, Result
from youden.stats.inference.intervals import Estimate

Kind: TypeAlias = Literal[
    "number",
    "integer",
    "flag",
    "text",
    "estimate",
    "notes",
    "key",  # a group's value of each dimension
    "array",  # one coordinate of a curve's points
    "list",  # of names, or of lists
    "object",
    "objects",
]
_SIMPLE: dict[object, Kind] = {
    float: "number",
    int: "integer",
    bool: "flag",
    str: "text",
    Estimate: "estimate",
    list[Note]: "notes",
}
_PROVENANCE = {*Result.__annotations__, *Intervals.__annotations__}


@dataclass(frozen=True, slots=True)
class Shape:
    """A field's kind; for an object, or a list of objects, also their fields."""

    kind: Kind
    fields: Mapping[str, "Shape"] = field(default_factory=dict)
    optional: frozenset[str] = frozenset()
    """The fields that only some options bring."""

    def named(self, *kinds: Kind) -> list[str]:
        """The fields of these kinds."""
        return [name for name, shape in self.fields.items() if shape.kind in kinds]

    @property
    def is_curve(self) -> bool:
        """Whether it is an object of arrays and nothing else."""
        return self.kind == "object" and len(self.named("array")) == len(self.fields)


def shape_of(annotation: Any) -> Shape:
    """The shape of an endpoint's reply, or of any part of it."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation in _SIMPLE:
        return Shape(_SIMPLE[annotation])
    if origin in (Annotated, NotRequired, Union, UnionType):
        return shape_of(next(inner for inner in arguments if inner is not NoneType))
    if origin is Literal:
        return Shape(_SIMPLE[type(arguments[0])])
    if origin is np.ndarray:
        return Shape("array")
    if origin is dict:
        return Shape("key")
    if origin is list:
        item = shape_of(arguments[0])
        is_object = item.kind == "object"
        return replace(item, kind="objects") if is_object else Shape("list", {"item": item})
    if is_typeddict(annotation) or is_dataclass(annotation):
        return _object(annotation)
    return Shape("list")


@cache
def _object(annotation: Any) -> Shape:
    fields = {name: shape_of(hint) for name, hint in get_type_hints(annotation).items()}
    optional = frozenset(getattr(annotation, "__optional_keys__", ()))
    if "notes" not in fields:
        return Shape("object", fields, optional)

    def rank(name: str) -> tuple[bool, bool, bool]:
        """A schema lists what it inherits first, but a reader wants the findings first."""
        return name == "notes", name in _PROVENANCE, fields[name].kind != "estimate"

    return Shape("object", {name: fields[name] for name in sorted(fields, key=rank)}, optional)
