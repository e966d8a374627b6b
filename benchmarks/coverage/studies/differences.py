"""Comparisons with a baseline."""

import math
from dataclasses import replace
from itertools import product

from scipy.special import ndtri

from benchmarks.coverage.populations import QUANTILES, draw, population
from benchmarks.coverage.trials import (
    COMPLEX,
    FEW_SHAPES,
    FROM_20,
    PLAIN,
    Test,
    Z,
    cached,
    judged,
    run,
    sampled,
)
from tests.support import dataset
from youden.analyses.compare import compare
from youden.data.submission import Submission

PAIRS = (0.5, 0.5), (0.8, 0.8), (0.95, 0.95), (0.7, 0.85), (0.9, 0.99)


def difference(generator, measure, shape, targets, correlation, design, sizes):
    """`correlation` is that of the two scores of one row; None for unpaired samples."""
    first, second = (population(shape, target) for target in targets)
    chosen, truths = {"measure": measure}, [first.auc, second.auc]
    share = sizes[0] / sum(sizes) if measure == "average_precision" else None
    if measure == "partial_auc":
        chosen["max_fpr"], truths = 0.2, [cached(p.partial_auc, 0.2) for p in (first, second)]
    elif measure == "average_precision":
        truths = [cached(people.average_precision, share) for people in (first, second)]
    elif measure == "sensitivity":
        chosen["threshold"], truths = 0.5, [cached(sensitivity_at, p, 0.5) for p in (first, second)]
    if correlation is None:
        data, other = (sampled(generator, p, design, sizes, share) for p in (first, second))
        submission = Submission(data, baseline=Submission(other))
    else:
        sample, noise = draw(generator, design, *sizes, prevalence=share)
        deviates = correlation * sample.scores + math.sqrt(1 - correlation**2) * noise
        scores, baseline = (
            first.scores(sample.scores, sample.positive),
            second.scores(deviates, sample.positive),
        )
        submission = Submission(dataset(replace(sample, scores=scores), baseline))
    truth = truths[0] - truths[1]
    # The null is true, and at its edge: a one-sided test whose margin is the real drop.
    if truth:
        chosen |= {
            "alternative": "less" if generator.random() < 0.5 else "greater",
            "margin": -truth,
        }
    result = run(compare, submission, "compare", **chosen)
    found, name = result["difference"], "AUCs" if measure == "auc" else "the other measures"
    if math.isnan(found.value):
        return {}
    deviate = (found.value - truth) / (found.standard_error or 1e-300)
    if truth:
        wald = deviate * (1 if chosen["alternative"] == "greater" else -1) > ndtri(0.95)
        test = f"Test: {name}, {chosen['alternative']} with a margin"
    else:
        wald, test = abs(deviate) > Z, f"Test: {name} are equal"
    return {
        f"Difference of {name}": judged(found, truth, bounds=(-1, 1)),
        test: Test(result["p_value"], 1 - wald),
    }


def sensitivity_at(people, threshold):
    return (people.scores(QUANTILES, True) >= threshold).mean()


STUDIES = {
    "difference": (
        difference,
        product(["auc"], FEW_SHAPES[1:], PAIRS, (None, 0.5, 0.95), PLAIN + COMPLEX, FROM_20[:3]),
    ),
    "other differences": (
        difference,
        product(
            ("partial_auc", "average_precision", "sensitivity"),
            ["normal 1"],
            PAIRS,
            (None, 0.5, 0.95),
            PLAIN,
            FROM_20,
        ),
    ),
}
