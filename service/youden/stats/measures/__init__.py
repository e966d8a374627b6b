"""The one list of measures. Each works in every comparison, and through every door."""

from youden.stats.measures.areas import AUC, AVERAGE_PRECISION, PARTIAL_AUC
from youden.stats.measures.rates import SENSITIVITY, SPECIFICITY

MEASURES = {
    measure.name: measure
    for measure in (
        AUC,
        PARTIAL_AUC,
        AVERAGE_PRECISION,
        SENSITIVITY,
        SPECIFICITY,
    )
}
