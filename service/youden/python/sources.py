"""A Python call's arguments as a source for the engine."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from typing import Any

import numpy as np
import pyarrow as pa

from youden.analyses.shared.endpoint import Endpoint
from youden.engine.options import Option, options_of
from youden.engine.validation import from_document
from youden.errors import Unusable, quoted
from youden.ingest.formats.members import folded, readings
from youden.ingest.roles import NAMED_SCORES, ROLES
from youden.ingest.sources import Fields, File, Part, Parts
from youden.python import arrays
from youden.python.files import detached, listed_files, read_file
from youden.schemas.data import Columns
from youden.schemas.fields import JsonArray, Request

FOR_TABLES = {role.field: role.option for role in ROLES} | {"groups": "group_by"}
FOR_TABLES |= dict.fromkeys(NAMED_SCORES, "score_columns")
"""For each JSON field of rows, the option that names its column in a table."""
_ARROW = re.compile(rb"ARROW1|\xff{4}")
_SIDE = "youden_side"
SPLIT = {"split_column": _SIDE, "baseline_value": "baseline"}
_PLAIN = {str, int, float, bool, type(None)}
_TABLES = "a data frame, a dict of columns, or the path of a file or folder"
_BY_NAME = "Give arrays by name, as in labels=y, scores=p."


def source_of(
    endpoint: Endpoint[Any], tables: tuple[Any, ...], arguments: Mapping[str, Any]
) -> Fields | Parts:
    """Fields as in a JSON body; or, if a table was passed, its parts and their options."""
    body, query = endpoint.body_model, endpoint.query_model
    if len(tables) > 1:
        raise Unusable(f"Only a table goes without a name. {_BY_NAME}")
    if not tables or tables[0] is None:
        if body is None:
            raise Unusable(f"`{endpoint.name}` needs a table: {_TABLES}.")
        if name := _misplaced(arguments, query, body):
            raise Unusable(f"`{name}` is for a table. Pass one first: {_TABLES}.")
        return Fields(_converted(body, arguments))
    if query is None:
        raise Unusable(f"`{endpoint.name}` takes no table. Give its numbers by name.")
    arguments = dict(arguments)
    baseline = arguments.pop("baseline", None) if takes_baseline_table(query) else None
    if name := _misplaced(arguments, body, query):
        remedy = f"Use `{FOR_TABLES[name]}`." if name in FOR_TABLES else "Leave one out."
        raise Unusable(f"`{name}` cannot go with a table. {remedy}")
    if baseline is not None:
        if not arguments.keys().isdisjoint(SPLIT):
            raise Unusable("`split_column` cannot apply: `baseline` is given. Remove it.")
        arguments |= SPLIT
    options = from_document(query, _converted(query, arguments))
    is_used = _column_test(options)
    parts = _parts(tables[0], is_used)
    return Parts(parts if baseline is None else stacked(parts, _parts(baseline, is_used)), options)


def takes_baseline_table(query: type[Request]) -> bool:
    """Whether another table can be the baseline, by way of `stacked`."""
    return SPLIT.keys() <= options_of(query).keys()


def stacked(parts: Sequence[Part], baseline: Sequence[Part]) -> list[Part]:
    """Two tables as one, with the column that `SPLIT` names to tell them apart."""

    def marked(part: Part, side: str) -> Part:
        if isinstance(part, File):  # a part has the columns that its folders name
            return replace(part, name=f"{_SIDE}={side}/{part.name or 'input'}")
        return part.append_column(_SIDE, pa.repeat(side, len(part)))

    return [*(marked(p, "data") for p in parts), *(marked(p, "baseline") for p in baseline)]


def _misplaced(
    arguments: Mapping[str, Any], other: type[Request] | None, own: type[Request]
) -> str | None:
    known, elsewhere = options_of(own), options_of(other)
    return next((name for name in arguments if name not in known and name in elsewhere), None)


def _converted(model: type[Request], values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Whatever does not fit is left as it is, for validation to name."""
    options = options_of(model)
    return {
        name: value
        if value is None or name not in options
        else _field(options[name], value, prefix + name)
        for name, value in values.items()
    }


