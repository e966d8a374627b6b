"""The options that split data into groups and windows."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from youden.schemas.fields import IsList, Name, Request

Window: TypeAlias = Literal["hour", "day", "week", "month"]
MOST_KEYS = 16
WINDOW_OPTIONS = ("timezone",)
"""Those that mean nothing without `window`."""


class Grouped(Request):
    group_by: Annotated[list[Name], Field(max_length=MOST_KEYS), IsList] = []
    """The columns, or the summaries' keys, that split the data into groups."""
    window: Window | None = None
    """Also split the data by its timestamps. Weeks start on Monday."""
    timezone: Name = "UTC"
    """The IANA zone of windows, and of timestamps that have no offset."""
