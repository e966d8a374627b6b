"""What a door hands over."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import pyarrow as pa

from youden.schemas.fields import Request


@dataclass(frozen=True, slots=True)
class File:
    """A table's bytes, with what the door knows of them."""

    body: pa.Buffer
    media_type: str | None = None
    """None to go by the name and the first bytes."""
    charset: str | None = None
    content_encoding: str = ""
    name: str | None = None
    """Its path inside the table's folder. A folder named key=value gives it that column."""


Part: TypeAlias = File | pa.Table


@dataclass(slots=True)
class Parts:
    """One table, in one or more parts. Reading empties the list, so that the bytes are freed."""

    parts: list[Part]
    options: Request
    """Already checked against the endpoint's `query_model`."""


@dataclass(slots=True)
class JsonText:
    """One JSON object of data and options. Reading takes the bytes out, so that they are freed."""

    body: pa.Buffer | None
    content_encoding: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Those that came beside the object, as in a query string."""


@dataclass(slots=True)
class Fields:
    """That object as Python values, with a `JsonArray` for each array of rows."""

    values: Mapping[str, Any]


Source: TypeAlias = Parts | JsonText | Fields
