"""A parsed reply as a person reads it: small tables of text, and notes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

import numpy as np

from youden.engine.flat.layout import (
    GROUP,
    RESULT,
    Column,
    Layout,
    layout,
    members,
    row_choices,
)
from youden.engine.flat.printing import Block, printable
from youden.engine.flat.shape import Kind, Shape
from youden.schemas.results import Reply

MOST_POINTS = 12
"""Of a curve, which is for drawing and not for reading."""
LONGEST_TEXT = 60
MOST_NOTES = 20
NULL = "-"
_SETTINGS = {"confidence_level", "replicates", "seed"}
"""Numbers that say how a result was made, and so go with its text."""


def blocks(shape: Shape, reply: Reply, most_rows: int | None, title: str = "") -> Iterator[Block]:
    """The overall values; the groups; each list or curve; and then each inner result."""
    inner = [name for name in shape.named("object") if "notes" in shape.fields[name].fields]
    shape_here = replace(shape, fields={n: s for n, s in shape.fields.items() if n not in inner})
    results = layout(shape_here, reply, RESULT)
    matrices = [c for c in results.own if c.kind == "list" and _is_matrix(c.values[0])]
    shown = [c for c in _readable(results) if all(c is not m for m in matrices)]
    yield _overall(title, shown, reply.get("confidence_level"))
    for matrix in matrices:
        yield _matrix(matrix, reply.get("classes"), most_rows)
    if results.keys:
        varying = [c for c in shown if c.kind == "estimate" or _varies(c)]
        yield _table("groups", results, varying, most_rows)
    for rows in row_choices(shape_here, reply)[:-1]:
        table = layout(shape_here, reply, rows)
        limit = MOST_POINTS if table.is_curve else most_rows
        if table.is_curve and table.n_rows <= MOST_POINTS * results.n_rows:
            limit = most_rows
        if not (title and table.is_curve):
            inside = shape.fields[rows].named("objects") if rows in shape.fields else []
            if inside:
                yield _outer_list(rows, shape.fields[rows], reply, most_rows)
            yield _table(inside[0] if inside else rows, table, _readable(table), limit)
    for name in inner:
        if reply.get(name) is not None:
            yield from blocks(shape.fields[name], reply[name], most_rows, name)


def _readable(table: Layout) -> list[Column]:
    return [column for column in table.own if column.kind != "notes" and not column.is_absent]


def _outer_list(name: str, items: Shape, reply: Reply, most_rows: int | None) -> Block:
    """The items of a list, without the lists that they hold."""
    fields = {field: inner for field, inner in items.fields.items() if inner.kind != "objects"}
    table = layout(Shape("object", {name: replace(items, fields=fields)}), reply, name)
    return _table(name, table, _readable(table), most_rows)


def notes(shape: Shape, reply: Reply) -> list[str]:
    """Each distinct note once, with the fields and the groups that it is about."""
    found: dict[tuple[str, str], tuple[dict[str, None], dict[str, None]]] = {}
    for place, note in _notes(shape, reply, ""):
        fields, places = found.setdefault((note["code"], note["message"]), ({}, {}))
        fields[note["field"]] = places[place] = None
    lines = []
    for (code, message), (fields, places) in found.items():
        where = "" if list(places) == [""] else f"; in {_some([p or 'all' for p in places])}"
        lines.append(printable(f"{message} [{code}: {_some(list(fields))}{where}]"))
    if len(lines) > MOST_NOTES:
        lines[MOST_NOTES:] = [f"There are {len(lines) - MOST_NOTES:,} more."]
    return lines


def _notes(shape: Shape, record: Reply, place: str) -> Iterator[tuple[str, Reply]]:
    if key := record.get("key"):
        place = "/".join(_cell("key", value) for value in key.values())
    for note in record.get("notes", ()):
        yield place, note
    for name in shape.named("object", "objects"):
        inner, value = shape.fields[name], record.get(name)
        for item in (value if isinstance(value, list) else [value]) if value else ():
            yield from _notes(inner, item, place)


def _some(names: list[str], most: int = 3) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def _varies(column: Column) -> bool:
    first = column.values[0]
    is_counted = column.name in ("n_positive", "n_negative")
    return is_counted or any(value != first for value in column.values)


def _is_matrix(value: Any) -> bool:
    return bool(value) and isinstance(value[0], list)


def _overall(title: str, columns: list[Column], level: float | None) -> Block:
    rows, settings = [], []
    for column in columns:
        name, value = column.name, column.values[0]
        if column.kind == "estimate":
            number = _cell("number", value and value["value"])
            rows.append([name, number, _interval(value)])
        elif value in (None, []) and (column.kind != "number" or len(column.values) > 1):
            continue
        elif column.kind in ("text", "list") or name in _SETTINGS:
            settings.append(f"{name}={value if name in _SETTINGS else _cell(column.kind, value)}")
        elif value or not name.endswith(("n_dropped", "n_missing_label")):
            rows.append([name, _cell(column.kind, value, name), ""])
    interval = "interval" if level is None else f"{100 * level:.10g}% interval"
    header = ["", "value", interval if any(row[2] for row in rows) else ""]
    return Block(title, header, rows, caption=", ".join(settings))


def _matrix(column: Column, classes: list[str] | None, most_rows: int | None) -> Block:
    matrix = [row[:most_rows] for row in column.values[0][:most_rows]]
    names = [_cell("text", str(name)) for name in (classes or range(len(matrix)))][: len(matrix)]
    rows = [[n, *(_cell("number", v) for v in row)] for n, row in zip(names, matrix, strict=True)]
    return Block(column.name, ["", *names], rows)


def _table(title: str, table: Layout, columns: list[Column], most: int | None) -> Block:
    chosen: Sequence[int] = range(table.n_rows)
    caption = ""
    if most is not None and table.n_rows > most:
        spread = np.linspace(0, table.n_rows - 1, most).round().astype(int).tolist()
        chosen = spread if table.is_curve else range(most)
        caption = f"{most} of {table.n_rows:,} rows. The flat table, or CSV, has them all."
    keys = [column for column in table.keys if column.kind == "key"]
    columns = [column for column in columns if not _is_all_null(column)] or columns[:1]
    cells = [[_cell(c.kind, v, c.name) for v in _taken(c, chosen)] for c in keys + columns]
    rows = [list(row) for row in zip(*cells, strict=True)]
    for index in (column for column in table.keys if column.name == GROUP and column.kind != "key"):
        for row, group in zip(rows, _taken(index, chosen), strict=True):
            if group is None:
                row[: len(keys)] = ["(all)"] * len(keys)
    header = [printable(column.name) for column in keys + columns]
    names = list(takewhile(lambda column: column.kind == "text", columns))
    if not names and table.rows != RESULT and columns and columns[0].kind != "estimate":
        names = columns[:1]  # such as a threshold
    return Block(title, header, rows, len(keys) + len(names), caption)


def _is_all_null(column: Column) -> bool:
    if column.kind == "estimate":
        return all(end is None for value in column.values if value for end in value.values())
    return all(value is None for value in column.values)


def _taken(column: Column, rows: Sequence[int]) -> list[Any]:
    if column.kind == "array":
        return [float(value) for value in np.concatenate(column.values)[list(rows)]]
    return [column.values[row if column.owners is None else column.owners[row]] for row in rows]


def _cell(kind: Kind, value: Any, name: str = "") -> str:
    if value is None or value != value:
        return "(null)" if kind == "key" else NULL
    if kind == "estimate":
        number, interval = _cell("number", value["value"]), _interval(value)
        return f"{number} ({interval})" if interval else number
    if kind == "flag":
        return "yes" if value else "no"
    if kind == "integer":
        return f"{value:,}"
    if kind in ("number", "array"):
        return _number(value, is_cut="threshold" in name or name in ("low", "high"))
    text = ", ".join(map(str, value)) if kind == "list" else value
    is_long = len(text) > LONGEST_TEXT and kind != "key"
    return printable(text[: LONGEST_TEXT - 3] + "..." if is_long else text)


def _number(value: float, *, is_cut: bool) -> str:
    """Four digits; but a threshold is typed in again, and rounding would move rows across it."""
    if is_cut:
        return repr(value).removesuffix(".0")
    if 1000 <= abs(value) < 1e15:
        return f"{value:,.0f}"
    return f"{value:z.4g}" if value == round(value) else f"{value:z#.4g}".removesuffix(".")


def _interval(estimate: Reply | None) -> str:
    limits = members([estimate], "lower") + members([estimate], "upper")
    return "" if limits == [None, None] else " to ".join(_cell("number", end) for end in limits)
