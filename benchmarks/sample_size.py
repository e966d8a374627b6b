"""The real power at the sizes that `sample-size` gives: python -m benchmarks.sample_size

Studies of normal scores go through the statistics that `auc`, `compare` and `measures` run. The
last column is the power at the largest size that would make the answer more than 15%, and more
than two cases, too large.
"""

import argparse
import math
from functools import cache

import numpy as np
from scipy import stats

from youden.analyses.sample_size import sample_size
from youden.data.budget import Budget
from youden.schemas.endpoints.sample_size import SampleSizeRequest
from youden.stats.confusion.proportions import Proportion
from youden.stats.core.counting import tally_rows
from youden.stats.core.sample import Sample
from youden.stats.discrimination.auc import measure_auc
from youden.stats.inference.difference import difference_interval
from youden.stats.inference.variance import spread_of_rows

ONE_SIDED = {"alternative": "greater"}
PLANS = [
    *({"auc": auc} for auc in (0.6, 0.7, 0.8, 0.9, 0.95, 0.99)),
    {"auc": 0.75, "power": 0.95, "alpha": 0.01, "negatives_per_positive": 4},
    {"auc": 0.85, "power": 0.9, "negatives_per_positive": 0.25, **ONE_SIDED},
    {"auc": 0.8, "prevalence": 0.05},
    {"auc": 0.92, "prevalence": 0.3},
    {"auc": 0.85, "null_auc": 0.75},
    {"auc": 0.96, "null_auc": 0.9, "power": 0.9, "negatives_per_positive": 3},
    {"auc": 0.85, "baseline_auc": 0.78, "correlation": 0.6},
    {"auc": 0.97, "baseline_auc": 0.92, "correlation": 0.8},
    {"auc": 0.97, "baseline_auc": 0.92, "correlation": 0.8, "negatives_per_positive": 10},
    {"auc": 0.65, "baseline_auc": 0.9, "correlation": 0, "power": 0.9},
    {"auc": 0.9, "baseline_auc": 0.75, "correlation": 0.5, "prevalence": 0.15},
    {"auc": 0.85, "baseline_auc": 0.85, "correlation": 0.7, "margin": 0.07, **ONE_SIDED},
    {"auc": 0.97, "baseline_auc": 0.97, "correlation": 0.95, "margin": 0.1, **ONE_SIDED},
    {"sensitivity": 0.9, "null_sensitivity": 0.8},
    {"sensitivity": 0.95, "null_sensitivity": 0.7, "power": 0.9, **ONE_SIDED},
    {"sensitivity": 0.9, "null_sensitivity": 0.75, "prevalence": 0.1},
    {"sensitivity": 0.99, "null_sensitivity": 0.8, "prevalence": 0.4},
    {"specificity": 0.999, "null_specificity": 0.99},
    {"specificity": 0.55, "null_specificity": 0.5, "alpha": 0.01},
]


def deviate_needed(request):
    return stats.norm.isf(request.alpha / (2 if request.alternative == "two_sided" else 1))


def area_test_rejects(request, z, generator, positives, negatives):
    if not (positives and negatives):
        return False
    labels = np.arange(positives + negatives) < positives
    noise = generator.normal(size=(2, len(labels)))

    def measured(auc, errors):
        scores = errors + labels * _separation(auc)
        return measure_auc(tally_rows(Sample(labels, scores), 1, keep_rows=True))

    first = measured(request.auc, noise[0])
    if request.baseline_auc is None:
        return first.default.deviate(request.null_auc or 0.5) > z
    tie = request.correlation
    second = measured(request.baseline_auc, tie * noise[0] + math.sqrt(1 - tie**2) * noise[1])
    by_row = first.influence.by_row(first.tally) - second.influence.by_row(second.tally)
    joint = spread_of_rows(first.tally, by_row, pooled=False)
    deviate = difference_interval(first, second, "auto", joint)[0].deviate(-request.margin)
    return (abs(deviate) if request.alternative == "two_sided" else deviate) > z


@cache
def _separation(auc):
    return math.sqrt(2) * stats.norm.ppf(auc)


def power_of_rate(request, size):
    """Exact: the chance that the default interval lies above the null."""
    rate = request.sensitivity or request.specificity
    null, z = request.null_sensitivity or request.null_specificity, deviate_needed(request)
    for hits in range(size, 0, -1):
        if Proportion(hits / size, size).interval().limits(z)[0] <= null:
            return stats.binom.sf(hits, size, rate)
    return stats.binom.sf(0, size, rate)


def real_power(request, answer, trials, share=1.0):
    """At this share of the answer's sizes."""
    generator = np.random.default_rng(1)
    positives, negatives, total = (
        math.ceil(share * (answer[name] or 0) - 1e-9)
        for name in ("n_positive", "n_negative", "n_total")
    )
    drawn = np.full(trials, positives)
    if request.prevalence is None:
        total = positives + negatives
    else:
        drawn = generator.binomial(total, request.prevalence, trials)
    if request.auc is None:
        sizes, counts = np.unique(
            drawn if request.sensitivity else total - drawn, return_counts=True
        )
        return np.average([power_of_rate(request, int(n)) for n in sizes], weights=counts)
    z = deviate_needed(request)
    return np.mean([area_test_rejects(request, z, generator, n, total - n) for n in drawn])


def checked(plan, trials):
    """The request, its answer, the real power, and the power of a size that is too much smaller."""
    request = SampleSizeRequest(**plan)
    answer = sample_size(request, Budget())
    fewer = min(size for size in (answer["n_positive"], answer["n_negative"]) if size)
    share = max(min(fewer - 3, math.ceil(fewer / 1.15) - 1), 0) / fewer
    return request, answer, *(real_power(request, answer, trials, part) for part in (1.0, share))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=3000, help="for each size")
    trials = parser.parse_args().trials
    print("| Plan | Positives | Negatives | Total | Asked | Real power | With too few |")
    print("| --- |" + " ---: |" * 6)
    for plan in PLANS:
        request, answer, *powers = checked(plan, trials)
        cells = [", ".join(f"{name} {value}" for name, value in plan.items() if name != "power")]
        cells += [str(answer[name] or "") for name in ("n_positive", "n_negative", "n_total")]
        cells += [f"{100 * power:.1f}" for power in (request.power, *powers)]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
