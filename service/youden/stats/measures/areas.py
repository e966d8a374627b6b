"""The areas under the ROC and the precision-recall curve, as measures."""

from youden.stats.core.tally import Tally
from youden.stats.discrimination.auc import measure_auc
from youden.stats.discrimination.partial_auc import measure_partial_auc
from youden.stats.discrimination.precision_recall import measure_average_precision
from youden.stats.inference.measured import Measured
from youden.stats.measures.definition import Measure, Setting


def _raw_partial_auc(tally: Tally, setting: Setting) -> Measured:
    assert setting.region is not None
    return measure_partial_auc(tally, setting.region).rescaled(setting.region.width)


AUC = Measure(
    name="auc",
    title="AUC",
    compute=lambda tally, _: measure_auc(tally),
    reads="ranks",
    curve="roc",
    chance=0.5,
)
PARTIAL_AUC = Measure(
    name="partial_auc",
    title="partial AUC",
    compute=_raw_partial_auc,
    reads="ranks",
    takes=("region",),
    curve="roc",
)
AVERAGE_PRECISION = Measure(
    name="average_precision",
    title="average precision",
    compute=lambda tally, setting: measure_average_precision(tally, setting.prevalence),
    reads="ranks",
    takes=("prevalence",),
    curve="precision_recall",
)
