"""Calibration."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
from scipy.special import expit

from benchmarks.coverage.populations import QUANTILES, population
from benchmarks.coverage.trials import (
    COMPLEX,
    FROM_20,
    PLAIN,
    cached,
    judged,
    run,
    sampled,
)
from tests.support import dataset
from youden.analyses.calibration import calibration


def probabilities(generator, target, slope, design, sizes):
    """Scores whose logits are the true ones divided by `slope`."""
    people, share = population("normal 1", target), sizes[0] / sum(sizes)
    sample = sampled(generator, people, design, sizes, share).sample
    data = dataset(replace(sample, scores=predicted(people, share, slope, sample.scores)))
    result = run(calibration, data, "calibration", bins=3)
    brier, log_loss = cached(true_losses, people, share, slope)
    found = {
        "Brier score": judged(result["brier"], brier),
        "Log loss": judged(result["log_loss"], log_loss, bounds=(0, math.inf)),
        "Calibration slope": judged(result["slope"], slope, bounds=(-math.inf, math.inf)),
    }
    if slope == 1:
        found["Calibration intercept"] = judged(
            result["intercept"], 0, bounds=(-math.inf, math.inf)
        )
    return found


def predicted(people, share, slope, scores):
    return expit(
        (people.shift * (scores - people.shift / 2) + math.log(share / (1 - share))) / slope
    )


def true_losses(people, share, slope):
    negative, positive = (
        predicted(people, share, slope, people.scores(QUANTILES, p)) for p in (0, 1)
    )
    return [
        share * loss(positive).mean() + (1 - share) * loss(1 - negative).mean()
        for loss in (lambda right: (1 - right) ** 2, lambda right: -np.log(right))
    ]


STUDIES = {
    "calibration": (probabilities, product((0.7, 0.85, 0.95), (1, 0.6), PLAIN + COMPLEX, FROM_20)),
}
