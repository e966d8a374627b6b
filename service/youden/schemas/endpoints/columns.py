"""What `columns` takes and returns."""

from typing import Literal, NotRequired, TypeAlias

from youden.schemas.fields import Name, Request
from youden.schemas.results import Noted, Part

ColumnKind: TypeAlias = Literal["number", "boolean", "time", "text", "list", "struct", "empty"]


class ColumnsOptions(Request):
    """Which table of a file to describe."""

    sheet: Name | None = None
    """The sheet of a workbook. By default, the first visible one that an analysis could read."""


class ColumnDescription(Part):
    name: str
    """As an option such as `score_column` takes it."""
    kind: ColumnKind
    """What every cell that is not missing can be read as."""
    n_missing: int
    values: NotRequired[list[str]]
    """The different values that are not missing, in order, if there are at most 50."""


class ColumnsResult(Noted):
    sheets: list[str]
    """A workbook's visible sheets. Empty for any other format."""
    sheet: NotRequired[str]
    """The sheet that is described."""
    n_rows: int
    columns: list[ColumnDescription]
    """In the table's order. A struct or a short list is followed by its members."""
