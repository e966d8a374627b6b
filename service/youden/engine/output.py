"""An answer as bytes, in each of the types that its endpoint offers."""

from functools import cache

from youden import plots
from youden.data.budget import Budget
from youden.engine.run import Answer
from youden.engine.serialization import arrow_pieces, json_pieces
from youden.ingest.formats.media_types import ARROW_STREAM
from youden.plots.subject import Subject

JSON = "application/json"
DRAWING_BYTES = 48 << 20
"""matplotlib's canvas and objects, for the largest figure."""


@cache
def media_types(name: str) -> tuple[str, ...]:
    """What an endpoint can answer with; the first is the default."""
    tables = (ARROW_STREAM,) if name in ("roc", "precision-recall") else ()
    return JSON, *plots.media_types(name), *tables


def written(answer: Answer, media_type: str, budget: Budget) -> list[bytes]:
    """In pieces, so that a long reply is never copied whole."""
    if media_type == JSON:
        return list(json_pieces(answer.reply))
    if media_type == ARROW_STREAM:
        return arrow_pieces(answer.reply)
    budget.reserve(DRAWING_BYTES)
    subject = Subject(answer.reply, answer.options, answer.backdrop())
    return [plots.render(answer.endpoint.name, media_type, subject)]