def _field(option: Option, value: Any, name: str) -> Any:
    match option.form:
        case "array":
            return JsonArray(arrays.flat_column(value, name))
        case "arrays":
            return {
                key: JsonArray(arrays.flat_column(get(), f"{name}.{quoted(key)[1:-1]}"))
                for key, get in _named_arrays(value, name)
            }
        case "values" if not isinstance(value, Mapping):
            is_lone = isinstance(value, str) or not isinstance(value, Iterable)
            items = [value] if is_lone or getattr(value, "ndim", 1) == 0 else value
            return [_scalar(item, option) for item in items]
        case "mapping" if isinstance(value, Mapping):
            return {arrays.as_text(key): _scalar(item, option) for key, item in value.items()}
        case "object" if isinstance(value, Mapping):
            return _converted(option.item, value, f"{name}.")
        case "objects" if isinstance(value, Iterable) and not isinstance(value, str | Mapping):
            return [
                _converted(option.item, item, f"{name}.") if isinstance(item, Mapping) else item
                for item in value
            ]
    return _scalar(value, option)


def _named_arrays(value: Any, name: str) -> list[tuple[str, Callable[[], Any]]]:
    columns = arrays.named_columns(value)
    if columns is None and name in NAMED_SCORES and getattr(value, "ndim", None) == 2:
        columns = arrays.named_columns(dict(enumerate(np.asanyarray(value).T)))
    if columns is None:
        raise Unusable(f"`{name}` needs a name for each array. Give a dict of arrays, or a frame.")
    if len(dict(columns)) < len(columns):
        raise Unusable(f"`{name}` has two arrays of one name. Rename one.")
    return columns


def _scalar(value: Any, option: Option) -> Any:
    if type(value) not in _PLAIN:
        if isinstance(value, np.datetime64):
            value = str(value)
        elif getattr(value, "ndim", None) == 0:
            value = value.item()
        elif isinstance(value, pa.Scalar):
            value = value.as_py()
        elif isinstance(value, date | datetime):
            value = value.isoformat()
    # A frame's columns may be named by numbers.
    return str(value) if option.item is str and type(value) is int else value


def _column_test(options: Request) -> Callable[[str], bool]:
    """Whether the options may name a column. Where they name no roles, all are read."""
    if not isinstance(options, Columns):
        return lambda name: True
    fields = [f for f in options_of(type(options)) if f.endswith(("_column", "_columns", "_by"))]
    names: list[str] = []
    for value in filter(None, (getattr(options, field) for field in fields)):
        names += [value] if isinstance(value, str) else value
    roots = {folded(root) for name in names for root, _ in readings(name)}
    return lambda name: folded(name) in roots


def _parts(table: Any, is_used: Callable[[str], bool]) -> list[Part]:
    if isinstance(table, str | os.PathLike):
        files = [read_file(path, name) for path, name in listed_files([table])]
        # Arrow is read in place, and a result keeps hold of its columns.
        return [detached(f) if _ARROW.match(memoryview(f.body)) else f for f in files]
    if isinstance(table, bytes):
        return [File(pa.py_buffer(table))]
    if hasattr(type(table), "read"):
        content = table.read()
        if isinstance(content, str):
            return [File(pa.py_buffer(content.encode(errors="replace")), charset="utf-8")]
        return [File(pa.py_buffer(content))]
    if isinstance(table, list | tuple) and table:
        return [part for item in table for part in _parts(item, is_used)]
    if (columns := arrays.named_columns(table)) is None:
        raise Unusable(f"The first argument is a table: {_TABLES}. {_BY_NAME}")
    return [arrays.table(columns, is_used)]
