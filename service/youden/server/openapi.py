"""The OpenAPI document, generated from the schemas. `youden openapi` prints it."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, JsonSchemaValue
from pydantic_core import core_schema

from youden import __version__
from youden.analyses.shared.endpoint import Endpoint
from youden.engine.catalogue import endpoints
from youden.engine.output import JSON, media_types
from youden.ingest.formats import READERS
from youden.schemas.fields import Request
from youden.schemas.results import Problem
from youden.server.middleware.problems import PROBLEM_JSON

DESCRIPTION = """How good a binary classifier or diagnostic test is.

Send data and options as one JSON object; or send a table as the body, with the options in the \
query string. An option that is null, or at its default, counts as absent. A value that is \
undefined or infinite is null, and `notes` says why."""
ERRORS = {
    "400": "The body cannot be parsed.",
    "401": "The server has API keys, and no valid one was sent.",
    "406": "The endpoint cannot answer with any type in `Accept`.",
    "408": "The upload was too slow.",
    "413": "The request is past a limit, which `detail` names with its setting.",
    "415": "The content type or encoding is unknown.",
    "422": "The data or the options cannot be used.",
    "503": "The server is saturated. Try again after `Retry-After` seconds.",
}
_BINARY = {"schema": {"type": "string", "format": "binary"}}
_REFERENCE = "#/components/schemas/{model}"


class _ForClientGenerators(GenerateJsonSchema):
    """Without a format, Go and Java get 32-bit numbers; and unions generate badly everywhere."""

    def float_schema(self, schema: core_schema.FloatSchema) -> JsonSchemaValue:
        return super().float_schema(schema) | {"format": "double"}

    def int_schema(self, schema: core_schema.IntSchema) -> JsonSchemaValue:
        return super().int_schema(schema) | {"format": "int64"}

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        inner = self.generate_inner(schema["schema"])
        if self.mode == "validation":
            return inner  # in a request, optional says it all
        if "type" in inner:
            return inner | {"type": [inner["type"], "null"]}
        return {"oneOf": [inner, {"type": "null"}]}

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        if self.mode == "serialization" or schema.get("default") in (None, [], {}):
            return self.generate_inner(schema["schema"])
        return super().default_schema(schema)

    def field_is_required(self, field: Any, total: bool) -> bool:
        is_always_sent = self.mode == "serialization" and field["type"] == "dataclass-field"
        return is_always_sent or super().field_is_required(field, total)

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _operation(
    endpoint: Endpoint[Any], request: JsonSchemaValue, reply: JsonSchemaValue
) -> dict[str, Any]:
    query = (endpoint.query_model or Request).model_json_schema(
        schema_generator=_ForClientGenerators
    )
    parameters = [
        {
            "name": name,
            "in": "query",
            "description": f"For a table. {schema.pop('description', '')}".strip(),
            "schema": schema,
        }
        for name, schema in query["properties"].items()
    ]
    bodies: dict[str, Any] = {JSON: {"schema": request, "example": endpoint.example}}
    if endpoint.query_model is not None:
        bodies |= dict.fromkeys(READERS, _BINARY)
    replies = {JSON: {"schema": reply}} | dict.fromkeys(media_types(endpoint.name)[1:], _BINARY)
    return {
        "operationId": endpoint.title[0].lower() + endpoint.title[1:],
        "summary": endpoint.summary,
        "tags": ["analyses"],
        "parameters": parameters,
        "requestBody": {"required": True, "content": bodies},
        "responses": {"200": {"description": "The result.", "content": replies}}
        | {status: {"$ref": f"#/components/responses/Problem{status}"} for status in ERRORS},
    }


def _probe(
    name: str, summary: str, media_type: str, example: Any, error: str = ""
) -> dict[str, Any]:
    schema: dict[str, Any] = {"type": "string"}
    if media_type == JSON:
        schema = {"type": "object", "properties": {"status": schema}, "required": ["status"]}
    content = {media_type: {"schema": schema, "example": example}}
    responses: dict[str, Any] = {"200": {"description": summary, "content": content}}
    responses |= {error: {"$ref": f"#/components/responses/Problem{error}"}} if error else {}
    operation = {
        "operationId": name,
        "summary": summary,
        "tags": ["operations"],
        "responses": responses,
    }
    return {"get": operation if error == "401" else operation | {"security": []}}


@cache
def document() -> dict[str, Any]:
    inputs: list[tuple[str, JsonSchemaMode, TypeAdapter[Any]]] = [
        ("problem", "serialization", TypeAdapter(Problem))
    ]
    for endpoint in endpoints():
        assert endpoint.body_model is not None
        endpoint.body_model.model_rebuild()
        inputs.append((endpoint.name, "validation", TypeAdapter(endpoint.body_model)))
        inputs.append((endpoint.name, "serialization", TypeAdapter(endpoint.reply)))
    schemas, definitions = TypeAdapter.json_schemas(
        inputs, ref_template=_REFERENCE, schema_generator=_ForClientGenerators
    )
    paths = {
        f"/v1/{endpoint.name}": {
            "post": _operation(
                endpoint,
                schemas[endpoint.name, "validation"],
                schemas[endpoint.name, "serialization"],
            )
        }
        for endpoint in endpoints()
    }
    sample = 'youden_requests_total{path="/v1/auc",status="200"} 1.0\n'
    paths |= {
        "/healthz": _probe("healthz", "The process is alive", JSON, {"status": "ok"}),
        "/readyz": _probe("readyz", "The server is not draining", JSON, {"status": "ok"}, "503"),
        "/metrics": _probe("metrics", "Prometheus metrics", "text/plain", sample, "401"),
    }
    problem = {PROBLEM_JSON: {"schema": schemas["problem", "serialization"]}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "youden", "version": __version__, "description": DESCRIPTION},
        "paths": paths,
        "security": [{}, {"apiKey": []}],
        "components": {
            "schemas": definitions["$defs"],
            "responses": {
                f"Problem{status}": {"description": text, "content": problem}
                for status, text in ERRORS.items()
            },
            "securitySchemes": {"apiKey": {"type": "http", "scheme": "bearer"}},
        },
    }
