"""Newline-delimited JSON: an object on each line."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import json as arrow_json

from youden.errors import Remedy, Unparseable, Unusable, quoted
from youden.ingest.cells.numeric import may_be_rounded
from youden.ingest.columns import Column, Kind, data_row
from youden.ingest.formats.charsets import as_one_cell, pieces, utf8
from youden.ingest.formats.headers import (
    EmptyFile,
    MissingColumn,
    Place,
    check_width,
    find_places,
    title,
    wanted_columns,
)
from youden.ingest.formats.lines import LONGEST_LINE, count_lines, line_too_long
from youden.ingest.formats.members import SPARK_VECTOR, folded, is_spark_vector, readings
from youden.ingest.formats.upload import Table, Upload

_SAMPLE_ROWS = 8
_BATCH_ROWS = 2**12
_DESCRIBED_ROWS = 2**14  # whose names are the columns, when none is asked for
_SHAPES: dict[type, str] = {str: "a plain value", list: "a list", dict: "an object"}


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


def read_ndjson(upload: Upload) -> Table:
    """An absent member is a missing value."""
    text = utf8(upload)
    lines = count_lines(text)
    if not lines:
        raise EmptyFile
    if text[:128].to_pybytes().lstrip().startswith(b"["):
        raise Unparseable(
            "The file is a JSON array. Write one object on each line, with no array around them, "
            "as pandas does with to_json(orient='records', lines=True)."
        )
    upload.budget.check_rows(lines)
    if not upload.wanted:
        upload = replace(upload, wanted=dict.fromkeys(_keys(upload, text), "key"))
    upload.reserve(2 * text.size + 16 * lines * len(upload.wanted))
    return Table(_read_uniform(upload, text, lines) or _read_line_by_line(upload, text))


def _keys(upload: Upload, text: pa.Buffer) -> list[str]:
    keys: dict[str, None] = {}
    for members in islice(_objects(text), _DESCRIBED_ROWS):
        keys.update((key, None) for key, _ in members)
        check_width(upload, len(keys))
    return list(keys)


def _read_uniform(upload: Upload, text: pa.Buffer, lines: int) -> dict[str, Column] | None:
    """With Arrow's parser, if every row has the names and types of the first few."""
    samples: dict[str, list[Any]] = {}
    for members in islice(_objects(text), _SAMPLE_ROWS):
        for key, value in members:
            samples.setdefault(key, []).append(value)
    keys = list(samples)
    with suppress(Unusable, UnicodeError, RecursionError, pa.ArrowInvalid, pa.ArrowTypeError):
        places = find_places(upload, keys)
        if any(_mentions(text, name) for name in upload.wanted if _is_unseen(name, places)):
            return None
        types = {
            keys[at]: _type(samples[keys[at]], upload.kind(n)) for n, (at, _) in places.items()
        }
        source: Any = pa.BufferReader(text)
        table = arrow_json.read_json(
            source,
            arrow_json.ReadOptions(use_threads=text.size > 2**20),
            arrow_json.ParseOptions(pa.schema(types), unexpected_field_behavior="ignore"),
        )
        table.validate(full=True)
        read = {at: Column("", table[keys[at]]) for at, _ in places.values()}
        columns = wanted_columns(upload, keys, places, read)
        floats = (each.values for each in columns.values() if each.values.type == pa.float64())
        if len(table) == lines and not any(map(may_be_rounded, floats)):
            gaps = [key for key in types if table[key].null_count]
            if not any(_has_other_spelling(text, key) for key in gaps):
                return columns
    return None


def _is_unseen(name: str, places: dict[str, Place]) -> bool:
    """Whether the first rows have no member of this very name, though a later one may."""
    return name not in places or bool(places[name].steps)


def _mentions(text: pa.Buffer, name: str) -> bool:
    whole = as_one_cell(text, pa.large_string())
    return not name.isascii() or pc.match_substring(whole, f'"{name}"', ignore_case=True)[0].as_py()


