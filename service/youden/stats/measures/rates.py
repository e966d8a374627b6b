"""Each class's share of right predictions, as measures."""

from youden.stats.confusion.proportions import measure_rate
from youden.stats.measures.definition import Measure

SENSITIVITY = Measure(
    name="sensitivity",
    title="sensitivity",
    compute=lambda tally, setting: measure_rate(tally, setting.point, of_positives=True),
    reads="predictions",
    classes="positive",
)
SPECIFICITY = Measure(
    name="specificity",
    title="specificity",
    compute=lambda tally, setting: measure_rate(tally, setting.point, of_positives=False),
    reads="predictions",
    classes="negative",
)
