"""The one list of measures. Each works in every comparison, and through every door."""

from youden.stats.measures import areas, concordance, probabilities, rates, targets

MEASURES = {
    measure.name: measure
    for measure in (
        areas.AUC,
        areas.PARTIAL_AUC,
        areas.AVERAGE_PRECISION,
        concordance.CONCORDANCE,
        targets.SENSITIVITY_AT_SPECIFICITY,
        targets.SPECIFICITY_AT_SENSITIVITY,
        rates.SENSITIVITY,
        rates.SPECIFICITY,
        rates.PPV,
        rates.NPV,
        rates.ACCURACY,
        rates.F1,
        rates.PREDICTED_PREVALENCE,
        rates.NET_BENEFIT,
        probabilities.BRIER,
        probabilities.LOG_LOSS,
        probabilities.OBSERVED_EXPECTED,
    )
}
