"""Comparisons with a baseline.

The test of two AUCs was tuned on plain samples of other sizes than these, with normal, skewed and
five-point scores. The other kinds of ratings, the designs and the real data only judge it.
"""

import math
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
from scipy.special import expit, ndtr, ndtri
from scipy.stats import rankdata
from sklearn.metrics import roc_auc_score

from benchmarks.coverage.populations import QUANTILES, draw, population
from benchmarks.coverage.trials import COMPLEX, PLAIN, Test, Z, ask, judged, run
from tests.support import dataset, reference_rows
from youden.analyses.compare import compare
from youden.analyses.shared.measurement import take_measure
from youden.data.budget import Budget
from youden.data.submission import Submission
from youden.stats.core.sample import Sample
from youden.stats.measures import MEASURES

LIKE = [(shape, shape) for shape in ("normal 1", "left-skewed", "ratings 2", "screening ratings")]
CROSSING = [("normal 1", "normal 2"), ("ratings 0.5", "ratings 2"), ("exponential", "normal 0.5")]
AUCS = (0.75, 0.75), (0.88, 0.88), (0.96, 0.96), (0.7, 0.85), (0.85, 0.93), (0.92, 0.97)
SIZES = (25, 25), (35, 60), (120, 80), (25, 250)
UNEQUAL = "unequal"
"""In place of a correlation: unpaired, with a baseline five times as large."""
MARKERS = {
    "wdbc": ("malignant", "1", ("worst_perimeter", "mean_radius", "mean_texture", "prob")),
    "asah": ("outcome", "Poor", ("wfns", "s100b", "ndka")),
    "oasis": ("GOLD_Lesions", "1", ("FLAIR", "T2", "prob")),
}
SETTINGS = {"region": {"max_fpr": 0.2}, "target": {"target": 0.8}}


def judged_difference(submission, truth, name, detail="", **chosen):
    """`truth` is at most 0. Both one-sided tests are judged at their edge: a margin of -truth."""
    result = run(compare, submission, "compare", alternative="greater", margin=-truth, **chosen)
    found, greater = result["difference"], result["p_value"]
    if math.isnan(found.value):
        return {}
    error = found.standard_error or 1e-300
    outcomes = {f"Difference of {name}": judged(found, truth, bounds=(-np.inf, np.inf))}
    equal = 1 - (not found.lower <= 0 <= found.upper), 1 - (abs(found.value) > Z * error)
    if not truth:
        return outcomes | {f"Test: {name} are equal{detail}": Test(*equal)}
    wald = ndtr((truth - found.value) / error)
    return outcomes | {
        f"Test: {name} differ{detail}": Test(*equal, is_null_true=False),
        (f"Test: {name}, one-sided with a margin{detail}", "greater"): Test(greater, wald),
        (f"Test: {name}, one-sided with a margin{detail}", "less"): Test(1 - greater, 1 - wald),
    }


def two_sides(generator, scorers, correlation, design, sizes, prevalence=None):
    """`correlation` is that of the two scores of one row; None for unpaired samples."""
    sample, noise = draw(generator, design, *sizes, prevalence=prevalence)
    scored = replace(sample, scores=scorers[0](sample.scores, sample.positive))
    if correlation in (None, UNEQUAL):
        times = 5 if correlation == UNEQUAL else 1
        other, _ = draw(generator, design, *(times * size for size in sizes), prevalence=prevalence)
        other.scores = scorers[1](other.scores, other.positive)
        if other.clusters is not None:
            other.clusters = other.clusters + sum(sizes)  # none is shared
        return Submission(dataset(scored), baseline=Submission(dataset(other)))
    deviates = correlation * sample.scores + math.sqrt(1 - correlation**2) * noise
    return Submission(dataset(scored, scorers[1](deviates, sample.positive)))


def two_aucs(generator, shapes, targets, correlation, design, sizes):
    first, second = map(population, shapes, targets)
    submission = two_sides(generator, (first.scores, second.scores), correlation, design, sizes)
    truth = 0.0 if targets[0] == targets[1] else first.auc - second.auc
    detail = ", like curves" if shapes[0] == shapes[1] else ", crossing curves"
    if design != "plain":
        detail = ", weighted or clustered"
    outcomes = judged_difference(submission, truth, "AUCs", detail)
    if truth and design == "plain" and max(sizes) <= 2 * min(sizes) and correlation != UNEQUAL:
        outcomes["Test: AUCs differ, classes within 1:2"] = outcomes[f"Test: AUCs differ{detail}"]
    return outcomes


