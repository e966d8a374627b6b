"""Numbers and names as figures and the report write them."""

import math
from collections.abc import Callable
from typing import TypeGuard

from youden.data.grouping import Key
from youden.schemas.results import Reply
from youden.stats.inference.intervals import Estimate

UNDEFINED = "undefined"
OVERALL = "All rows"


def is_number(value: float | None) -> TypeGuard[float]:
    return value is not None and math.isfinite(value)


def decimal(value: float | None) -> str:
    if not is_number(value):
        return "\N{INFINITY}" if value == math.inf else UNDEFINED
    is_plain = value == 0 or 0.001 <= abs(value) < 1e4
    return format(value, "z.3f" if is_plain else ".2g").replace("-", "\N{MINUS SIGN}")


def percent(value: float | None) -> str:
    """With enough digits that what is nearly 0 or 100% does not read as exactly so."""
    if not is_number(value):
        return UNDEFINED
    from_end = min(value, 1 - value)
    places = min(max(1, -1 - math.floor(math.log10(from_end))), 8) if from_end > 0 else 0
    return f"{value:.{places}%}"


def count(value: float | None) -> str:
    if not is_number(value):
        return "\N{EN DASH}"
    return f"{value:,.0f}" if 1000 <= value < 1e15 else f"{value:.4g}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def p_value(value: float | None) -> str:
    if not is_number(value):
        return f"p {UNDEFINED}"
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def interval(estimate: Estimate, written: Callable[[float | None], str] = decimal) -> str:
    if not (is_number(estimate.lower) or is_number(estimate.upper)):
        return ""
    return f"{written(estimate.lower)} to {written(estimate.upper)}"


def with_interval(estimate: Estimate, written: Callable[[float | None], str] = decimal) -> str:
    limits = interval(estimate, written)
    return written(estimate.value) + (f" ({limits})" if limits else "")


def level(result: Reply) -> str:
    return f"{100 * result['confidence_level']:.10g}%"


def titled(title: str, result: Reply, estimate: Estimate | None = None) -> str:
    """A title that warns of a missing class. Give an `estimate` only if intervals are drawn."""
    if 0 in (result["n_positive"], result["n_negative"]):
        return f"{title} (one class only)"
    return f"{title} ({level(result)} CI)" if estimate and interval(estimate) else title


def group_name(key: Key) -> str:
    return ", ".join("(missing)" if value is None else value or "(blank)" for value in key.values())


def unit_name(window: str | None, rolling: int = 1) -> str:
    """What each result is of: "group", "day", "6h window" or "hour, rolling 24"."""
    if window is None:
        return "group"
    name = window if window.isalpha() and len(window) > 2 else f"{window} window"
    return f"{name}, rolling {rolling}" if rolling > 1 else name


def why_null(result: Reply, field: str) -> str:
    reasons = (note.message for note in result["notes"] if note.field == field)
    return next(reasons, "There is nothing to draw.").replace("`", "")
