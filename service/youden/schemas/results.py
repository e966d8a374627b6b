"""The parts of results. These are plain dicts at run time, so nothing is copied to be sent.

NaN and infinity are written as null, so every `Number` may be null.
"""

from dataclasses import dataclass
from typing import Annotated, Any, NotRequired, TypeAlias

from pydantic import ConfigDict, GetPydanticSchema, with_config
from typing_extensions import TypedDict

from youden.schemas.options import Direction
from youden.stats.arrays import Floats
from youden.stats.discrimination.binormal import Normal
from youden.stats.inference.intervals import Estimate

Reply: TypeAlias = dict[str, Any]
Number: TypeAlias = float | None
Array: TypeAlias = Annotated[Floats, GetPydanticSchema(lambda _, handler: handler(list[float]))]
GappedArray: TypeAlias = Annotated[
    Floats, GetPydanticSchema(lambda _, handler: handler(list[Number]))
]


@dataclass(slots=True)
class Note:
    """Why a field is null, or what to know before using it."""

    code: str
    field: str
    message: str


@with_config(ConfigDict(use_attribute_docstrings=True))
class Part(TypedDict):
    pass


class Noted(Part):
    notes: list[Note]


class Counts(Part):
    positive_label: str | None
    n_positive: int | None
    """Rows, with frequencies counted; null where the data does not tell."""
    n_negative: int | None
    n_dropped: int
    """Rows left out for a missing value."""
    n_missing_label: int
    """Rows whose label was missing. They are among those dropped, unless `missing` is `adjust`."""
    horizon: NotRequired[float]
    n_censored: NotRequired[int]
    """With follow-up times: rows that were lost before their class was known."""
    weight_positive: NotRequired[float]
    weight_negative: NotRequired[float]


class Result(Counts, Noted):
    method: str
    direction: Direction


class Intervals(Part):
    ci_method: str
    confidence_level: float
    replicates: NotRequired[int]
    seed: NotRequired[int]


class Design(Part):
    sampling: str
    prevalence: Number
    """The one that was used: given, or the data's own."""


class Bounds(Part):
    """They always hold the value that the unbinned scores have."""

    lower: float
    upper: float


class BinormalParameters(Part):
    positive: Normal
    negative: Normal
    a: float
    b: float
    separation: float
    """(mean1 - mean0) / sqrt(sd1^2 + sd0^2), signed by `direction`."""


class Binned(Part):
    binning_bounds: NotRequired[Bounds]


class Fitted(Part):
    binormal: NotRequired[BinormalParameters | None]
    binormal_fit: NotRequired[str]
    empirical_auc: NotRequired[Estimate]


class Area(Intervals, Binned, Fitted):
    auc: Estimate


class Problem(Part):
    """RFC 9457."""

    type: str
    title: str
    status: int
    detail: str
    code: str
    remedy: NotRequired[str]
    """When the fault is in how the bytes were sent: `whole_file`, `format`, `charset` or
    `compression`. `detail` ends with what to do about it over HTTP."""
    reason: NotRequired[str]
    """With `remedy`: `detail` without its advice on HTTP, for a client that words its own."""
    columns: NotRequired[list[str]]
    """When a column is missing: those that the table has."""
    labels: NotRequired[list[str]]
    """When the positive class is not known: the labels that were found."""