def _type(sample: list[Any], kind: Kind) -> pa.DataType:
    if objects := [value for value in sample if isinstance(value, _Object)]:
        members: dict[str, list[Any]] = {}
        for key, value in chain.from_iterable(objects):
            members.setdefault(key, []).append(value)
        struct = pa.struct([(key, _type(values, kind)) for key, values in members.items()])
        return SPARK_VECTOR if is_spark_vector(struct) else struct
    if lists := [value for value in sample if isinstance(value, list)]:
        return pa.list_(_type([*chain.from_iterable(lists)], kind))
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


def _read_line_by_line(upload: Upload, text: pa.Buffer) -> dict[str, Column]:
    """Any mix of types, as text; slower, but it can say which row is at fault."""
    roots = list(dict.fromkeys(root for name in upload.wanted for root, _ in readings(name)))
    upload.reserve(text.size)
    roots_by_key: dict[str, list[str]] = {}
    tables: dict[str, list[pa.Table]] = {root: [] for root in roots}
    rows = (
        _wanted_cells(upload, roots, members, index, roots_by_key)
        for index, members in enumerate(_objects(text))
    )
    try:
        while batch := list(islice(rows, _BATCH_ROWS)):
            upload.budget.checkpoint()
            for root in roots:
                tables[root].append(pa.table({"cells": [row.get(root) for row in batch]}))
        found = [root for root in roots if any(root in each for each in roots_by_key.values())]
        whole = [pa.concat_tables(tables[root], promote_options="permissive") for root in found]
    except UnicodeError:
        raise Unparseable("The file has half a surrogate pair. Save it as UTF-8.") from None
    except (pa.ArrowException, RecursionError):
        raise _mixed_shapes(upload, roots, text) from None
    try:
        places = find_places(upload, found)
        read = {at: Column("", table.column(0)) for at, table in enumerate(whole)}
        return wanted_columns(upload, found, places, read)
    except MissingColumn as refusal:
        raise MissingColumn(refusal.missing, list(roots_by_key)) from None


def _wanted_cells(
    upload: Upload,
    roots: list[str],
    members: _Object,
    index: int,
    roots_by_key: dict[str, list[str]],
) -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for key, value in members:
        if key not in roots_by_key:
            roots_by_key[key] = [root for root in roots if folded(root) == folded(key)]
            check_width(upload, len(roots_by_key))
        for root in roots_by_key[key]:
            if key != root and any(other == root for other, _ in members):
                continue
            if root in cells:
                raise Unusable(f"{data_row(index)} names {quoted(root)} twice. Remove one.")
            cells[root] = _as_text(value)
    return cells


def _as_text(value: Any) -> Any:
    if isinstance(value, _Object):
        return {key: _as_text(inner) for key, inner in value}
    if isinstance(value, list):
        return [_as_text(inner) for inner in value]
    return str(value).lower() if isinstance(value, bool) else value


def _mixed_shapes(upload: Upload, roots: list[str], text: pa.Buffer) -> Unusable:
    shapes: dict[str, type] = {}
    known: dict[str, list[str]] = {}
    for index, members in enumerate(_objects(text)):
        with suppress(RecursionError):
            for root, cell in _wanted_cells(upload, roots, members, index, known).items():
                shape = str if isinstance(cell, str) else type(cell)
                if cell is not None and shapes.setdefault(root, shape) is not shape:
                    return Unusable(
                        f"{title(root)} has {_SHAPES[shape]} in {data_row(index)}, but "
                        f"{_SHAPES[shapes[root]]} in earlier rows. Write all rows one way."
                    )
    return Unusable("The lists or objects of a column differ in shape. Write all rows one way.")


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
            "Put one whole object on each line.",
            Remedy.WHOLE_FILE if number == 1 else None,
        )


def _lines(text: pa.Buffer) -> Iterator[bytes]:
    rest = b""
    for piece in pieces(text):
        *whole, rest = (rest + piece).splitlines(keepends=True)
        yield from whole
        if len(rest) > LONGEST_LINE:
            raise line_too_long()
    yield rest
