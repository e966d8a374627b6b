"""Newline-delimited JSON: an object on each line."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import pyarrow as pa
from pyarrow import json as arrow_json

from youden.errors import Unparseable, Unusable, quoted
from youden.ingest.cells.numeric import may_be_rounded
from youden.ingest.columns import Column, Kind, Values, data_row
from youden.ingest.formats.charsets import pieces, utf8
from youden.ingest.formats.headers import check_width, find_columns, folded, title
from youden.ingest.formats.lines import LONGEST_LINE, count_lines, line_too_long
from youden.ingest.formats.upload import Upload

_SAMPLE_ROWS = 8
_BATCH_ROWS = 2**14


class _Number(str):
    """A number as it was written, so that none is rounded before it is checked."""


class _Object(list[tuple[str, Any]]):
    """An object's members, repeated names included."""


_DECODER = json.JSONDecoder(
    object_pairs_hook=_Object,
    parse_float=_Number,
    parse_int=_Number,
    parse_constant=lambda word: None if word == "NaN" else _Number(word),
)


def read_ndjson(upload: Upload) -> dict[str, Column]:
    text = utf8(upload)
    lines = count_lines(text)
    upload.budget.check_rows(lines)
    upload.reserve(2 * text.size + 16 * lines * len(upload.wanted))
    columns = _read_uniform(upload, text, lines) or _read_line_by_line(upload, text)
    return {name: Column(title(name), values) for name, values in columns.items()}


def _read_uniform(upload: Upload, text: pa.Buffer, lines: int) -> dict[str, Values] | None:
    """With Arrow's parser, if every row has the names and types of the first few."""
    samples: dict[str, list[Any]] = {}
    for members in islice(_objects(text), _SAMPLE_ROWS):
        for key, value in members:
            samples.setdefault(key, []).append(value)
    keys = list(samples)
    with suppress(Unusable, UnicodeError, pa.ArrowInvalid):
        found = {name: keys[position] for name, position in find_columns(upload, keys).items()}
        types = {key: _type(samples[key], upload.wanted[name]) for name, key in found.items()}
        source: Any = pa.BufferReader(text)
        table = arrow_json.read_json(
            source,
            arrow_json.ReadOptions(use_threads=text.size > 2**20),
            arrow_json.ParseOptions(pa.schema(types), unexpected_field_behavior="ignore"),
        )
        table.validate(full=True)
        floats = (values for values in table.columns if values.type == pa.float64())
        if len(table) == lines and not any(map(may_be_rounded, floats)):
            gaps = [key for key in types if table[key].null_count]
            if not any(_has_other_spelling(text, key) for key in gaps):
                return {name: table[key] for name, key in found.items()}
    return None


def _type(sample: list[Any], kind: Kind) -> pa.DataType:
    numbers = [value for value in sample if isinstance(value, _Number)]
    if kind == "key" and numbers and all(number.lstrip("-").isdigit() for number in numbers):
        return pa.int64()
    if any(isinstance(value, bool) for value in sample):
        return pa.bool_()
    is_text = any(type(value) is str for value in sample)
    return pa.string() if is_text or (kind != "number" and not numbers) else pa.float64()


def _has_other_spelling(text: pa.Buffer, key: str) -> bool:
    """Whether a null may stand for a row that writes the name in another letter case."""
    name = f'"{key}"'.encode()
    return any(piece.lower().count(name.lower()) > piece.count(name) for piece in pieces(text))


def _read_line_by_line(upload: Upload, text: pa.Buffer) -> dict[str, Values]:
    """Any mix of types, as text; slower, but it can say which row is at fault."""
    names_by_key: dict[str, list[str]] = {}
    chunks: dict[str, list[Any]] = {name: [] for name in upload.wanted}
    rows = (
        _wanted_cells(upload, members, index, names_by_key)
        for index, members in enumerate(_objects(text))
    )
    while batch := list(islice(rows, _BATCH_ROWS)):
        for name, parts in chunks.items():
            try:
                parts.append(pa.array([row.get(name) for row in batch], pa.large_string()))
            except UnicodeError:
                raise Unparseable(f"{title(name)} has half a surrogate pair. Send UTF-8.") from None
    found = {name for names in names_by_key.values() for name in names}
    if len(found) < len(upload.wanted):
        find_columns(upload, list(names_by_key))
    return {name: pa.chunked_array(parts) for name, parts in chunks.items()}


def _wanted_cells(
    upload: Upload, members: _Object, index: int, names_by_key: dict[str, list[str]]
) -> dict[str, str | None]:
    cells: dict[str, str | None] = {}
    for key, value in members:
        if key not in names_by_key:
            names_by_key[key] = [name for name in upload.wanted if folded(name) == folded(key)]
            check_width(upload, len(names_by_key))
        for name in names_by_key[key]:
            if key != name and any(other == name for other, _ in members):
                continue
            if name in cells:
                raise Unusable(f"{data_row(index)} names {quoted(name)} twice. Remove one.")
            if isinstance(value, list):
                raise Unusable(
                    f"{title(name)} has a list or object in {data_row(index)}. Send one plain "
                    "value: of class probabilities, send the positive class's."
                )
            cells[name] = str(value).lower() if isinstance(value, bool) else value
    return cells


def _objects(text: pa.Buffer) -> Iterator[_Object]:
    for number, line in enumerate(_lines(text), 1):
        if not line.strip():
            continue
        try:
            members = _DECODER.decode(line.decode())
        except (json.JSONDecodeError, RecursionError) as error:
            cause = getattr(error, "msg", "Nested too deeply")
        else:
            if isinstance(members, _Object):
                yield members
                continue
            cause = "Expecting an object"
        start = quoted(line[:200].decode(errors="ignore"))
        raise Unparseable(
            f"Line {number} is not one JSON object ({cause}): {start}. "
            "Put one whole object on each line, and send the file with curl --data-binary @FILE, "
            "since curl -d strips line breaks."
        )


def _lines(text: pa.Buffer) -> Iterator[bytes]:
    rest = b""
    for piece in pieces(text):
        *whole, rest = (rest + piece).splitlines(keepends=True)
        yield from whole
        if len(rest) > LONGEST_LINE:
            raise line_too_long()
    yield rest
