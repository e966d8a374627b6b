"""Charts of a curve, or of one for each group."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from youden.plots.chart import (
    GREY,
    INK,
    MOST_NAMED,
    MOST_WITH_INTERVALS,
    VERMILION,
    Chart,
    Mark,
    Series,
    guide,
    in_turn,
)
from youden.plots.wording import (
    OVERALL,
    group_name,
    is_number,
    titled,
    why_null,
    with_interval,
)
from youden.schemas.results import Reply
from youden.stats.arrays import Floats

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
            replace(curve(group["result"]), mark="faint", detail="", colour=GREY, interval=None)
            for group in shown
        ]
        faint[0].name = f"{len(shown)} of " * (len(shown) < len(groups)) + f"{len(groups):,} groups"
        groups = _extremes(groups, ranked_by) if ranked_by else []
    named = [replace(curve(group["result"]), name=group_name(group["key"])) for group in groups]
    if len(named) > MOST_WITH_INTERVALS:
        named = [replace(series, interval=None) for series in named]
    overall = replace(curve(reply), name=OVERALL, colour=INK)
    if not faint:
        overall = replace(overall, colour=GREY, interval=None)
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
    detail = f"AUC {with_interval(result['auc'])}"
    detail += ", poor fit" * any(note.code == "poor_fit" for note in result["notes"])
    return Series(result["fpr"], result["tpr"], mark, detail=detail)


def fit_over_data(empirical: Series, fit: Series) -> list[Series]:
    return [
        replace(empirical, name="Empirical"),
        replace(fit, name="Binormal", colour=VERMILION, dashed=True),
    ]


def roc_chart(result: Reply, series: list[Series]) -> Chart:
    return Chart(
        titled("ROC curve", result, result["auc"]),
        "False positive rate (1 \N{MINUS SIGN} specificity)",
        "True positive rate (sensitivity)",
        [*series, guide((0, 1), (0, 1), "Chance")],
        why_blank=why_null(result, "auc"),
    )


def axis_end(arrays: list[Floats]) -> float:
    """A value to end an axis at: 1 when there is none above 0."""
    top = max(float(np.fmax.reduce(values, initial=0.0)) for values in arrays)
    return top if top > 1e-12 else 1.0
