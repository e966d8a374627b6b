"""Charts to bytes: their layout and their text.

Sizes are in inches and fixed, which is faster than automatic layout, and lets the page show a
figure's columns one under the other.
"""

import io
import math
import textwrap
import threading
import unicodedata
import warnings
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib.figure
import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.ft2font import FT2Font
from matplotlib.ticker import MaxNLocator, NullLocator

from youden.plots.chart import IMAGE_FORMATS, INK, SVG, Chart, Figure, Series
from youden.plots.marks import add_series, key_handle

SIDE, WIDE, STACKED = 3.7, 6.2, 1.35
LEFT, RIGHT, TOP, BOTTOM = 0.72, 0.18, 0.42, 0.56
ROW, KEY_ROW = 0.24, 0.185
LONGEST_NAME, LONGEST_LABEL = 28, 48
MOST_KEYS_INSIDE, LONGEST_KEY_INSIDE = 4, 48
_STYLE = Path(__file__).with_name("figure.mplstyle")
_METADATA: dict[str, dict[str, None]] = {
    "svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
    "png": {"Software": None},
    "pdf": {"CreationDate": None},
}
_LOCK = threading.Lock()
"""matplotlib's settings and font objects are shared by all threads."""


def draw(figure: Figure, media_type: str) -> bytes:
    """The figure as SVG, PNG or PDF."""
    kind, sink = IMAGE_FORMATS[media_type], io.BytesIO()
    with _LOCK, matplotlib.style.context(["default", _STYLE]):
        # An SVG's viewer brings its own fonts. `catch_warnings` would not be safe from threads.
        warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from font")
        sheet = _Sheet(matplotlib.figure.Figure(), has_any_glyph=media_type == SVG)
        sheet.lay_out(figure)
        cropped = "tight" if len(figure) == 1 else None
        sheet.canvas.savefig(sink, format=kind, metadata=_METADATA[kind], bbox_inches=cropped)
    return sink.getvalue()


def _height(chart: Chart) -> float:
    if chart.rows:
        return ROW * (len(chart.rows) + 1) * (1.6 if chart.has_names_inside else 1)
    return 3.0 if chart.is_wide else SIDE


@cache
def _glyphs() -> frozenset[int]:
    font = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
    return frozenset(FT2Font(str(font)).get_charmap())


