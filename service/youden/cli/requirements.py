"""`--require`: conditions on a reply, as a gate in a pipeline."""

import json
import math
import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, TypeAlias

from youden.engine.flat.layout import RESULT
from youden.engine.flat.shape import Shape
from youden.errors import Unusable, quoted
from youden.schemas.results import Reply

_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}
_CONDITION = re.compile(rf"\s*((?:[\w.*]|\[[^\]]*\])+)\s*({'|'.join(_COMPARISONS)})\s*(\S.*?)\s*")
_STEP = re.compile(r"\[[^\]]*\]|[^.\[]+")
_INDEX = re.compile(r"-?[0-9]{1,18}")
_ESTIMATE = Shape(
    "object", dict.fromkeys(("value", "lower", "upper", "standard_error"), Shape("number"))
)
_NOTE = Shape("object", dict.fromkeys(("code", "field", "message"), Shape("text")))
_LISTS = "objects", "array", "notes", "list"
MOST_REPORTED = 5


@dataclass(frozen=True, slots=True)
class _Items:
    """Of a list: all (`*`), one by its index, or those with a key or field (`country=DE`)."""

    choice: str = "*"

    def of(self, items: list[Any]) -> list[tuple[int, Any]]:
        numbered = list(enumerate(items))
        if self.choice == "*":
            return numbered
        if _INDEX.fullmatch(self.choice):
            return [numbered[at]] if -len(items) <= (at := int(self.choice)) < len(items) else []
        wanted = [pair.partition("=") for pair in self.choice.split(",")]
        return [
            (index, item)
            for index, item in numbered
            if all((item | item.get("key", {})).get(name) == value for name, _, value in wanted)
        ]


_Step: TypeAlias = str | _Items


@dataclass(frozen=True, slots=True)
class Requirement:
    """A path into a reply, a comparison and a value."""

    text: str
    steps: list[_Step]
    compare: Callable[[Any, Any], bool]
    limit: object

    @classmethod
    def read(cls, text: str, shape: Shape) -> "Requirement":
        """The path is checked against the schema, so a slip is refused before the work starts."""
        try:
            if not (found := _CONDITION.fullmatch(text)):
                raise ValueError("it should be a path, a comparison and a value: 'auc.lower>=0.8'")
            steps, end = _steps(_STEP.findall(found[1]), shape)
            limit = _limit(found[3], end, is_ordered=found[2][0] in "<>")
        except ValueError as error:
            raise Unusable(f"--require {quoted(text, 200)}: {error}.") from None
        return cls(text, steps, _COMPARISONS[found[2]], limit)

    def failure(self, reply: Reply) -> str | None:
        """What fails it, if anything does. A null does, and so does a list with nothing to test."""
        failed = [
            f"{path.removeprefix('.')} is {json.dumps(value, ensure_ascii=False)}"
            for path, value in _values(reply, self.steps, "")
            if value is None or not self.compare(value, self.limit)
        ]
        if len(failed) > MOST_REPORTED:
            failed[MOST_REPORTED:] = [f"and {len(failed) - MOST_REPORTED:,} more"]
        return f"--require {quoted(self.text, 200)} fails: {'; '.join(failed)}." if failed else None


def _steps(words: list[str], shape: Shape) -> tuple[list[_Step], Shape]:
    """With what may be left out filled in: `[*]`, a group's `result`, an Estimate's `value`."""
    steps: list[_Step] = []
    words = words[::-1]
    while words or shape.kind in ("estimate", "array"):
        word = words.pop() if words else "value" if shape.kind == "estimate" else "*"
        is_choice = word[0] in "[*" or bool(_INDEX.fullmatch(word))
        if shape.kind in _LISTS:
            steps.append(_items(word.strip("[]") if is_choice else "*", shape))
            shape = _item_of(shape)
            if is_choice:
                continue
        shape = _ESTIMATE if shape.kind == "estimate" else shape
        if RESULT in shape.fields and word not in shape.fields:
            steps.append(RESULT)
            shape = shape.fields[RESULT]
        steps.append(word)
        shape = Shape("text") if shape.kind == "key" else _field(word, shape)
    if shape.kind not in ("number", "integer", "flag", "text"):
        inner = f", with {', '.join(shape.fields)}" if shape.fields else ""
        raise ValueError(f"the path ends at several values{inner}. Go on to one of them")
    return steps, shape


def _items(choice: str, shape: Shape) -> _Items:
    is_by_field = "=" in choice and shape.kind in ("objects", "notes")
    if not (choice == "*" or _INDEX.fullmatch(choice) or is_by_field):
        raise ValueError("a list's items are chosen as in [0], [-1], [*] or [country=DE]")
    return _Items(choice)


def _item_of(shape: Shape) -> Shape:
    if shape.kind == "objects":
        return Shape("object", shape.fields)
    if shape.kind == "list":
        return shape.fields.get("item", Shape("text"))
    return _NOTE if shape.kind == "notes" else Shape("number")


def _field(name: str, shape: Shape) -> Shape:
    if name in shape.fields:
        return shape.fields[name]
    paths = [
        f"{field}.{part}" for field in shape.named("estimate") for part in _ESTIMATE.fields
    ] + list(shape.fields)
    close = get_close_matches(name, paths, 1)
    remedy = f"Perhaps {close[0]}" if close else f"It has {', '.join(shape.fields) or 'no fields'}"
    raise ValueError(f"the reply has no {quoted(name)} there. {remedy}")


def _limit(text: str, shape: Shape, *, is_ordered: bool) -> object:
    if shape.kind == "text":
        if is_ordered:
            raise ValueError("text is compared by == or !=")
        return text.strip("'\"")
    if shape.kind == "flag":
        if is_ordered or text.lower() not in ("true", "false"):
            raise ValueError("this is compared as in ==true or ==false")
        return text.lower() == "true"
    try:
        limit = float(text)
    except ValueError:
        limit = math.nan
    if math.isnan(limit):
        raise ValueError(f"{quoted(text)} is not a number")
    return limit


def _values(value: Any, steps: list[_Step], path: str) -> Iterator[tuple[str, Any]]:
    if value is None or not steps:
        yield path, value
    elif isinstance(step := steps[0], str):
        yield from _values(value.get(step), steps[1:], f"{path}.{step}")
    elif not (items := step.of(value)):
        yield f"{path}[{step.choice}]", None
    else:
        for index, item in items:
            key = item.get("key") if isinstance(item, dict) else None
            name = ",".join(f"{k}={v}" for k, v in key.items()) if key else index
            yield from _values(item, steps[1:], f"{path}[{name}]")
