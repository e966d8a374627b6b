"""Charts of a curve, or of one for each group."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from youden.plots.chart import (
    GREEN,
    HAZE,
    INK,
    MOST_NAMED,
    MOST_WITH_INTERVALS,
    PURPLE,
    Chart,
    Mark,
    Series,
    guide,
    in_turn,
)
from youden.plots.wording import (
    OVERALL,
    group_name,
    interval,
    is_number,
    level,
    titled,
    why_null,
    with_interval,
)
from youden.schemas.results import Reply
from youden.stats.arrays import Floats
from youden.stats.inference.intervals import Estimate

MOST_FAINT = 100
FEW_POINTS = 12


def overlaid(reply: Reply, curve: Callable[[Reply], Series], ranked_by: str = "") -> list[Series]:
    """The overall curve and each group's. Of many groups, only the extremes are named."""
    if not (groups := reply.get("groups")):
        return [curve(reply)]
    faint = []
    if len(groups) > MOST_NAMED:
        shown = groups[:: -(-len(groups) // MOST_FAINT)]
        faint = [
            replace(curve(group["result"]), mark="faint", detail="", colour=HAZE, interval=None)
            for group in shown
        ]
        some = f"{len(shown)} of " if len(shown) < len(groups) else ""
        faint[0].name = f"{some}{len(groups):,} groups"
        groups = _extremes(groups, ranked_by) if ranked_by else []
    named = [replace(curve(group["result"]), name=group_name(group["key"])) for group in groups]
    if len(named) > MOST_WITH_INTERVALS:
        named = [replace(series, interval=None) for series in named]
    overall = replace(curve(reply), name=OVERALL, colour=INK)
    if not faint:
        overall = replace(overall, interval=None)
    return [*faint, overall, *in_turn(named)]


def _extremes(groups: list[Reply], field: str) -> list[Reply]:
    ranked = sorted(
        (group for group in groups if is_number(group["result"][field].value)),
        key=lambda group: group["result"][field].value,
    )
    return [
        {"key": {"": f"{group_name(group['key'])} ({end})"}, "result": group["result"]}
        for end, group in zip(("highest", "lowest"), ranked[-1:] + ranked[:1], strict=False)
    ]


def roc_curve(result: Reply, mark: Mark = "line") -> Series:
    """With the band that the result holds, if any."""
    detail = f"AUC {with_interval(result['auc'])}"
    if is_poor_fit(result):
        detail += ", poor fit"
    series = Series(result["fpr"], result["tpr"], mark, detail=detail)
    if "tpr_lower" in result:
        series.interval = result["tpr_lower"], result["tpr_upper"]
    return series


def is_poor_fit(result: Reply) -> bool:
    return any(note.code == "poor_fit" for note in result["notes"])


def fit_over_data(empirical: Series, fit: Series, how: str) -> list[Series]:
    """In colours that the classes do not have."""
    name = "Binormal, ranks" if how == "ordinal" else "Binormal"
    return [
        replace(empirical, name="Empirical", colour=GREEN),
        replace(fit, name=name, colour=PURPLE, dashed=True),
    ]


def shaded(series: list[Series], backdrop: Reply) -> list[Series]:
    """Empirical curves with their bands: the first curve's, or those of the groups that end it."""
    if any(one.interval is not None and one.mark == "line" for one in series):
        return series
    parts = backdrop.get("groups", [backdrop])
    owners = series[-len(parts) :] if "groups" in backdrop else series[:1]
    bands = []
    for owner, part in zip(owners, parts, strict=False):
        if band := part.get("shaded"):
            limits = band["lower"], band["upper"]
            bands.append(
                Series(band["fpr"], limits[0], "band", colour=owner.colour, interval=limits)
            )
    return [*series, *bands]


def roc_chart(result: Reply, series: list[Series]) -> Chart:
    chart = Chart(
        "ROC curve",
        "False positive rate (1 \N{MINUS SIGN} specificity)",
        "True positive rate (sensitivity)",
        [*series, guide((0, 1), (0, 1), "Chance")],
        why_blank=why_null(result, "auc"),
    )
    return captioned(chart, result, result["auc"])


def captioned(chart: Chart, result: Reply, estimate: Estimate) -> Chart:
    """Name the confidence level: in the title if intervals are drawn, or else over the key."""
    has_bands = any(one.interval is not None and not one.is_blank for one in chart.series)
    chart.title = titled(chart.title, result, estimate if has_bands else None)
    if not has_bands and interval(estimate):
        chart.key_title = f"In brackets: {level(result)} CI"
    return chart


def axis_end(arrays: list[Floats]) -> float:
    """A value to end an axis at: 1 when there is none above 0."""
    top = max(float(np.fmax.reduce(values, initial=0.0)) for values in arrays)
    return top if top > 1e-12 else 1.0
