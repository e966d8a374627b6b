"""Measures of many classes."""

from itertools import product

import numpy as np
from scipy.special import softmax

from benchmarks.coverage.trials import cached, judged, run
from youden.analyses.multiclass import multiclass
from youden.data.cases import Cases, ManyClasses
from youden.data.dataset import Dataset

SHARES = {
    "3 even": [1, 1, 1],
    "3 uneven": [8, 3, 1],
    "8 even": [1] * 8,
    "5 uneven": [6, 4, 2, 1, 1],
}
KINDS = {
    "Many classes: accuracies": ("accuracy", "balanced_accuracy", "top_k_accuracy"),
    "Many classes: F1, kappa, MCC": ("macro_f1", "cohen_kappa", "mcc"),
    "Many classes: mean AUCs": ("auc_macro", "auc_weighted", "auc_hand_till"),
    "Many classes: log loss": ("log_loss",),
}


def analysed(generator, classes, separation, design, units):
    """Some classes are easier than others, and neighbours are confused most."""
    shares = np.array(SHARES[classes]) / sum(SHARES[classes])
    places = np.arange(len(shares))
    clusters = np.arange(units).repeat(3 if design == "clusters" else 1)
    labels = generator.choice(len(shares), units, p=shares)[clusters]
    noise = generator.normal(size=(units, len(shares)))[clusters]
    noise = (noise + generator.normal(size=noise.shape)) / np.sqrt(2)
    signal = 0.3 ** abs(places - places[:, np.newaxis]) * np.linspace(0.8, 1.2, len(shares))
    scores = softmax(separation * (separation * signal[labels] + noise) + np.log(shares), axis=1)
    cases = Cases(
        ManyClasses(labels, list(map(str, places))),
        {str(place): np.ascontiguousarray(scores[:, place]) for place in places},
        generator.lognormal(0, 0.7, units) if design == "weights" else None,
        clusters=clusters if design == "clusters" else None,
    )
    return run(multiclass, Dataset("rows", cases), "multiclass")


def truths(classes, separation):
    return analysed(np.random.default_rng(0), classes, separation, "plain", 1_000_000)


def many_classes(generator, classes, separation, design, fewest):
    truth = cached(truths, classes, separation)
    result = analysed(generator, classes, separation, design, fewest * sum(SHARES[classes]))
    return {
        (kind, name): judged(result[name], truth[name].value, bounds=(-1, np.inf))
        for kind, names in KINDS.items()
        for name in names
    }


STUDIES = {
    "multiclass": (
        many_classes,
        product(SHARES, (0.7, 2, 4), ("plain", "weights", "clusters"), (20, 60)),
    )
}
