"""A summary as callers keep it and send it back."""

from youden.schemas.fields import Name, Request, Text


class StoredSummary(Request):
    summary: str
    """As /v1/summaries returned it."""
    key: dict[Name, Text | None] = {}
    """For `group_by`."""
    timestamp: Name | None = None
    """RFC 3339, for `window`."""
