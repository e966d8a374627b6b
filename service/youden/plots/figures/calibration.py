"""Observed shares against predicted probabilities, over the distribution of those."""

from dataclasses import replace

import numpy as np

from youden.plots.chart import GREY, INK, UNIT, Chart, Figure, Series, guide
from youden.plots.curves import FEW_POINTS, axis_end, captioned, overlaid
from youden.plots.subject import Subject
from youden.plots.wording import decimal, why_null
from youden.schemas.results import Reply

BARS = 30
TALLEST_BAR = 0.12
"""As a share of the chart's height."""
SHOWN_SHARE = 0.995
"""The axes hold at least so many of the rows. A rare outcome's few high risks would squash them."""


def figure(subject: Subject) -> Figure:
    return [[calibration_chart(subject.reply)]]


def calibration_chart(reply: Reply) -> Chart:
    series = overlaid(reply, _smooth, "brier")
    results = [reply, *(group["result"] for group in reply.get("groups", ()))]
    top = max(_highest_shown(result) for result in results)
    reach = 1.0 if top > 0.5 else 1.1 * top
    if len(series) == 1 and series[0].mark == "line":
        bins = reply["curve"]
        series[0].name = "Smooth"
        series.append(Series(bins["predicted"], bins["observed"], "points", "Bins", colour=INK))
    if len(reply["smooth"]["share"]) > FEW_POINTS:
        series.append(_distribution(reply["smooth"], reach))
    limits = UNIT[0] * reach, UNIT[1] * reach
    chart = Chart(
        "Calibration",
        "Predicted probability",
        "Observed share of positives",
        [*series, guide((0, 1), (0, 1), "Perfect calibration")],
        limits,
        limits,
        has_room_for_key=False,
        why_blank=why_null(reply, "brier"),
    )
    return replace(captioned(chart, reply, reply["brier"]), key_title="")


def _smooth(result: Reply) -> Series:
    """One class has only its bins."""
    curve = result["smooth" if len(result["smooth"]["share"]) else "curve"]
    return Series(
        curve["predicted"],
        curve["observed"],
        "line" if len(curve["share"]) > FEW_POINTS else "joined_points",
        detail=f"Brier {decimal(result['brier'].value)}, slope {decimal(result['slope'].value)}",
        interval=(curve["lower"], curve["upper"]),
    )


def _highest_shown(result: Reply) -> float:
    bins, smooth = result["curve"], result["smooth"]
    shown = slice(smooth["share"].cumsum().searchsorted(SHOWN_SHARE) + 1)
    parts = bins["predicted"], bins["upper"], smooth["predicted"][shown], smooth["observed"][shown]
    return axis_end([*parts]) if len(bins["share"]) else 0.01


def _distribution(smooth: Reply, reach: float) -> Series:
    """Each point's share is spread over the scores that are nearest to it."""
    points, edges = smooth["predicted"], np.linspace(0, reach, BARS + 1)
    borders = np.concatenate((points[:1], (points[1:] + points[:-1]) / 2, points[-1:]))
    heights = np.diff(np.interp(edges, borders, np.append(0, smooth["share"].cumsum())))
    heights *= TALLEST_BAR * reach / axis_end([heights])
    return Series(edges, heights, "histogram", "Distribution of scores", colour=GREY)
