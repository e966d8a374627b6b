"""What `summaries` takes and returns."""

from typing import NotRequired

from youden.schemas.fields import Request
from youden.schemas.results import Counts, Noted, Part


class SummariesOptions(Request):
    pass


class Entry(Part):
    """A summary, ready to be stored and sent back as an item of `summaries`."""

    summary: str
    key: dict[str, str | None]
    timestamp: str | None
    """The start of its window."""
    until: str | None
    """The start of the next window."""


class Summarised(Counts, Noted):
    summary: str
    """Opaque, versioned and checksummed. Every later release reads it."""
    exact: bool
    """Whether it keeps every distinct score."""


class SummariesResult(Summarised):
    summaries: NotRequired[list[Entry]]
    """In every reply, but not again in its groups: an entry for each group, or for the whole."""
