"""From an HTTP request's head to the engine's source, and from its answer to bytes."""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from youden.analyses.shared.endpoint import Endpoint
from youden.data.budget import Budget
from youden.engine.output import JSON, written
from youden.engine.run import run
from youden.engine.validation import from_text
from youden.ingest.inflate import inflate
from youden.ingest.sources import File, JsonText, Parts, Source
from youden.schemas.fields import Request
from youden.server.form import read_form
from youden.server.negotiation import FORM, BodyFormat
from youden.server.query import NOUN, Pairs, beside_json, query_fields


@dataclass(frozen=True, slots=True)
class Call:
    """All that is known of a request before its body is read."""

    endpoint: Endpoint[Any]
    body_format: BodyFormat
    content_encoding: str
    query: Pairs
    reply_type: str

    def check_query(self) -> None:
        """Refuse a wrong query before a long upload, and not after it."""
        if self.body_format.media_type == JSON:
            beside_json(self.endpoint, self.query)
        elif self.body_format.media_type == FORM:
            from_text(query_fields(self.endpoint), self.query, NOUN)
        else:
            self._table_options(self.query, NOUN)

    def answer(self, bodies: list[pa.Buffer], budget: Budget) -> list[bytes]:
        """Takes the body out of `bodies`, so that its memory is freed once it has been read."""
        answer = run(self.endpoint, self._source(bodies.pop(), budget), budget)
        return written(answer, self.reply_type, budget)

    def _source(self, body: pa.Buffer, budget: Budget) -> Source:
        sent, encoding = self.body_format, self.content_encoding
        if sent.media_type == JSON:
            options = beside_json(self.endpoint, self.query) if self.query else {}
            return JsonText(body, encoding, options)
        if sent.media_type == FORM:
            files, fields = read_form(inflate(body, encoding, budget), sent.boundary, budget)
            return Parts(files, self._table_options(self.query + fields, "form field"))
        file = File(body, sent.media_type, sent.charset, encoding)
        return Parts([file], self._table_options(self.query, NOUN))

    def _table_options(self, pairs: Pairs, noun: str) -> Request:
        assert self.endpoint.query_model is not None
        return from_text(self.endpoint.query_model, pairs, noun)
