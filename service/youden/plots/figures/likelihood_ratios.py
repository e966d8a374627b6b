"""Each band's likelihood ratio, on a logarithmic axis."""

import math

import numpy as np

from youden.plots.chart import Figure
from youden.plots.estimates import MOST_ROWS, forest
from youden.plots.subject import Subject
from youden.plots.wording import group_name, titled, why_null
from youden.schemas.results import Reply

MOST_TICKS = 7
FARTHEST_DECADE = 12


def figure(subject: Subject) -> Figure:
    reply, groups = subject.reply, subject.reply.get("groups", [])
    title = "Likelihood ratios"
    bands = [(_name(band, reply), band) for band in reply["intervals"]]
    if 0 < len(groups) * len(bands) <= MOST_ROWS:
        bands = [
            (f"{group_name(group['key'])}: {_name(band, reply)}", band)
            for group in groups
            for band in group["result"]["intervals"]
        ]
    elif groups:
        title += " of all groups together"
    ratios = [band["likelihood_ratio"] for _, band in bands]
    named = [(name, ratio) for (name, _), ratio in zip(bands, ratios, strict=True)]
    chart = forest(named, "Likelihood ratio", 1)

    # A ratio or a limit of 0 or infinity is drawn at the axis's end.
    numbers = np.array([(one.value, one.lower, one.upper) for one in ratios], float)
    decades = np.log10(numbers[(numbers > 0) & (numbers < math.inf)])
    least = max(math.floor(decades.min(initial=0) - 0.1), -FARTHEST_DECADE)
    most = min(math.ceil(decades.max(initial=0) + 0.1), FARTHEST_DECADE)
    chart.is_log_x, chart.x_limits = True, (10.0**least, 10.0**most)
    points = chart.series[0]
    points.x, lower, upper = numbers.clip(*chart.x_limits).T
    points.interval = lower, upper
    step = math.ceil((most - least + 1) / MOST_TICKS)
    chart.x_ticks = {10.0**k: f"{10.0**k:g}" for k in range(least, most + 1) if not k % step}
    chart.title = titled(title, reply, max(ratios, key=lambda one: one.lower is not None))
    chart.why_blank = why_null(reply, "intervals[0].likelihood_ratio")
    return [[chart]]


def _name(band: Reply, reply: Reply) -> str:
    """The scores that a band holds."""
    low, high = band["low"], band["high"]
    under, over = ("<", "\N{GREATER-THAN OR EQUAL TO}")
    if reply["direction"] == "lower":
        under, over = "\N{LESS-THAN OR EQUAL TO}", ">"
    if math.isinf(low):
        return "Any score" if math.isinf(high) else f"{under} {high:.6g}"
    if math.isinf(high):
        return f"{over} {low:.6g}"
    return f"{low:.6g} to < {high:.6g}" if under == "<" else f"> {low:.6g} to {high:.6g}"
