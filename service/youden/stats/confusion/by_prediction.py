"""The measures of a study that fixed how many of each prediction it verified."""

import math

from youden.stats.arrays import ratio
from youden.stats.confusion import formulas
from youden.stats.confusion.bayes import logarithm, mapped
from youden.stats.confusion.formulas import Formula
from youden.stats.confusion.measures import SIGNED, DiagnosticMeasures, Methods
from youden.stats.confusion.table import ConfusionTable
from youden.stats.inference.intervals import Estimate

_LARGEST_LOG = 709.0
"""Of a double."""


def measures_by_prediction(
    table: ConfusionTable, predicted_prevalence: float, methods: Methods
) -> dict[str, Estimate]:
    """With the numbers of predictions fixed, truth and prediction trade places."""
    mirror = DiagnosticMeasures(table.transposed(), predicted_prevalence, methods)
    measures = mirror.all_measures()
    for first, second in (
        ("sensitivity", "ppv"),
        ("specificity", "npv"),
        ("prevalence", "predicted_prevalence"),
    ):
        measures[first], measures[second] = measures[second], measures[first]

    def on_log_scale(formula: Formula) -> Estimate:
        logged = mirror.derived(lambda *cells: logarithm(formula(*cells)), (-math.inf, math.inf))
        return mapped(logged, lambda x: math.inf if x > _LARGEST_LOG else math.exp(x))

    youden_j = mirror.derived(lambda tp, fn, fp, tn: formulas.youden_j(tp, fp, fn, tn), SIGNED)
    return measures | {
        "false_positive_rate": mapped(measures["specificity"], lambda rate: 1 - rate),
        "false_negative_rate": mapped(measures["sensitivity"], lambda rate: 1 - rate),
        "lr_positive": on_log_scale(lambda tp, fn, fp, tn: ratio(tp * (fp + tn), fp * (tp + fn))),
        "lr_negative": on_log_scale(lambda tp, fn, fp, tn: ratio(fn * (fp + tn), tn * (tp + fn))),
        "youden_j": youden_j,
        "balanced_accuracy": youden_j.rescaled(0.5, 0.5),
    }
