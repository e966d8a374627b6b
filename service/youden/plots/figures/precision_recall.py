"""Precision against recall."""

from dataclasses import replace

import numpy as np

from youden.plots.chart import Chart, Figure, Mark, Series, guide
from youden.plots.curves import captioned, overlaid
from youden.plots.subject import Subject
from youden.plots.wording import (
    is_number,
    percent,
    why_null,
    with_interval,
)
from youden.schemas.results import Reply
from youden.stats.arrays import Floats


def figure(subject: Subject) -> Figure:
    return [[precision_recall_chart(subject.reply)]]


def precision_steps(recall: Floats, precision: Floats) -> Series:
    """Each precision holds back to the recall before it, so the area is the average precision."""
    if len(recall):
        recall, precision = np.append(0, recall), np.append(precision[0], precision)
    return Series(recall, precision, "steps")


def precision_recall_curve(result: Reply) -> Series:
    shown = slice(None if is_number(result["average_precision"].value) else 0)
    series = precision_steps(result["recall"][shown], result["precision"][shown])
    mark: Mark = "line" if result["method"] == "binormal" else "steps"
    return replace(series, mark=mark, detail=f"AP {with_interval(result['average_precision'])}")


def precision_recall_chart(reply: Reply, series: list[Series] | None = None) -> Chart:
    series = series or overlaid(reply, precision_recall_curve, "average_precision")
    if is_number(prevalence := reply["prevalence"]):
        series.append(guide((0, 1), (prevalence,) * 2, "Prevalence", percent(prevalence)))
    chart = Chart(
        "Precision and recall",
        "Recall (sensitivity)",
        "Precision (PPV)",
        series,
        why_blank=why_null(reply, "average_precision"),
    )
    return captioned(chart, reply, reply["average_precision"])
