"""What a figure shows, apart from how it is drawn."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from youden.stats.arrays import Floats

SVG = "image/svg+xml"
IMAGE_FORMATS = {SVG: "svg", "image/png": "png", "application/pdf": "pdf"}

# Okabe and Ito's colour-blind-safe palette, less the yellow that vanishes on white.
PALETTE = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"
BLUE, VERMILION, GREEN, PURPLE = PALETTE[:4]
INK, GREY, HAZE = "#1c2430", "#8a929c", "#8fa9c4"
"""For all rows together, for lines of reference, and for groups that are too many to name."""
MOST_NAMED = 2 * len(PALETTE)
"""Each colour is used solid, then dashed. Past that, a reader cannot match a key to a curve."""
MOST_WITH_INTERVALS = 3
"""The intervals of more series would hide one another."""

Mark: TypeAlias = Literal[
    "line", "steps", "faint", "guide", "points", "joined_points", "rows", "histogram", "band"
]
"""`rows` are points whose intervals lie along x. A `histogram` has edges for x, and is left
unfilled if `dashed`. A `band` is an interval with no line."""
Limits: TypeAlias = tuple[float, float]
Ticks: TypeAlias = dict[float, str]
UNIT: Limits = -0.015, 1.015


@dataclass(slots=True)
class Series:
    """One line or set of points, and its entry in the key."""

    x: Floats
    y: Floats
    mark: Mark = "line"
    name: str = ""
    """May be a caller's text, and is shortened to fit."""
    detail: str = ""
    """Follows the name in the key, in full."""
    colour: str = BLUE
    dashed: bool = False
    interval: tuple[Floats, Floats] | None = None

    @property
    def is_blank(self) -> bool:
        return bool(np.isnan(self.x).all() or np.isnan(self.y).all())


@dataclass(slots=True)
class Chart:
    """One pair of axes."""

    title: str
    x_label: str
    y_label: str
    series: list[Series]
    x_limits: Limits | None = UNIT
    y_limits: Limits | None = UNIT
    x_ticks: Ticks | None = None
    rows: list[tuple[str, str]] = field(default_factory=list)
    """In place of a y axis: the text to the left and to the right of y = 0, 1, ..."""
    has_names_inside: bool = False
    """Whether each row's name stands over it, not beside it, to suit a narrow screen."""
    is_log_x: bool = False
    is_percent: bool = False
    """Whether both axes hold shares, and are labelled in percent."""
    is_wide: bool = False
    has_room_for_key: bool = True
    key_title: str = ""
    why_blank: str = "There is nothing to draw."

    @property
    def is_blank(self) -> bool:
        return all(series.is_blank for series in self.series if series.mark != "guide")


Figure: TypeAlias = list[list[Chart]]
"""Columns of equal width. Several charts in one column are small multiples."""


def guide(x: Limits, y: Limits, name: str = "", detail: str = "") -> Series:
    """A line of reference between two points."""
    return Series(np.array(x), np.array(y), "guide", name, detail, GREY, dashed=True)


def point(x: float | None, y: float | None, name: str = "", detail: str = "") -> Series:
    """One marked point."""
    return Series(np.array([x], float), np.array([y], float), "points", name, detail, INK)


def in_turn(series: list[Series]) -> list[Series]:
    """Give each of at most `MOST_NAMED` series a look of its own."""
    for index, one in enumerate(series):
        one.colour, one.dashed = PALETTE[index % len(PALETTE)], index >= len(PALETTE)
    return series
