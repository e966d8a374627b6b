"""The measures of a confusion matrix."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
from scipy.special import ndtr, ndtri

from benchmarks.coverage.populations import draw
from benchmarks.coverage.trials import (
    CLUSTERED,
    COMPLEX,
    FROM_20,
    PLAIN,
    WEIGHTED,
    judged,
    run,
)
from tests.support import dataset
from youden.analyses.measures import measures

RATES = (0.5, 0.8, 0.95, 0.99)


def matrix(generator, sensitivity, specificity, prevalence, design, sizes):
    share = prevalence or sizes[0] / sum(sizes)
    sample, _ = draw(generator, design, *sizes, prevalence=None if prevalence else share)
    cuts = np.where(sample.positive, ndtri(1 - sensitivity), ndtri(specificity))
    data = dataset(replace(sample, scores=sample.scores > cuts))
    result = run(measures, data, "measures", prevalence=prevalence)
    methods = {"ratio_ci": "log", "proportion_ci": "wilson"}
    textbook = run(measures, data, "measures", prevalence=prevalence, **methods)
    tp, fn = share * sensitivity, share * (1 - sensitivity)
    fp, tn = (1 - share) * (1 - specificity), (1 - share) * specificity
    by_chance = (tp + fp) * share + (fn + tn) * (1 - share)
    ratios = "Likelihood ratios (textbook: log)"
    predictive = (
        "PPV, NPV at a prevalence (textbook: Mercaldo)" if prevalence else "PPV, NPV in the sample"
    )
    truths = {
        "sensitivity": ("Sensitivity, specificity", sensitivity),
        "specificity": ("Sensitivity, specificity", specificity),
        "lr_positive": (ratios, sensitivity / (1 - specificity)),
        "lr_negative": (ratios, (1 - sensitivity) / specificity),
        "diagnostic_odds_ratio": ("Odds ratio (textbook: log)", tp * tn / (fp * fn)),
        "ppv": (predictive, tp / (tp + fp)),
        "npv": (predictive, tn / (tn + fn)),
        "accuracy": ("Accuracy, predicted prevalence", tp + tn),
        "predicted_prevalence": ("Accuracy, predicted prevalence", tp + fp),
        "youden_j": ("Youden's J, balanced accuracy", sensitivity + specificity - 1),
        "f1": ("F1", 2 * tp / (2 * tp + fp + fn)),
        "cohen_kappa": ("Cohen's kappa", (tp + tn - by_chance) / (1 - by_chance)),
        "lift": ("Lift", sensitivity / (tp + fp)),
        "mcc": (
            "MCC",
            (tp * tn - fp * fn) / math.sqrt((tp + fp) * share * (1 - share) * (tn + fn)),
        ),
    }
    return {
        (name, field): judged(result[field], truth, textbook[field] if "textbook" in name else None)
        for field, (name, truth) in truths.items()
    }


def top_rows(generator, separation, share_flagged, design, sizes):
    """The truth is the population's at the threshold that the sample gave."""
    share = sizes[0] / sum(sizes)
    sample, _ = draw(generator, design, *sizes, prevalence=share)
    data = dataset(replace(sample, scores=sample.scores + separation * sample.positive))
    top_k = max(round(share_flagged * sample.mass().sum()), 1)
    result = run(measures, data, "measures", top_k=top_k)
    cut = result["threshold_used"]
    sensitivity, alarms = ndtr(separation - cut), ndtr(-cut)
    lift = sensitivity / (share * sensitivity + (1 - share) * alarms)
    truths = {
        "sensitivity": sensitivity,
        "specificity": 1 - alarms,
        "ppv": lift * share,
        "lift": lift,
    }
    name = "Rates and lift at the threshold of the top rows"
    return {(name, field): judged(result[field], truth) for field, truth in truths.items()}


STUDIES = {
    "top rows": (top_rows, product((1, 2.5), (0.1, 0.3), PLAIN + COMPLEX, FROM_20[:3])),
    "matrix": (matrix, product(RATES, (*RATES, 0.995), (None, 0.02), PLAIN, FROM_20)),
    "matrix designs": (
        matrix,
        product((0.6, 0.9), (0.8, 0.97), (None, 0.02), WEIGHTED + CLUSTERED, FROM_20[::2]),
    ),
}
