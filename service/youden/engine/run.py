"""The one way from a source to a reply: options, data, cost, analysis."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from youden.analyses.shared.endpoint import Analysis, Calculation, Endpoint, Inspection
from youden.data.budget import Budget, Cost
from youden.data.dataset import Dataset
from youden.data.submission import Submission
from youden.engine.validation import from_document
from youden.errors import Unusable
from youden.ingest.inflate import inflate
from youden.ingest.json.document import read_document
from youden.ingest.json.forms import read_json_data
from youden.ingest.sources import Fields, JsonText, Parts, Source
from youden.ingest.tables import read_table_data
from youden.ingest.unknown_classes import selective_labels
from youden.schemas.fields import MOST_LISTED, JsonArray, Request
from youden.schemas.results import Reply


@dataclass(frozen=True, slots=True)
class Answer:
    """A reply, and what it was made from. `output.written` turns it into bytes."""

    endpoint: Endpoint[Any]
    reply: Reply
    options: Request
    submission: Submission | None = None

    def backdrop(self) -> Reply:
        """What a figure draws that the reply lacks."""
        if isinstance(self.endpoint, Calculation) and self.endpoint.backdrop:
            return self.endpoint.backdrop(self.reply, self.options)
        if isinstance(self.endpoint, Analysis) and self.endpoint.backdrop and self.submission:
            return self.endpoint.backdrop(self.reply, self.options, self.submission)
        return {}


def run(endpoint: Endpoint[Any], source: Source, budget: Budget) -> Answer:
    """Raises a `Refusal` if the call cannot be answered."""
    options: Any = source.options if isinstance(source, Parts) else _body(endpoint, source, budget)
    if isinstance(endpoint, Calculation):
        return Answer(endpoint, dict(endpoint.calculate(options, budget)), options)
    if isinstance(endpoint, Inspection):
        assert isinstance(source, Parts)
        return Answer(endpoint, dict(endpoint.inspect(source.parts, options, budget)), options)
    assert isinstance(endpoint, Analysis)
    needs = endpoint.needs(options)
    if isinstance(source, Parts):
        submission = read_table_data(source.parts, options, needs, budget)
    else:
        submission = read_json_data(options, needs, budget)
    if needs.outcome == "two_classes":
        submission.notes += selective_labels(submission.overall)
    if endpoint.cost is not None:
        budget.pay(_costs(endpoint.cost, submission, options))
    reply = endpoint.analyse(submission, options, budget)
    reply["notes"] += submission.notes
    if submission.sheet is not None:
        reply["sheet"] = submission.sheet
    return Answer(endpoint, reply, options, submission)


def _costs(
    cost: Callable[[Dataset, Any], Cost], submission: Submission, options: Request
) -> Iterator[Cost]:
    for side in filter(None, (submission, submission.baseline)):
        yield (whole := cost(side.overall, options))
        if side.groups is not None:
            side.groups.pay()
            if whole != Cost():  # no part of what is free costs anything
                yield from (cost(data, options) for _, data in side.groups)


def _body(endpoint: Endpoint[Any], source: JsonText | Fields, budget: Budget) -> Request:
    model = endpoint.body_model
    if model is None:
        raise Unusable(f"`{endpoint.name}` takes a table, not fields.")
    if isinstance(source, Fields):
        return from_document(model, source.values)
    body, source.body = source.body, None
    assert body is not None
    document = read_document(inflate(body, source.content_encoding, budget), budget)
    request = from_document(model, {**document, **source.options})
    for name in source.options.keys() & document.keys():
        own = document[name]
        own = own.values[: MOST_LISTED + 1].to_pylist() if isinstance(own, JsonArray) else own
        if own not in (None, model.model_fields[name].default, source.options[name]):
            raise Unusable(f"`{name}` is given twice, with different values. Give it once.")
    return request
