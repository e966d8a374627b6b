"""What `summaries` takes and returns."""

from youden.schemas.fields import Request
from youden.schemas.results import Counts, Noted


class SummariesOptions(Request):
    pass


class SummariesResult(Counts, Noted):
    summary: str
    """Opaque, versioned and checksummed. Every later release reads it."""
    exact: bool
    """Whether it keeps every distinct score."""