@cache
def real_pair(file, pair):
    """The classes, two markers' ranks with the weaker first, and the difference of their AUCs."""
    label, value, markers = MARKERS[file]
    rows = reference_rows(f"{file}.csv")
    positive = np.array([row[label] == value for row in rows])
    ranks = [rankdata([float(row[markers[index]]) for row in rows]) for index in pair]
    ranks.sort(key=lambda scores: roc_auc_score(positive, scores))
    aucs = [roc_auc_score(positive, scores) for scores in ranks]
    return positive, np.array(ranks), aucs[0] - aucs[1]


def real_aucs(generator, file, pair, is_null, is_paired, sizes):
    """Rows drawn from a real study. Swapping each row's two ranks at random makes the null true."""
    positive, ranks, truth = real_pair(file, pair)

    def drawn():
        classes = np.flatnonzero(positive), np.flatnonzero(~positive)
        rows = np.concatenate(list(map(generator.choice, classes, sizes)))
        side = generator.integers(2, size=len(rows)) if is_null else 0
        return positive[rows], ranks[side, rows], ranks[1 - side, rows]

    labels, first, second = drawn()
    submission = Submission(dataset(Sample(labels, first), second if is_paired else None))
    if not is_paired:
        labels, _, second = drawn()
        submission.baseline = Submission(dataset(Sample(labels, second)))
    return judged_difference(submission, 0.0 if is_null else truth, "AUCs", ", real data")


@cache
def risk_model(auc, prevalence):
    """Calibrated risks from normal deviates."""
    shift, prior = math.sqrt(2) * ndtri(auc), math.log(prevalence / (1 - prevalence))
    return lambda deviates, positive: expit(prior + shift * (deviates + shift * (positive - 0.5)))


def options_of(name, prevalence):
    measure, chosen = MEASURES[name], {"measure": name}
    for taken in measure.takes:
        chosen |= SETTINGS.get(taken, {})
    return chosen | ({"threshold": prevalence} if measure.reads == "predictions" else {})


@cache
def true_value(name, auc, prevalence):
    """The measure of the whole population, as evenly spaced quantiles stand for it."""
    positive = np.repeat([True, False], len(QUANTILES))
    risks = risk_model(auc, prevalence)(np.tile(QUANTILES, 2), positive)
    data = dataset(Sample(positive, risks, np.where(positive, prevalence, 1 - prevalence)))
    options = ask("compare", ci_method="none", **options_of(name, prevalence))
    return take_measure(data, options, 1, options.threshold, Budget()).estimate.value


def two_measures(generator, name, targets, correlation, design, sizes):
    share = sizes[0] / sum(sizes)
    targets = sorted(targets, key=lambda auc: true_value(name, auc, share))
    truth = true_value(name, targets[0], share) - true_value(name, targets[1], share)
    scorers = [risk_model(auc, share) for auc in targets]
    submission = two_sides(generator, scorers, correlation, design, sizes, share)
    kind = {"ranks": "other measures of ranks", "predictions": "measures of predictions"}
    title = kind.get(MEASURES[name].reads, "measures of probabilities")
    # O:E is 1 for every calibrated model, but for the rounding of the quantiles.
    truth = 0.0 if name == "observed_expected" else truth
    return judged_difference(submission, truth, title, **options_of(name, share))


OTHERS = [name for name in MEASURES if name not in ("auc", "concordance")]
REAL_PAIRS = [
    ("wdbc", (0, 1)),
    ("wdbc", (2, 3)),
    ("asah", (0, 1)),
    ("asah", (1, 2)),
    ("oasis", (0, 2)),
]
STUDIES = {
    "difference": (
        two_aucs,
        product(LIKE + CROSSING, AUCS, (None, UNEQUAL, 0.6, 0.9), PLAIN, SIZES),
    ),
    "difference designs": (
        two_aucs,
        product(LIKE[:1], AUCS, (None, 0.9), COMPLEX, ((20, 20), (50, 50), (20, 200))),
    ),
    "difference real": (
        real_aucs,
        [
            (*pair, *rest)
            for pair in REAL_PAIRS
            for rest in product((True, False), (True, False), SIZES)
        ],
    ),
    "other differences": (
        two_measures,
        product(
            OTHERS,
            ((0.75, 0.75), (0.93, 0.93), (0.8, 0.92)),
            (None, UNEQUAL, 0.9),
            PLAIN,
            ((30, 30), (30, 270), (150, 150)),
        ),
    ),
}
