"""What trials share. A trial returns, for each quantity, an `Interval` or a `Test`."""

import math
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from scipy.special import ndtri

from benchmarks.coverage.populations import draw
from tests.support import dataset
from youden.analyses.auc import auc_result
from youden.analyses.shared.area import analyse_area
from youden.data.budget import Budget
from youden.engine.catalogue import endpoint

Z = ndtri(0.975)
PLAIN = ("plain",)
WEIGHTED = "weights lognormal", "weights 1 or 10", "weights by score"
CLUSTERED = "clusters 0.2", "clusters 0.9", "mixed 0.5", "uneven 0.5"
COMPLEX = "weights lognormal", "clusters 0.9", "mixed 0.5"
FEW_SHAPES = "normal 1", "normal 2", "exponential", "ratings 1"
FROM_20 = (20, 20), (20, 200), (50, 50), (200, 200)
FROM_10 = (10, 10), (10, 200), (200, 10), (25, 25), (20, 400), (50, 50), (50, 1000), (100, 100)
LARGE = (400, 400), (400, 8000), (1000, 1000)


class Interval(NamedTuple):
    """One sample's estimate, its default limits and the textbook's; NaN where there are none."""

    truth: float
    value: float
    lower: float
    upper: float
    textbook_lower: float = math.nan
    textbook_upper: float = math.nan


class Test(NamedTuple):
    """One sample's p-values. Where the null is false, their rejections are the power."""

    p_value: float
    textbook_p_value: float = math.nan
    is_null_true: bool = True


@cache
def ask(kind, **chosen):
    return endpoint(kind).options(**chosen)


def run(analysis, data, kind, **chosen):
    return analysis(data, ask(kind, **chosen), Budget())


def analyse_auc(data, options, budget):
    return auc_result(analyse_area(data, options, budget), data, options, budget)


def judged(estimate, truth, textbook=None, bounds=(0, 1)):
    """Unless another estimate is given, the textbook's interval is Wald's, clipped."""
    if estimate.value is None or math.isnan(estimate.value):
        return None
    limits = ()
    if textbook is not None:
        limits = textbook.lower, textbook.upper
    elif estimate.standard_error is not None:
        reach = Z * estimate.standard_error
        limits = max(estimate.value - reach, bounds[0]), min(estimate.value + reach, bounds[1])
    return Interval(truth, estimate.value, estimate.lower, estimate.upper, *limits)


def sampled(generator, people, design, sizes, prevalence=None):
    sample, _ = draw(generator, design, *sizes, prevalence=prevalence)
    return dataset(replace(sample, scores=people.scores(sample.scores, sample.positive)))


@cache
def cached(function, *arguments):
    return function(*arguments)
