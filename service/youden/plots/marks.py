"""How each kind of series looks."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from youden.plots.chart import Mark, Series
from youden.plots.thinning import visible_points

BAND_OPACITY = 0.18
_DOT: dict[str, Any] = {"marker": "o", "zorder": 3}
_MARKS: dict[Mark, dict[str, Any]] = {
    "line": {},
    "steps": {"drawstyle": "steps-pre"},
    "faint": {"linewidth": 0.6, "alpha": 0.35, "zorder": 1.6},
    "guide": {"linewidth": 0.9, "zorder": 1.8},
    "points": {**_DOT, "linestyle": "none", "markersize": 7, "markeredgecolor": "white"},
    "joined_points": {**_DOT, "linewidth": 1.2},
    "band": {"linestyle": "none"},
    "rows": {**_DOT, "linestyle": "none", "markersize": 5},
}


def _look(series: Series) -> dict[str, Any]:
    if series.mark == "histogram":
        fill = series.colour, 0.0 if series.dashed else 0.3
        return {"facecolor": fill, "edgecolor": series.colour, "linewidth": 1.0}
    linestyle = "--" if series.dashed else "-"
    return {"color": series.colour, "linestyle": linestyle} | _MARKS[series.mark]


def key_handle(series: Series) -> Line2D | Patch:
    """What stands for a series in the key."""
    if series.mark == "histogram":
        return Patch(**_look(series))
    if series.mark == "band":
        return Patch(facecolor=(series.colour, BAND_OPACITY), linewidth=0)
    return Line2D([], [], **_look(series))


def add_series(axes: Axes, series: Series, *, is_log_x: bool) -> None:
    """Draw a series and its intervals, with no more points than can be seen."""
    x, y, colour = series.x, series.y, series.colour
    if series.mark == "histogram":
        axes.stairs(y, x, fill=True, **_look(series))
        return
    kept: Any = slice(None)
    if series.mark != "rows":
        columns = 60 if series.mark == "faint" else 600
        kept = visible_points(np.log(x) if is_log_x else x, y, columns)
    axes.plot(x[kept], y[kept], **_look(series))
    if series.interval is None:
        return
    lower, upper = (limit[kept] for limit in series.interval)
    if series.mark == "rows":
        axes.hlines(y, lower, upper, colour, linewidth=1.4)
    elif series.mark in ("points", "joined_points"):
        axes.vlines(x[kept], lower, upper, colour, linewidth=1.0, alpha=0.7)
    else:
        axes.fill_between(x[kept], lower, upper, color=colour, alpha=BAND_OPACITY, linewidth=0)