@dataclass(slots=True)
class _Sheet:
    canvas: matplotlib.figure.Figure
    has_any_glyph: bool

    def lay_out(self, figure: Figure) -> None:
        if len(figure[0]) > 1 and figure[0][0].is_wide:
            self._stack(figure[0])
            return
        width = WIDE if figure[-1][0].is_wide else SIDE
        height = max(_height(column[0]) for column in figure)
        keys = max(self._keys_below(column[0]) for column in figure)
        below = BOTTOM + (KEY_ROW * keys + 0.15 if keys else 0)
        pitch = LEFT + width + RIGHT
        self.canvas.set_size_inches(pitch * len(figure), TOP + height + below)
        for index, column in enumerate(figure):
            left = index * pitch + LEFT
            if len(column) > 1:
                self._multiples(column, left, height + below)
            else:
                self._single(column[0], self._axes(left, below, width, height), height)

    def _axes(self, left: float, bottom: float, width: float, height: float) -> Axes:
        across, up = self.canvas.get_size_inches()
        return self.canvas.add_axes((left / across, bottom / up, width / across, height / up))

    def _single(self, chart: Chart, axes: Axes, height: float, *, has_key: bool = True) -> None:
        self._plot(chart, axes)
        lines = ("".join(map(self._character, line)) for line in chart.title.split("\n"))
        axes.set_title("\n".join(lines))
        axes.set(xlabel=self._text(chart.x_label, LONGEST_LABEL), ylabel=chart.y_label)
        if chart.is_blank:
            reason = textwrap.fill(chart.why_blank, 44)
            axes.text(0.5, 0.5, reason, ha="center", va="center", transform=axes.transAxes)
        elif has_key and self._keys_below(chart):
            self._key(chart, axes, loc="upper left", bbox_to_anchor=(-0.02, -BOTTOM / height))
        elif has_key:
            self._key(chart, axes, loc="best")

    def _stack(self, charts: list[Chart]) -> None:
        """Wide charts one under another, which share their x axis and the last one's key."""
        below, pitch = BOTTOM + KEY_ROW * self._keys_below(charts[-1]) + 0.15, STACKED + TOP
        self.canvas.set_size_inches(LEFT + WIDE + RIGHT, below + pitch * len(charts))
        for index, chart in enumerate(reversed(charts)):
            axes = self._axes(LEFT, below + index * pitch, WIDE, STACKED)
            self._single(
                replace(chart, x_label="") if index else chart, axes, STACKED, has_key=not index
            )
            axes.tick_params(labelbottom=not index)

    def _multiples(self, charts: list[Chart], left: float, top: float) -> None:
        """Small charts that share their labels and one key, and fill the column."""
        across = 1 if len(charts) <= 3 else 2
        down, gap, floor = math.ceil(len(charts) / across), 0.22, BOTTOM + 0.3
        width, height = (SIDE + gap) / across - gap, (top - floor + 2 * gap) / down - 2 * gap
        for index, chart in enumerate(charts):
            row, place = divmod(index, across)
            bottom = top - height - row * (height + 2 * gap)
            axes = self._axes(left + place * (width + gap), bottom, width, height)
            axes.xaxis.set_major_locator(MaxNLocator(8 // across, steps=[1, 2, 5, 10]))
            self._plot(chart, axes)
            axes.set_title(self._text(chart.title, 44 // across), size=8.5, weight="normal", pad=2)
            axes.set_yticks([])
            axes.tick_params(labelsize=7.5, pad=2)
            axes.grid(visible=False)
        frame = self._axes(left, floor, SIDE, top - floor)
        frame.set_axis_off()
        fullest = max(charts, key=lambda chart: len(chart.series))
        name, inch = self._text(fullest.x_label, LONGEST_LABEL), 1 / (top - floor)
        frame.text(0.5, -0.42 * inch, name, ha="center")
        frame.text(-0.04, 0.5, fullest.y_label, ha="right", va="center", rotation=90)
        # Colour tells the charts apart, so their one key has none.
        fullest = replace(fullest, series=[replace(one, colour=INK) for one in fullest.series])
        self._key(fullest, frame, loc="upper center", bbox_to_anchor=(0.5, -0.48 * inch), ncols=2)

    def _plot(self, chart: Chart, axes: Axes) -> None:
        if chart.is_blank:
            axes.set(xticks=[], yticks=[])
            return
        if chart.is_log_x:
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter("{x:g}")
            axes.xaxis.set_minor_locator(NullLocator())
        if chart.is_percent:
            for axis in (axes.xaxis, axes.yaxis):
                axis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
        for series in chart.series:
            if not series.is_blank:
                add_series(axes, series, is_log_x=chart.is_log_x)
        if chart.x_ticks:
            axes.set_xticks(list(chart.x_ticks), list(chart.x_ticks.values()))
        if chart.has_names_inside:
            axes.set_yticks([])
            for place, (name, _) in enumerate(chart.rows):
                shown, at = self._text(name, LONGEST_LABEL), axes.get_yaxis_transform()
                axes.text(0.06, place - 0.12, shown, va="bottom", transform=at)
        elif chart.rows:
            places = range(len(chart.rows))
            axes.set_yticks(places, [self._text(name) for name, _ in chart.rows])
            axes.tick_params(axis="y", length=0)
            for place, (_, value) in enumerate(chart.rows):
                axes.text(1.03, place, value, va="center", transform=axes.get_yaxis_transform())
        axes.set(xlim=chart.x_limits, ylim=chart.y_limits)

    def _key(self, chart: Chart, axes: Axes, **place: Any) -> None:
        # Handles are made here, since a blank series is listed too, and `_name` would be hidden.
        if entries := self._entries(chart):
            handles = [key_handle(series) for series, _ in entries]
            title = self._key_title(chart)
            labels = [label for _, label in entries]
            axes.legend(handles, labels, title=title or None, alignment="left", **place)

    def _key_title(self, chart: Chart) -> str:
        return chart.key_title if self._entries(chart) else ""

    def _entries(self, chart: Chart) -> list[tuple[Series, str]]:
        labels = (filter(None, (self._text(one.name), one.detail)) for one in chart.series)
        pairs = zip(chart.series, map(": ".join, labels), strict=True)
        return [(series, label) for series, label in pairs if label]

    def _keys_below(self, chart: Chart) -> int:
        """How many lines of key go under the chart, because inside they would hide too much."""
        labels = [label for _, label in self._entries(chart)]
        fits = len(labels) <= MOST_KEYS_INSIDE and chart.has_room_for_key and not chart.is_wide
        if chart.is_blank or (fits and all(len(label) <= LONGEST_KEY_INSIDE for label in labels)):
            return 0
        return len(labels) + bool(self._key_title(chart))

    def _text(self, text: str, longest: int = LONGEST_NAME) -> str:
        """A caller's text on one short line, with what cannot be shown as its code point."""
        shown = "".join(map(self._character, " ".join(text.split())))
        if 2 * sum(c.isupper() or not c.isascii() for c in shown) > len(shown):
            longest = longest * 2 // 3  # capitals and other scripts run wider
        if len(shown) <= longest:
            return shown
        # Long names tend to differ at their ends.
        return f"{shown[: longest // 2]}\N{HORIZONTAL ELLIPSIS}{shown[1 - longest // 2 :]}"

    def _character(self, character: str) -> str:
        is_control = unicodedata.category(character).startswith("C")
        if is_control or not (self.has_any_glyph or ord(character) in _glyphs()):
            return f"[{ord(character):X}]"
        return character
