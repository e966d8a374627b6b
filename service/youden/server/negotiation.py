"""What a request's headers say of its body's format and of the reply that it wants."""

from dataclasses import dataclass
from email.message import Message
from functools import lru_cache

from youden.engine.output import JSON
from youden.errors import NotAcceptable, UnknownFormat, quoted
from youden.ingest.formats import READERS

_FORMS = {
    "application/x-www-form-urlencoded": "That is what `curl -d` sends. Use `curl --json` for "
    "JSON, or `--data-binary @FILE` with `-H 'Content-Type: text/csv'` for a table.",
    "multipart/form-data": "Send the file itself as the body (`curl --data-binary @FILE`), not a "
    "form.",
}


@dataclass(frozen=True, slots=True)
class BodyFormat:
    media_type: str
    charset: str | None


def _parsed(header: str) -> Message:
    message = Message()
    message["content-type"] = header
    return message


@lru_cache(maxsize=128)
def body_format(content_type: str, *, takes_tables: bool) -> BodyFormat:
    media_type = content_type.partition(";")[0].strip().lower()
    if media_type == JSON or (takes_tables and media_type in READERS):
        return BodyFormat(media_type, _parsed(content_type).get_content_charset())
    problem = (
        f"Content-Type {quoted(media_type, 80)} is not read here."
        if media_type
        else "Content-Type is missing."
    )
    accepted = ", ".join([JSON, *READERS] if takes_tables else [JSON])
    raise UnknownFormat(
        " ".join(filter(None, [problem, _FORMS.get(media_type), f"Set it to one of: {accepted}."]))
    )


@lru_cache(maxsize=128)
def reply_type(accept: str, offered: tuple[str, ...]) -> str:
    """The offer of highest quality, each judged by its most specific range (RFC 9110, 12.5.1)."""
    if not accept.strip():
        return offered[0]
    qualities = {}
    for item in accept.split(",")[:32]:
        try:
            quality = float(str(_parsed(item).get_param("q", "1")))
        except ValueError:
            quality = 1.0
        qualities[item.partition(";")[0].strip().lower()] = quality

    def rank(offer: str) -> tuple[float, int]:
        ranges = offer, offer.partition("/")[0] + "/*", "*/*"
        return next(((qualities[r], -i) for i, r in enumerate(ranges) if r in qualities), (0.0, 0))

    best = max(offered, key=rank)
    if not rank(best)[0] > 0:
        raise NotAcceptable(f"This endpoint answers with {', '.join(offered)}. Accept one of them.")
    return best
