"""Which part of a reply gives the rows of its table, and which columns those rows have.

A reply may be the engine's own, with dataclasses and numpy arrays, or parsed JSON.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from youden.engine.flat.shape import Kind, Shape
from youden.errors import Unusable, listed, quoted
from youden.schemas.results import Reply
from youden.stats.arrays import Indices

RESULT = "result"
"""The rows that are the results themselves: the overall one, and each group's."""
POINTS = "points"
"""The rows of the arrays that a result holds directly."""
GROUP = "group"


@dataclass(frozen=True, slots=True)
class Column:
    """One field of the rows. An Estimate is still one column here."""

    name: str
    kind: Kind
    values: Sequence[Any]
    """For an array, one array for each curve."""
    owners: Indices | None = None
    """Each row's index in `values`, where rows share a value."""
    is_absent: bool = False
    """Whether the schema has the field and this reply does not."""


@dataclass(frozen=True, slots=True)
class Layout:
    """The columns of a table, in their order."""

    rows: str
    n_rows: int
    keys: list[Column]
    own: list[Column]
    outer: list[Column]
    """The values of what holds a list, repeated for each of its items."""

    @property
    def is_curve(self) -> bool:
        return any(column.kind == "array" for column in self.own)


def members(records: Sequence[Any], name: str) -> list[Any]:
    """A field of each dict or dataclass; None where either is absent."""
    return [r.get(name) if isinstance(r, dict) else getattr(r, name, None) for r in records]


def repeats_for_groups(shape: Shape) -> bool:
    """Whether `groups` holds a result like the overall one for each group."""
    return "groups" in shape.fields and RESULT in shape.fields["groups"].fields


def row_choices(shape: Shape, reply: Reply) -> list[str]:
    """What can give the rows. The first is the default: a curve, a list, or else the result."""
    choices = [POINTS] if shape.named("array") else []
    for name, inner in shape.fields.items():
        is_rows = inner.kind == "objects" or inner.is_curve
        is_present = name in reply or name not in shape.optional
        if is_rows and is_present and not (name == "groups" and repeats_for_groups(shape)):
            choices.append(name)
    return [*choices, RESULT]


def layout(shape: Shape, reply: Reply, rows: str | None = None) -> Layout:
    """The table whose rows are one of `row_choices`."""
    choices = row_choices(shape, reply)
    rows = rows or choices[0]
    if rows not in choices:
        raise Unusable(f"`rows` is {quoted(rows)}, but this reply has {listed(choices)}.")
    records, keys = _results(shape, reply, rows)
    if rows == POINTS:
        return _points(rows, shape, records, keys)
    if rows != RESULT and shape.fields[rows].is_curve:
        return _points(rows, shape.fields[rows], members(records, rows), keys)

    own = list(_values(shape, records))
    outer: list[Column] = []
    holder, steps = "overall", [] if rows == RESULT else [rows]
    while steps:
        # An empty list keeps one row of nulls, so that its group does not vanish.
        lists = [items or [None] for items in members(records, steps[0])]
        owners = _owners(lists)
        shape, records = shape.fields[steps[0]], list(chain.from_iterable(lists))
        holding, own = own, list(_values(shape, records))
        beside = _beside(own, holding, holder, are_groups=bool(shape.named("key")))
        outer = _repeated([*beside, *outer], owners)
        keys = _repeated(keys, owners)
        for name in shape.named("key"):
            keys += _keys(members(records, name))
        holder, steps = steps[0].removesuffix("s"), shape.named("objects")
        own_names = {column.name for column in own}
        outer = [replace(c, name=f"overall_{c.name}") if c.name in own_names else c for c in outer]
    return _distinct(Layout(rows, len(records), keys, own, outer))


def _results(shape: Shape, reply: Reply, rows: str) -> tuple[list[Any], list[Column]]:
    """The overall result and each group's, with the columns that tell them apart."""
    if "groups" not in reply or not repeats_for_groups(shape):
        return [reply], []
    if rows in shape.fields and shape.fields[rows].named("key"):  # it lists the groups itself
        return [reply], []
    groups = reply["groups"]
    index = Column(GROUP, "integer", [None, *range(len(groups))])
    return [reply, *members(groups, RESULT)], [*_keys([None, *members(groups, "key")]), index]


