"""Censored follow-up, labels that are missing by design, and samples that share clusters."""

from dataclasses import replace
from itertools import product

import numpy as np
from scipy.special import expit

from benchmarks.coverage.populations import QUANTILES, draw, population
from benchmarks.coverage.trials import Test, analyse_auc, cached, judged, run
from tests.support import dataset
from youden.analyses.calibration import calibration
from youden.analyses.compare import compare
from youden.analyses.concordance import concordance
from youden.analyses.measures import measures
from youden.data.cases import BASELINE, SCORE, Cases, FollowUp, TwoClasses
from youden.data.dataset import Dataset
from youden.data.submission import Submission

HORIZON = 1.0
MARKERS = QUANTILES[50::100]


def hazard(markers, strength, rate):
    return rate * np.exp(strength * markers)


def risk(markers, strength, rate):
    return -np.expm1(-HORIZON * hazard(markers, strength, rate))


def truths(strength, rate, censoring):
    """By summing over all pairs of evenly spaced markers; times are exponential."""
    risks, hazards = risk(MARKERS, strength, rate), hazard(MARKERS, strength, rate)
    is_above = (1 + np.sign(MARKERS[:, np.newaxis] - MARKERS)) / 2
    both = hazards[:, np.newaxis] + hazards

    def concordant(is_first):
        return (is_first * is_above).sum() / is_first.sum()

    return {
        "auc": concordant(np.outer(risks, 1 - risks)),
        "harrell": concordant(hazards[:, np.newaxis] / (both + 2 * censoring)),
        "uno": concordant(hazards[:, np.newaxis] / both * -np.expm1(-HORIZON * both)),
        "prevalence": risks.mean(),
        "sensitivity": risks[MARKERS >= 0].sum() / risks.sum(),
        "specificity": (1 - risks)[MARKERS < 0].sum() / (1 - risks).sum(),
        "ppv": risks[MARKERS >= 0].mean(),
        "brier": (risks * (1 - risks)).mean(),
    }


def censored(generator, strength, rate, censoring, cluster_size, fewest):
    """`fewest` is about how many rows the smaller class of known outcome has."""
    truth = cached(truths, strength, rate, censoring)
    shares = (
        truth["prevalence"] * np.exp(-censoring / 2),
        (1 - truth["prevalence"]) / np.exp(censoring),
    )
    units = round(fewest / min(shares))
    clusters = np.arange(units).repeat(cluster_size)
    markers, other = np.sqrt(0.5) * (generator.normal(size=(2, units))[:, clusters]) + np.sqrt(
        0.5
    ) * generator.normal(size=(2, len(clusters)))
    onset = generator.exponential(1 / hazard(markers, strength, rate))
    lost = generator.exponential(1 / censoring, len(markers))
    outcome = FollowUp(onset <= lost, np.minimum(onset, lost), HORIZON)
    design = {"clusters": clusters if cluster_size > 1 else None}
    data = Dataset("rows", Cases(outcome, {SCORE: risk(markers, strength, rate)}, **design))
    ranked = Dataset("rows", Cases(outcome, {SCORE: markers}, **design))  # high risks round to 1
    found = run(concordance, ranked, "concordance")
    at = run(measures, data, "measures", threshold=risk(0.0, strength, rate))
    # Two markers that are equally good, with errors of their own.
    twins = {SCORE: markers + other / 2, BASELINE: markers - other / 2}
    pair = Submission(Dataset("rows", Cases(outcome, twins, **design)))
    return {
        "AUC at a horizon": judged(run(analyse_auc, data, "auc")["auc"], truth["auc"]),
        "Harrell's C": judged(found["harrell"], truth["harrell"]),
        "Uno's C": judged(found["uno"], truth["uno"]),
        "Brier score at a horizon": judged(
            run(calibration, data, "calibration", bins=1)["brier"], truth["brier"]
        ),
        **{
            ("Risk, rates and PPV at a horizon", name): judged(at[name], truth[name])
            for name in ("prevalence", "sensitivity", "specificity", "ppv")
        },
        "Test: AUCs at a horizon are equal": Test(run(compare, pair, "compare")["p_value"]),
        "Test: Uno's Cs are equal": Test(
            run(compare, pair, "compare", measure="concordance")["p_value"]
        ),
    }


def verified(generator, shape, target, policy, prevalence, fewest):
    """`fewest` is about how many labelled rows the smaller class has."""
    people = population(shape, target)
    cut = float(people.scores(np.array(0.8), False))
    rows = round(fewest / min(prevalence * 0.6, (1 - prevalence) * 0.3))
    positive = generator.random(rows) < prevalence
    scores = people.scores(generator.normal(size=rows), positive)
    chance = (
        np.where(scores >= cut, 0.9, 0.2) if policy == "step" else 0.15 + 0.8 * expit(scores - cut)
    )
    outcome = TwoClasses(positive, generator.random(rows) < chance, is_adjusted=True)
    data = Dataset("rows", Cases(outcome, {SCORE: scores}))
    at = run(measures, data, "measures", threshold=cut)
    flagged = [cached(share_from, people, side, cut) for side in (True, False)]
    rates = {"sensitivity": flagged[0], "specificity": 1 - flagged[1], "prevalence": prevalence}
    return {
        "AUC, adjusted for missing labels": judged(
            run(analyse_auc, data, "auc")["auc"], people.auc
        ),
        **{
            ("Rates, adjusted for missing labels", name): judged(at[name], truth)
            for name, truth in rates.items()
        },
    }


def share_from(people, positive, threshold):
    return (people.scores(QUANTILES, positive) >= threshold).mean()


def shared_clusters(generator, target, correlation, drop, sizes):
    """Each cluster's rows are dealt between the data and its baseline."""
    sample, _ = draw(generator, f"clusters {correlation}", *sizes)
    sides = []
    for parity, people in enumerate(population("normal 1", target - fall) for fall in (drop, 0)):
        rows = slice(parity, None, 2)
        positive = sample.positive[rows]
        scores = people.scores(sample.scores[rows], positive)
        own = replace(sample, positive=positive, scores=scores, clusters=sample.clusters[rows])
        sides.append(dataset(own))
    result = run(compare, Submission(sides[0], baseline=Submission(sides[1])), "compare")
    name = "Test: AUCs of samples that share clusters" + (" differ" if drop else " are equal")
    return {name: Test(result["p_value"], is_null_true=not drop)}


STUDIES = {
    "censored": (censored, product((0.5, 1.5, 3), (0.15, 0.8), (0.3, 1), (1, 3), (20, 100))),
    "verified": (
        verified,
        product(
            ("normal 1", "normal 2", "ratings 1"),
            (0.7, 0.9),
            ("step", "smooth"),
            (0.1, 0.4),
            (20, 100),
        ),
    ),
    "shared clusters": (
        shared_clusters,
        product((0.7, 0.9), (0.2, 0.9), (0, 0.08), ((20, 20), (100, 100))),
    ),
}
