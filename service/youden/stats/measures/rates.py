"""Each class's share of right predictions, as measures."""

import numpy as np

from youden.stats.arrays import Floats
from youden.stats.confusion.table import FN, FP, TN, TP, ConfusionTable
from youden.stats.core.tally import Tally
from youden.stats.inference.measured import Measured
from youden.stats.inference.variance import Influence, spread
from youden.stats.measures.definition import Measure


def measure_rate(tally: Tally, point: int, *, of_positives: bool) -> Measured:
    """Sensitivity or specificity at a point, for comparisons. Needs that class."""
    rate = ConfusionTable.at(tally, point).proportion(
        *(((TP,), (FN,)) if of_positives else ((TN,), (FP,)))
    )
    is_right = (np.arange(len(tally)) < point) == of_positives
    side = tally.positive if of_positives else tally.negative
    own = (is_right - rate.value) / side.total
    other = np.zeros(len(tally))
    influence = Influence(own, other) if of_positives else Influence(other, own)

    def statistic(positive: Floats, negative: Floats) -> Floats:
        mass = positive if of_positives else negative
        return np.asarray(mass @ is_right / mass.sum(-1))

    variation = spread(tally, influence)
    interval = rate.interval()
    return Measured(tally, rate.value, influence, variation, interval, statistic, 1 / side.size)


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
