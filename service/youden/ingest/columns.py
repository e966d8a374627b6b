"""Named columns: what every format becomes, and all that the rest of the service sees of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import pyarrow as pa

Kind: TypeAlias = Literal["number", "label", "key", "time", "vector"]
"""What a column is wanted as. A key names a group or a cluster, and its text is kept as it is.
A vector is a list of numbers in each row, and comes as list<double>."""

Values: TypeAlias = "pa.ChunkedArray[Any]"


def data_row(index: int) -> str:
    return f"row {index + 1}"


@dataclass(frozen=True, slots=True)
class Column:
    title: str
    """How a message names it: `scores`, or `column 'risk'`."""
    values: Values
    locate: Callable[[int], str] = data_row
    """How a message names the place of the value at an index."""
    decimal_comma: bool | None = None
    """Whether text writes one half as 0,5; None where the format does not tell."""
