"""How the share that tests positive turns into the true prevalence."""

import numpy as np

from youden.plots.chart import BLUE, INK, VERMILION, Chart, Figure, Series, guide
from youden.plots.subject import Subject
from youden.plots.wording import level, percent, with_interval


def figure(subject: Subject) -> Figure:
    reply, options = subject.reply, subject.options
    apparent, true = reply["apparent_prevalence"], reply["prevalence"]
    alarms = 1 - options.specificity
    rates = (
        f"sensitivity {percent(options.sensitivity)}, specificity {percent(options.specificity)}"
    )
    x, y = np.array([apparent.value]), np.array([true.value])
    line = np.array([0, alarms, options.sensitivity, 1]), np.array([0.0, 0, 1, 1])
    series = [
        Series(
            x,
            y,
            "joined_points",
            "True prevalence",
            with_interval(true, percent),
            BLUE,
            interval=(np.array([true.lower]), np.array([true.upper])),
        ),
        Series(
            x,
            y,
            "rows",
            "Tested positive",
            with_interval(apparent, percent),
            VERMILION,
            interval=(np.array([apparent.lower]), np.array([apparent.upper])),
        ),
        Series(*line, "guide", "This test", rates, INK),
        guide((0, 1), (0, 1), "A perfect test"),
    ]
    reach = min(1.4 * max(apparent.upper, true.upper, alarms), 1.0) or 1.0
    limits = -0.015 * reach, 1.015 * reach
    title = f"Prevalence, corrected for the test ({level(reply)} CI)"
    x_label, y_label = "Share that tests positive", "True prevalence"
    chart = Chart(title, x_label, y_label, series, limits, limits)
    chart.has_room_for_key, chart.is_percent = False, True
    return [[chart]]
