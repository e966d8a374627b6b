"""The OpenAPI document, generated from the schemas. `youden openapi` prints it."""

import json
from collections import Counter
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, JsonSchemaValue
from pydantic_core import core_schema

from youden import __version__
from youden.analyses.shared.endpoint import Endpoint
from youden.engine.catalogue import endpoints
from youden.engine.output import JSON, media_types
from youden.schemas.results import Problem
from youden.server.form import FILE_FIELD
from youden.server.middleware.problems import PROBLEM_JSON
from youden.server.negotiation import FORM, body_types
from youden.server.query import query_fields

ANY_FILE = "application/octet-stream"
DESCRIPTION = f"""How good a binary classifier or diagnostic test is.

Send data and options as one JSON object. Or send a table (CSV, a workbook, Parquet, Arrow or \
NDJSON), with its options in the query string. Given this `cases.csv`:

```
outcome,risk
0,0.1
0,0.4
1,0.35
1,0.8
```

```
curl -F file=@cases.csv 'http://127.0.0.1:8000/v1/auc?label_column=outcome&score_column=risk'
```

To try that here, choose `{FORM}` under "Request body". A file may also be the \
whole body: as `{ANY_FILE}`, or under its own type, such as `text/csv`.

An option that is null, or at its default, counts as absent. One in the query string beside a \
JSON body counts as the body's own. A value that is undefined or infinite is null, and `notes` \
says why."""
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
_FILES = {
    "type": "object",
    "properties": {
        FILE_FIELD: {
            "description": "One file, or several parts of one table.",
            "type": "array",
            "items": _BINARY["schema"],
        }
    },
    "required": [FILE_FIELD],
}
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


def _parameters(endpoint: Endpoint[Any]) -> list[dict[str, Any]]:
    query = query_fields(endpoint).model_json_schema(schema_generator=_ForClientGenerators)
    parameters = []
    for name, schema in query["properties"].items():
        description = schema.pop("description", "")
        if endpoint.body_model is not None and name not in endpoint.body_model.model_fields:
            description = f"{description} For a table only.".strip()
        parameters.append(
            {"name": name, "in": "query", "description": description, "schema": schema}
        )
    return parameters


def _body(endpoint: Endpoint[Any], request: JsonSchemaValue | None) -> dict[str, Any]:
    """Generators know few media types, so one stands for all those of tables."""
    content = {
        JSON: {"schema": request, "example": endpoint.example},
        FORM: {"schema": {"$ref": _REFERENCE.format(model="Files")}},
        ANY_FILE: _BINARY,
    }
    accepted = body_types(endpoint)
    return {"required": True, "content": {k: v for k, v in content.items() if k in accepted}}


def _share_parameters(paths: dict[str, Any]) -> dict[str, Any]:
    """Put references in place of each name's commonest form, if it is repeated. Returns those."""
    lists = [path["post"]["parameters"] for path in paths.values()]
    forms = Counter(json.dumps(parameter) for parameters in lists for parameter in parameters)
    shared: dict[str, Any] = {}
    for form, count in forms.most_common():
        if count > 1:
            parameter = json.loads(form)
            shared.setdefault(parameter["name"], parameter)
    for parameters in lists:
        for index, parameter in enumerate(parameters):
            if shared.get(parameter["name"]) == parameter:
                parameters[index] = {"$ref": f"#/components/parameters/{parameter['name']}"}
    return dict(sorted(shared.items()))


def _operation(
    endpoint: Endpoint[Any], request: JsonSchemaValue | None, reply: JsonSchemaValue
) -> dict[str, Any]:
    replies = {JSON: {"schema": reply}} | dict.fromkeys(media_types(endpoint.name)[1:], _BINARY)
    return {
        "operationId": endpoint.title[0].lower() + endpoint.title[1:],
        "summary": endpoint.summary,
        "tags": ["analyses"],
        "parameters": _parameters(endpoint),
        "requestBody": _body(endpoint, request),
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
    """Every endpoint of the catalogue, and the probes."""
    inputs: list[tuple[str, JsonSchemaMode, TypeAdapter[Any]]] = [
        ("problem", "serialization", TypeAdapter(Problem))
    ]
    for endpoint in endpoints():
        if endpoint.body_model is not None:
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
                schemas.get((endpoint.name, "validation")),
                schemas[endpoint.name, "serialization"],
            )
        }
        for endpoint in endpoints()
    }
    parameters = _share_parameters(paths)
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
        # Relative to this document, so that calls keep any prefix that a proxy serves it under.
        "servers": [{"url": ".", "description": "The server of this document"}],
        "paths": paths,
        "security": [{}, {"apiKey": []}],
        "components": {
            "schemas": definitions["$defs"] | {"Files": _FILES},
            "parameters": parameters,
            "responses": {
                f"Problem{status}": {"description": text, "content": problem}
                for status, text in ERRORS.items()
            },
            "securitySchemes": {"apiKey": {"type": "http", "scheme": "bearer"}},
        },
    }
