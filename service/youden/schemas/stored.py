"""A summary as callers keep it and send it back."""

from youden.schemas.fields import Name, Request, Text


class StoredSummary(Request):
    summary: str
    """As `summaries` returned it."""
    key: dict[Name, Text | None] = {}
    """For `group_by`."""
    timestamp: Text | None = None
    """For `window`: when its rows start. RFC 3339, or a number since 1970."""
    until: Text | None = None
    """When its rows end, this instant excluded. A `window` that would split them is refused."""
