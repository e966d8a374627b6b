"""PPV and NPV against the prevalence."""

from dataclasses import replace

import numpy as np

from youden.plots.chart import BLUE, UNIT, VERMILION, Chart, Figure, Mark, Series, guide, point
from youden.plots.curves import FEW_POINTS
from youden.plots.subject import Subject
from youden.plots.wording import level, percent, with_interval
from youden.schemas.results import Reply

COLOURS = {"ppv": BLUE, "npv": VERMILION}


def figure(subject: Subject) -> Figure:
    reply, options = subject.reply, subject.options
    curve = reply.get("curve") or subject.backdrop["curve"]
    if options.sensitivity is None:
        ratios = ("LR+", options.lr_positive), ("LR\N{MINUS SIGN}", options.lr_negative)
        title = ", ".join(f"{name} {value:.4g}" for name, value in ratios if value is not None)
    else:
        title = f"Sensitivity {percent(options.sensitivity)}"
        title += f", specificity {percent(options.specificity)}"
    if options.n_positive or options.prevalence_n:
        title = f"Predictive values ({level(reply)} CI)\n{title}"
    chart = predictive_chart(reply, curve, options.prevalence, title)
    if options.prevalence_n:  # the bands take each prevalence as known
        for field, colour in COLOURS.items():
            ends = np.array([reply[field].lower, reply[field].upper], float)
            chart.series.append(Series(np.full(2, options.prevalence), ends, colour=colour))
    return [[chart]]


def predictive_chart(reply: Reply, curve: Reply, prevalence: float | None, title: str) -> Chart:
    prevalences = curve["prevalence"]
    mark: Mark = "joined_points" if len(prevalences) <= FEW_POINTS else "line"
    series, marked = [], []
    for field, colour in COLOURS.items():
        one = Series(prevalences, curve[field], mark, field.upper(), "", colour, field == "npv")
        if f"{field}_lower" in curve:
            one.interval = curve[f"{field}_lower"], curve[f"{field}_upper"]
        if prevalence is not None:
            one.detail = with_interval(reply[field], percent)
            marked.append(replace(point(prevalence, reply[field].value), colour=colour))
        series.append(one)
    if prevalence is not None:
        marked.append(guide((prevalence,) * 2, (0, 1), "Prevalence", percent(prevalence)))
    is_log = bool(prevalences.min() >= 1e-15 and np.median(prevalences) < 0.1)
    return Chart(
        title,
        "Prevalence",
        "Predictive value",
        series + marked,
        x_limits=None if is_log else UNIT,
        is_log_x=is_log,
        has_room_for_key=False,
        is_percent=True,
    )
