"""Drift: the test of equal distributions, and what is estimated before labels arrive."""

from itertools import product

import numpy as np
from scipy.special import expit, ndtri
from scipy.stats import ks_2samp

from benchmarks.coverage.trials import Test, ask, cached, judged
from tests.support import dataset
from youden.analyses.drift import drift
from youden.data.budget import Budget
from youden.data.submission import Submission
from youden.ingest.summaries import summarised
from youden.stats.core.sample import Sample

DESIGNS = "plain", "ratings", "lognormal", "downsampled", "clusters", "uneven clusters", "summaries"
RISKS = {
    "logistic": lambda x: expit(1.5 * x - 1),
    "rare": lambda x: expit(1.5 * x - 4),
    "with a floor": lambda x: 0.05 + 0.6 * expit(4 * x - 3),
}
GRID = ndtri((np.arange(200_000) + 0.5) / 200_000)
CUT = 0.8
"""The input at which the model's score reaches its threshold."""


def score_of(inputs):
    """Far too sure of itself, and too high."""
    return expit(3 * inputs + 0.5)


def rows(generator, design, size, risk, shift=0.0):
    """Inputs are normal about `shift`. A score's chance of being positive never changes."""
    inputs, weights, clusters = generator.normal(size=size), None, None
    chances = generator.random(size)
    if design.endswith("clusters"):
        share = generator.lognormal(size=size // 10) if "uneven" in design else np.ones(size // 10)
        clusters = generator.choice(size // 10, size, p=share / share.sum())
        inputs = np.sqrt(0.3) * inputs + np.sqrt(0.7) * generator.normal(size=size // 10)[clusters]
        is_shared = generator.random(size) < 0.7
        chances = np.where(is_shared, generator.random(size // 10)[clusters], chances)
        clusters += generator.integers(2**20) * size
    inputs += shift
    positive = chances < RISKS[risk](inputs)
    scores = score_of(np.round(inputs) if design == "ratings" else inputs)
    if design == "lognormal":
        weights = generator.lognormal(size=size)
    if design in ("downsampled", "summaries"):
        kept = positive | (generator.random(size) < 0.2)
        positive, scores = positive[kept], scores[kept]
        weights = np.where(positive, 1.0, 5.0)
    data = dataset(Sample(positive, scores, weights, clusters=clusters))
    return (summarised(data) if design == "summaries" else data), scores


def replied(data, baseline, **options):
    return drift(Submission(data, baseline=Submission(baseline)), ask("drift", **options), Budget())


def distributions(generator, design, sizes, shift):
    data, scores = rows(generator, design, sizes[0], "logistic", shift / np.sqrt(min(sizes)))
    baseline, before = rows(generator, design, sizes[1], "logistic")
    p_value = replied(data, baseline)["p_value"]
    textbook = ks_2samp(scores, before, method="asymp").pvalue
    name = "Drift of independent rows" if design == "plain" else "Drift with ties or a design"
    return {name: Test(p_value, textbook, is_null_true=not shift)}


def truths(design, risk, shift):
    inputs = GRID + shift
    positive = RISKS[risk](inputs)
    scores, entry = np.unique(
        np.round(inputs) if design == "ratings" else inputs, return_inverse=True
    )
    positive, negative = np.bincount(entry, positive), np.bincount(entry, 1 - positive)
    tp, fp = positive[scores >= CUT].sum(), negative[scores >= CUT].sum()
    return {
        "auc": positive @ (negative.cumsum() - negative / 2) / positive.sum() / negative.sum(),
        "prevalence": positive.sum() / len(inputs),
        "sensitivity": tp / positive.sum(),
        "specificity": 1 - fp / negative.sum(),
        "ppv": tp / (tp + fp),
    }


def estimates(generator, design, risk, sizes, shift):
    data, _ = rows(generator, design, sizes[0], risk, shift)
    baseline, _ = rows(generator, design, sizes[1], risk)
    found = replied(data, baseline, threshold=float(score_of(CUT)))["estimated"]
    return {
        ("Estimated AUC" if name == "auc" else "Estimated prevalence and rates", name): judged(
            found[name], truth
        )
        for name, truth in cached(truths, design, risk, shift).items()
    }


STUDIES = {
    "drift_test": (
        distributions,
        product(DESIGNS, [(100, 100), (100, 2000), (2000, 2000)], (0, 4)),
    ),
    "drift_estimates": (
        estimates,
        [
            *product(("plain", "downsampled", "clusters"), RISKS, [(2000, 2000)], (-0.5, 1)),
            *product(("ratings", "lognormal"), ["logistic"], [(2000, 2000)], (0.5,)),
            *product(["plain"], RISKS, [(5000, 500), (200, 5000)], (0.5,)),
            *product(("plain", "summaries"), ["with a floor"], [(50_000, 50_000)], (1,)),
        ],
    ),
}