def _keys(keys: list[dict[str, Any] | None]) -> list[Column]:
    names = dict.fromkeys(chain.from_iterable(filter(None, keys)))
    return [Column(name, "key", members(keys, name)) for name in names]


def _present(shape: Shape, records: list[Any], names: list[str]) -> Iterator[str]:
    for name in names:
        if name not in shape.optional or any(name in record for record in records if record):
            yield name


def _values(shape: Shape, records: list[Any], prefix: str = "") -> Iterator[Column]:
    """A column for each single value, those of inner objects too.

    An optional object comes with an option. A lone value may come with the data, as `seed` does
    when a bootstrap is chosen for it, so its column is always there.
    """
    present = set(_present(shape, records, list(shape.fields)))
    for name, inner in shape.fields.items():
        if name not in present and inner.kind in ("object", "estimate"):
            continue
        title = _title(prefix, name)
        is_series = inner.named("array") and "notes" not in inner.fields
        if inner.kind == "object" and not is_series:
            yield from _values(inner, members(records, name), title)
        elif inner.kind not in ("array", "object", "objects", "key"):
            yield Column(title, inner.kind, members(records, name), is_absent=name not in present)


def _title(prefix: str, name: str) -> str:
    return name if prefix in ("", name) else f"{prefix}_{name}"


def _points(rows: str, shape: Shape, curves: list[Any], keys: list[Column]) -> Layout:
    arrays = {name: members(curves, name) for name in _present(shape, curves, shape.named("array"))}
    sizes = np.max([[0 if a is None else len(a) for a in each] for each in arrays.values()], axis=0)
    own = [
        Column(name, "array", [_padded(*pair) for pair in zip(each, sizes.tolist(), strict=True)])
        for name, each in arrays.items()
    ]
    if keys:
        keys = _repeated(keys, np.repeat(np.arange(len(curves)), sizes))
    return _distinct(Layout(rows, int(sizes.sum()), keys, own, []))


def _padded(array: Any, size: int) -> Any:
    """An array that one curve lacks is null at all its points."""
    values = np.asarray(() if array is None else array, float)
    return values if len(values) == size else np.append(values, [np.nan] * (size - len(values)))


def _owners(lists: list[list[Any]]) -> Indices:
    return np.repeat(np.arange(len(lists)), [len(items) for items in lists])


def _repeated(columns: list[Column], owners: Indices) -> list[Column]:
    return [replace(c, owners=owners if c.owners is None else c.owners[owners]) for c in columns]


def _beside(
    own: list[Column], holding: list[Column], holder: str, *, are_groups: bool
) -> Iterator[Column]:
    """The holder's values that are short enough to repeat, named so as not to pass for a row's."""
    taken = {column.name for column in own}
    for column in holding:
        if column.kind == "list" or (column.kind == "text" and column.name in taken):
            continue
        is_unclear = column.name in taken or (are_groups and column.kind != "text")
        yield replace(column, name=_title(holder, column.name)) if is_unclear else column


def _distinct(table: Layout) -> Layout:
    """A key is the caller's to name, so it gives way to a column of the same name."""
    taken = {column.name for column in table.keys if column.kind != "key"}
    for column in table.own + table.outer:
        taken.update(flat_names(column))
    keys = []
    for column in table.keys:
        name = column.name
        while column.kind == "key" and name in taken:
            name = f"key_{name}"
        taken.add(name)
        keys.append(replace(column, name=name))
    return replace(table, keys=keys)


def flat_names(column: Column) -> dict[str, str]:
    """The names that a column has in a flat table, each with the part of an Estimate it holds."""
    if column.kind != "estimate":
        return {column.name: ""}
    parts = "lower", "upper", "standard_error"
    return {column.name: "value"} | {f"{column.name}_{part}": part for part in parts}
