"""A source as an HTTP request: Arrow for rows, files as they are, and JSON for the rest."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from youden.analyses.shared.endpoint import Endpoint
from youden.engine.output import JSON
from youden.engine.validation import as_pairs, from_document
from youden.errors import Refusal
from youden.ingest import cells
from youden.ingest.columns import Column
from youden.ingest.formats.media_types import ARROW_STREAM
from youden.ingest.roles import NAMED_SCORES, ROLES, SCORE_FIELDS
from youden.ingest.sources import Fields, File, JsonText, Part, Parts, Source
from youden.python.files import detached
from youden.schemas.fields import JsonArray

LONGEST_QUERY = 2000
"""Characters of options. Escaped, they still fit the 8 KiB request line that nginx allows."""
_UNTOLD = "application/octet-stream"


@dataclass(frozen=True, slots=True)
class Message:
    """All that is sent. It can be sent again, after a 503 or for a figure."""

    query: list[tuple[str, str]] = field(default_factory=list)
    body: tuple[pa.Buffer, str] | None = None
    """With its media type."""
    parts: list[tuple[str, pa.Buffer, str]] = field(default_factory=list)
    """In place of a body: each one's file name, bytes and media type."""
    fields: list[tuple[str, str]] = field(default_factory=list)
    """Beside the parts: options that are too many for a query."""


def message_of(endpoint: Endpoint[Any], source: Source) -> Message:
    """The request from which a server makes the same source again."""
    if isinstance(source, JsonText):
        assert source.body is not None
        return Message(as_pairs(source.options), (source.body, JSON))
    if isinstance(source, Fields):
        table = as_table(endpoint, source)
        if table is None:
            text = json.dumps(
                _with_plain_scores(source.values), default=_as_json, separators=(",", ":")
            )
            return Message(body=(pa.py_buffer(text.encode()), JSON))
        source = table
    query = as_pairs(source.options.model_dump(include=set(source.options.given())))
    parts = [_part(part, number) for number, part in enumerate(source.parts, 1)]
    if len(repr(query)) > LONGEST_QUERY:
        return Message(parts=parts, fields=query)
    if len(parts) == 1 and parts[0][2] == ARROW_STREAM:
        return Message(query, parts[0][1:])
    return Message(query, parts=parts)


def _part(part: Part, number: int) -> tuple[str, pa.Buffer, str]:
    if isinstance(part, File):
        charset = f"; charset={part.charset}" if part.charset else ""
        media_type = (part.media_type or _UNTOLD) + charset
        return part.name or f"part-{number}", detached(part).body, media_type
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, part.schema) as writer:
        writer.write_table(part)
    return f"part-{number}", sink.getvalue(), ARROW_STREAM


def as_table(endpoint: Endpoint[Any], source: Fields) -> Parts | None:
    """The fields as columns and their options. None if a table cannot say the same thing."""
    assert endpoint.body_model is not None
    request = from_document(endpoint.body_model, source.values)
    options = {name: getattr(request, name) for name in request.given()}
    names = {"labels", "timestamps"} if options.get("window") else {"labels"}
    scored = not options.keys().isdisjoint({"scores", "predictions", *NAMED_SCORES})
    if endpoint.query_model is None or not (scored and names <= options.keys()):
        return None

    columns: list[tuple[str, JsonArray]] = []
    for role in ROLES:
        if role.field in options:
            columns.append((role.field, options.pop(role.field)))
            options[role.option] = role.field
    for name in options.keys() & NAMED_SCORES:
        options["score_columns"] = list(options[name])
        columns += options.pop(name).items()
    groups = options.pop("groups", {})
    options.setdefault("group_by", list(groups))
    columns += groups.items()

    is_square = len({len(array.values) for _, array in columns}) == 1
    is_named = len(dict(columns)) == len(columns) and groups.keys() >= set(options["group_by"])
    try:
        query = from_document(endpoint.query_model, options)
    except Refusal:
        return None
    if not (is_square and is_named):
        return None
    return Parts([pa.table({name: array.values for name, array in columns})], query)


def _with_plain_scores(values: Mapping[str, Any]) -> dict[str, Any]:
    """JSON has neither ordered levels nor float32, so scores go as numbers, with their type."""
    fields, types = dict(values), set()

    def plain(array: object) -> object:
        if not isinstance(array, JsonArray):
            return array
        try:
            numbers = cells.numbers(Column("", array.values))
        except Refusal:  # the server will say why
            return array
        types.add(numbers.dtype.name)
        return JsonArray(pa.chunked_array([pa.array(numbers, from_pandas=True)]))

    for name, value in values.items():
        if name in SCORE_FIELDS:
            fields[name] = plain(value)
        elif name in NAMED_SCORES and value:
            fields[name] = {key: plain(array) for key, array in value.items()}
        elif name == "baseline" and isinstance(value, Mapping):
            fields[name] = _with_plain_scores(value)
    if types == {"float32"} and fields.get("single_precision") is None:
        fields["single_precision"] = True
    return fields


def _as_json(value: object) -> object:
    if isinstance(value, JsonArray):
        return value.values.to_pylist()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return value.isoformat() if hasattr(value, "isoformat") else str(value)
