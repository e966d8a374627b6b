"""An answer as bytes, in each of the types that its endpoint offers."""

from functools import cache
from typing import Any

from youden import plots
from youden.analyses.shared.endpoint import Endpoint
from youden.data.budget import Budget
from youden.engine.flat.layout import layout
from youden.engine.flat.shape import shape_of
from youden.engine.flat.table import FlatTable, beside_rows
from youden.engine.run import Answer
from youden.engine.serialization import json_pieces
from youden.ingest.formats.media_types import ARROW_STREAM, CSV
from youden.plots.chart import IMAGE_FORMATS
from youden.plots.subject import Subject
from youden.schemas.results import Reply

JSON = "application/json"
TABLES = CSV, ARROW_STREAM
DRAWING_BYTES = 48 << 20
"""matplotlib's canvas and objects, for the largest figure."""


@cache
def media_types(name: str) -> tuple[str, ...]:
    """What an endpoint can answer with; the first is the default."""
    return JSON, *plots.media_types(name), *TABLES


def formats(name: str) -> dict[str, str]:
    """Those types, by the suffix of a file that holds one."""
    suffixes = {JSON: "json", CSV: "csv", ARROW_STREAM: "arrows", plots.HTML: "html"}
    return {(suffixes | IMAGE_FORMATS)[media_type]: media_type for media_type in media_types(name)}


def written(answer: Answer, media_type: str, budget: Budget) -> list[bytes]:
    """In pieces, so that a long reply is never copied whole."""
    if media_type == JSON:
        return list(json_pieces(answer.reply))
    if media_type in TABLES:
        return tabulated(answer.endpoint, answer.reply, media_type, budget)
    budget.reserve(DRAWING_BYTES)
    subject = Subject(answer.reply, answer.options, answer.backdrop())
    return [plots.render(answer.endpoint.name, media_type, subject)]


def tabulated(
    endpoint: Endpoint[Any], reply: Reply, media_type: str, budget: Budget, rows: str | None = None
) -> list[bytes]:
    """A reply's flat table, as one of `TABLES`."""
    columns = layout(shape_of(endpoint.reply), reply, rows)
    table = FlatTable(columns, budget)
    if media_type == CSV:
        return table.csv_pieces()
    return table.arrow_pieces(beside_rows(reply, columns))
