"""A JSON document. Its arrays of scalars are lifted out into columns, and what is left is small."""

import json
import re
from typing import Any

import numpy as np
import pyarrow as pa

from youden.data.budget import Budget
from youden.errors import Remedy, TooLarge, Unparseable, Unusable, quoted
from youden.ingest.json.arrays import STRING, BadJson, read_scalars
from youden.schemas.fields import JsonArray

BYTES_PER_ITEM = 1000
# The first form of string is the same as the second where no quote is escaped, and much quicker.
_TOKEN = re.compile(
    rb'[^"\[\]{},]*+(?:"[^"]*+(?<!\\)"|%b|,|([\]}])|(\{|\[(?=\s*+\{))|(\[[\s\[]{0,999}))' % STRING,
    re.DOTALL,
)
_CLOSING, _OPENING, _ARRAY = 1, 2, 3
_NOT_AN_OBJECT = (
    'The JSON should be an object, such as {"labels": [0, 1], "scores": [0.2, 0.7]}. '
    "For one record in each row, use NDJSON (application/x-ndjson)."
)


def read_document(body: pa.Buffer, budget: Budget) -> dict[str, Any]:
    """The object, with a `JsonArray` for each array of scalars. NaN and Infinity are read too."""
    if not body.size:
        raise Unparseable("The data is empty. Send a JSON object with the data and its options.")
    text = memoryview(body).cast("B")
    try:
        if (encoding := json.detect_encoding(bytes(text[:4]))) != "utf-8":
            budget.reserve(5 * len(text))
            text = memoryview(str(text, encoding).encode())
        document = _parse(text, budget)
    except BadJson as error:
        line_ends = np.frombuffer(text[: error.position], np.uint8) == ord("\n")
        column = int(line_ends[::-1].argmax()) if line_ends.any() else error.position
        place = f"line {np.count_nonzero(line_ends) + 1} column {column + 1}"
        may_be_table = error.position == 0 or error.reason == "Extra data"
        raise Unparseable(
            f"The data is not valid JSON: {error.reason}: {place}.",
            Remedy.FORMAT if may_be_table else None,
        ) from None
    except ValueError:
        raise Unparseable(
            "The data is not valid JSON: it has bytes or escapes that are not Unicode, or a number "
            "of thousands of digits.",
            Remedy.FORMAT,
        ) from None
    if not isinstance(document, dict):
        raise Unusable(_NOT_AN_OBJECT)
    return document


def _parse(text: memoryview, budget: Budget) -> object:
    arrays, spans = _lift_arrays(text, budget)
    budget.reserve(6 * sum(span.stop - span.start for span in spans))
    # Each array is replaced by a list of its number alone, which no other list can now be.
    pieces = [b"%b[%d]" % (bytes(text[span]), number) for number, span in enumerate(spans[:-1])]

    def fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for name, value in pairs:
            if name in found:
                raise Unusable(
                    f"The field {quoted(name)} appears twice in an object. Give it once."
                )
            is_lifted = type(value) is list and type(value[0]) is int
            found[name] = arrays[value[0]] if is_lifted else value
        return found

    try:
        return json.loads(b"".join([*pieces, text[spans[-1]]]).decode(), object_pairs_hook=fields)
    except json.JSONDecodeError as error:
        offset, index = len(error.doc[: error.pos].encode()), 0
        while index < len(pieces) and offset >= len(pieces[index]):
            offset, index = offset - len(pieces[index]), index + 1
        raise BadJson(error.msg, spans[index].start + offset) from None


def _lift_arrays(text: memoryview, budget: Budget) -> tuple[list[JsonArray], list[slice]]:
    """The arrays, and the text around them. Also bounds what will become Python objects."""
    settings = budget.limits
    most_tokens = 3 * settings.max_json_items  # a member is up to three
    most_depth, arrays, spans = settings.max_nesting, [], []
    kept_from = at = depth = items = 0
    while token := _TOKEN.match(text, at):
        at, kind, items = token.end(), token.lastindex, items + 1
        if kind == _CLOSING:
            depth -= 1
        elif kind:
            depth += kind == _OPENING
            if depth + (token[_ARRAY].count(b"[") if kind == _ARRAY else 0) > most_depth:
                remedy = "Flatten it."
                raise TooLarge.past("The JSON nests too deeply", most_depth, "max_nesting", remedy)
        if items == 1 and token[0].lstrip().startswith(b"["):
            raise Unusable(_NOT_AN_OBJECT)
        if items > most_tokens:
            what = "Too many JSON values outside flat arrays"
            remedy = "Send rows as flat arrays, and merge summaries in batches."
            raise TooLarge.past(what, settings.max_json_items, "max_json_items", remedy)
        if items % 1024 == 0:
            budget.reserve(1024 * BYTES_PER_ITEM // 3)
        if kind == _ARRAY:
            spans.append(slice(kept_from, token.start(_ARRAY)))
            array, at = read_scalars(text, token.start(_ARRAY) + 1, budget)
            arrays.append(array)
            kept_from = at
        if depth <= 0:  # the object has ended, or never began; the parser stops there too
            break
    return arrays, [*spans, slice(kept_from, len(text))]
