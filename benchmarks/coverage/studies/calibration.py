"""Calibration and net benefit."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
from scipy.special import entr, expit, logit

from benchmarks.coverage.populations import QUANTILES, population
from benchmarks.coverage.studies.unknown_classes import HORIZON, hazard, risk
from benchmarks.coverage.trials import (
    COMPLEX,
    FROM_20,
    PLAIN,
    Interval,
    cached,
    judged,
    run,
    sampled,
)
from tests.support import dataset
from youden.analyses.calibration import calibration
from youden.analyses.decision_curve import decision_curve
from youden.data.cases import SCORE, Cases, FollowUp, TwoClasses
from youden.data.dataset import Dataset

REAL = -math.inf, math.inf
PLACES = 0.1, 0.5, 0.9
"""The curves are judged at these quantiles of the population's scores."""


def probabilities(generator, target, slope, design, sizes):
    """Scores whose logits are the true ones divided by `slope`."""
    people, share, options = population("normal 1", target), sizes[0] / sum(sizes), {}
    if design == "case-control":
        share = options["prevalence"] = share / 5
        sample = sampled(generator, people, "plain", sizes).sample
    elif design == "negatives sampled":
        share /= 5
        sample = sampled(generator, people, "plain", sizes, share).sample
    else:
        sample = sampled(generator, people, design, sizes, share).sample
    data = dataset(replace(sample, scores=predicted(people, share, slope, sample.scores)))
    return judge(data, cached(binormal_truths, people, share, slope), slope, "", **options)


def unknown_classes(generator, strength, rate, design, fewest):
    """Calibrated risks by a horizon. `fewest` is about how many known rows a class has."""
    truth = cached(survival_truths, strength, rate)
    rows = round(fewest / min(0.7 * truth["prevalence"], 0.4 * (1 - truth["prevalence"])))
    markers = generator.normal(size=rows)
    onset = generator.exponential(1 / hazard(markers, strength, rate))
    if design == "censored":
        lost = generator.exponential(1.2, rows)
        outcome = FollowUp(onset <= lost, np.minimum(onset, lost), HORIZON)
    else:
        is_known = generator.random(rows) < 0.25 + 0.7 * expit(2 * markers)
        outcome = TwoClasses(onset <= HORIZON, is_known, is_adjusted=True)
    data = Dataset("rows", Cases(outcome, {SCORE: risk(markers, strength, rate)}))
    return judge(data, truth, 1, ", censored or adjusted")


def judge(data, truth, slope, suffix, **options):
    result = run(calibration, data, "calibration", bins=1, **options)
    found = {
        name + suffix: judged(result[field], truth[field], bounds=bounds)
        for name, field, bounds in (
            ("Brier score", "brier", (0, 1)),
            ("Scaled Brier score", "scaled_brier", (-math.inf, 1)),
            ("Log loss", "log_loss", (0, math.inf)),
            ("Normalized entropy", "normalized_entropy", (0, math.inf)),
            ("Observed over expected", "observed_expected", (0, math.inf)),
        )
    }
    found["Calibration slope" + suffix] = judged(result["slope"], slope, bounds=REAL)
    if slope == 1:
        found["Calibration intercept" + suffix] = judged(result["intercept"], 0, bounds=REAL)
    smooth = result["smooth"]
    curve = run(decision_curve, data, "decision-curve", at_thresholds=truth["at"], **options)
    for index, (place, at) in enumerate(zip(PLACES, truth["at"], strict=True)):
        benefit = (curve[f"net_benefit{end}"][index] for end in ("", "_lower", "_upper"))
        found["Net benefit" + suffix, place] = Interval(truth["net_benefit"][index], *benefit)
        if len(smooth["predicted"]):
            point = np.abs(logit(smooth["predicted"]) - logit(at)).argmin()
            observed = (smooth[field][point] for field in ("observed", "lower", "upper"))
            true_risk = expit(slope * logit(smooth["predicted"][point]))
            # The point moves from sample to sample, so it is the error that is judged.
            errors = (value - true_risk for value in observed)
            found["Smooth calibration curve" + suffix, place] = Interval(0, *errors)
    return found


def predicted(people, share, slope, scores):
    return expit(
        (people.shift * (scores - people.shift / 2) + math.log(share / (1 - share))) / slope
    )


def binormal_truths(people, share, slope):
    scores = [predicted(people, share, slope, people.scores(QUANTILES, p)) for p in (1, 0)]
    positive = np.repeat([1.0, 0.0], len(QUANTILES))
    mass = np.repeat([share, 1 - share], len(QUANTILES)) / len(QUANTILES)
    return truths(np.concatenate(scores), mass * positive, mass * (1 - positive))


def survival_truths(strength, rate):
    risks = risk(QUANTILES, strength, rate).clip(max=1 - 1e-16)
    return truths(risks, risks / len(risks), (1 - risks) / len(risks))


def truths(scores, positive, negative):
    """Of a population with these shares of each class at these scores."""
    share = positive.sum()
    brier = positive @ (1 - scores) ** 2 + negative @ scores**2
    log_loss = -positive @ np.log(scores) - negative @ np.log1p(-scores)
    at = np.quantile(scores, PLACES, weights=positive + negative, method="inverted_cdf")
    return {
        "prevalence": share,
        "brier": brier,
        "scaled_brier": 1 - brier / (share * (1 - share)),
        "log_loss": log_loss,
        "normalized_entropy": log_loss / (entr(share) + entr(1 - share)),
        "observed_expected": share / ((positive + negative) @ scores),
        "at": Thresholds(at.tolist()),
        "net_benefit": [(positive - negative * t / (1 - t))[scores >= t].sum() for t in at],
    }


class Thresholds(list):
    """A list that can be the key of cached options."""

    def __hash__(self):
        return hash(tuple(self))


DESIGNS = (*PLAIN, *COMPLEX, "case-control", "negatives sampled")
STUDIES = {
    "calibration": (probabilities, product((0.7, 0.85, 0.95), (1, 0.6), DESIGNS, FROM_20)),
    "calibration with unknown classes": (
        unknown_classes,
        product((0.5, 1.2), (0.15, 0.6), ("censored", "adjusted"), (20, 100)),
    ),
}
