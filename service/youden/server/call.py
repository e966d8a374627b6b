"""From an HTTP request's head to the engine's source, and from its answer to bytes."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl

import pyarrow as pa
from starlette.datastructures import Headers

from youden.analyses.shared.endpoint import Endpoint
from youden.data.budget import Budget
from youden.engine.output import JSON, media_types, written
from youden.engine.run import run
from youden.engine.validation import from_text
from youden.errors import Unparseable, Unusable
from youden.ingest.sources import File, JsonText, Parts, Source
from youden.schemas.fields import Request
from youden.server.negotiation import BodyFormat, body_format, reply_type


@dataclass(frozen=True, slots=True)
class Call:
    """All that is known of a request before its body is read."""

    endpoint: Endpoint[Any]
    body_format: BodyFormat
    content_encoding: str
    query: Request | None
    """None for a JSON body, which holds its own options."""
    reply_type: str

    @classmethod
    def of(cls, endpoint: Endpoint[Any], headers: Headers, query_string: bytes) -> "Call":
        """Whatever can be refused without the body is refused here."""
        model = endpoint.query_model
        sent = body_format(headers.get("content-type", ""), takes_tables=model is not None)
        wanted = reply_type(headers.get("accept", ""), media_types(endpoint.name))
        query = None
        if sent.media_type != JSON:
            query = _from_query(model or Request, query_string)
        elif query_string and (given := _from_query(model or Request, query_string).given()):
            raise Unusable(
                f"The query parameter `{given[0]}` is for tables. Put options in the JSON body."
            )
        return cls(endpoint, sent, headers.get("content-encoding", ""), query, wanted)

    def answer(self, bodies: list[pa.Buffer], budget: Budget) -> list[bytes]:
        """Takes the body out of `bodies`, so that its memory is freed once it has been read."""
        answer = run(self.endpoint, self._source(bodies.pop()), budget)
        return written(answer, self.reply_type, budget)

    def _source(self, body: pa.Buffer) -> Source:
        if self.query is None:
            return JsonText(body, self.content_encoding)
        media_type, charset = self.body_format.media_type, self.body_format.charset
        return Parts([File(body, media_type, charset, self.content_encoding)], self.query)


def _from_query(model: type[Request], query: bytes) -> Request:
    try:
        pairs = parse_qsl(query.decode(), keep_blank_values=True, errors="strict")
    except ValueError:
        raise Unparseable("The query string is not UTF-8. Percent-encode it as UTF-8.") from None
    return from_text(model, pairs, "query parameter")
