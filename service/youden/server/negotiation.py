"""What a request's headers say of its body's format and of the reply that it wants."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import mimeparse  # type: ignore[import-untyped]
from multipart import parse_options_header  # type: ignore[import-untyped]

from youden.analyses.shared.endpoint import Endpoint
from youden.engine.output import JSON
from youden.errors import NotAcceptable, UnknownFormat, quoted
from youden.ingest.formats import MEDIA_TYPES

FORM = "multipart/form-data"
_CURL_D = "application/x-www-form-urlencoded"
_CURL_D_ADVICE = (
    "That is what `curl -d` sends. Use `curl --json` for JSON, or `-F file=@FILE` for a table."
)
_MEDIA_RANGE = re.compile(r"\s*(\*|[^/;]+/[^/;]+)\s*(;|$)")
MOST_RANGES = 32
"""Browsers send about eight, and the ranking runs on the event loop."""


@dataclass(frozen=True, slots=True)
class BodyFormat:
    """A `Content-Type`, taken apart."""

    media_type: str
    charset: str | None
    boundary: str


def body_types(endpoint: Endpoint[Any]) -> tuple[str, ...]:
    """What an endpoint's body may be."""
    fields = () if endpoint.body_model is None else (JSON,)
    tables = () if endpoint.query_model is None else (FORM, *MEDIA_TYPES)
    return fields + tables


@lru_cache(maxsize=128)
def body_format(content_type: str, accepted: tuple[str, ...]) -> BodyFormat:
    """Refuses a type that is not among `accepted`."""
    media_type, parameters = parse_options_header(content_type)
    if media_type in accepted:
        charset = parameters.get("charset", "").lower() or None
        return BodyFormat(media_type, charset, parameters.get("boundary", ""))
    if not media_type:
        cause = "Content-Type is missing."
    else:
        cause = f"Content-Type {quoted(media_type, 80)} is not read here."
    if media_type == _CURL_D:
        cause = f"{cause} {_CURL_D_ADVICE}"
    raise UnknownFormat(f"{cause} Set it to one of: {', '.join(accepted)}.")


@lru_cache(maxsize=128)
def reply_type(accept: str, offered: tuple[str, ...]) -> str:
    """The best offer by RFC 9110, 12.5.1, and the earliest of equals."""
    ranges = [item for item in accept.lower().split(",")[:MOST_RANGES] if _MEDIA_RANGE.match(item)]
    best: str = mimeparse.best_match(offered[::-1], ",".join(ranges) if accept.strip() else "*/*")
    if not best:
        raise NotAcceptable(f"This endpoint answers with {', '.join(offered)}. Accept one of them.")
    return best
