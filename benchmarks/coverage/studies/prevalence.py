"""Prevalence from an imperfect test, predictive values at a surveyed one, and bands of scores."""

from dataclasses import replace
from itertools import product

import numpy as np
from scipy.special import ndtr

from benchmarks.coverage.populations import draw
from benchmarks.coverage.trials import COMPLEX, FROM_20, PLAIN, ask, judged
from tests.support import dataset
from youden.analyses.likelihood_ratios import likelihood_ratios
from youden.analyses.predictive_values import predictive_values
from youden.analyses.prevalence import prevalence
from youden.data.budget import Budget
from youden.data.submission import Submission
from youden.schemas.endpoints.predictive_values import PredictiveValuesRequest
from youden.schemas.endpoints.prevalence import PrevalenceRequest

TESTS = (0.7, 0.8), (0.8, 0.995), (0.95, 0.95), (0.99, 0.7)
"""Sensitivities with specificities."""
VALIDATIONS = None, (20, 20), (20, 200), (200, 20), (200, 1000)
PREVALENCES = 0.005, 0.1, 0.5, 0.9
CUTS = -0.5, 0.5, 1.5, 2.5


def _validated(generator, rates, sizes):
    """The rates as a study of these sizes finds them; without one, they are known."""
    if sizes is None:
        return {"sensitivity": rates[0], "specificity": rates[1]}
    found = generator.binomial(sizes, rates) / sizes
    names = "sensitivity", "specificity", "n_positive", "n_negative"
    return dict(zip(names, (*found, *sizes), strict=True))


def _bayes(share, sensitivity, specificity):
    tp, tn = share * sensitivity, (1 - share) * specificity
    flagged = tp + 1 - share - tn
    return flagged, {"ppv": tp / flagged, "npv": tn / (1 - flagged)}


def survey(generator, share, rates, tested, sizes):
    test, (flagged, truths) = _validated(generator, rates, sizes), _bayes(share, *rates)
    if test["sensitivity"] + test["specificity"] <= 1:  # refused
        return {}
    counts = {"test_positive": int(generator.binomial(tested, flagged)), "n_tested": tested}
    result = prevalence(PrevalenceRequest(**counts, **test), Budget())
    return {"True prevalence": judged(result["prevalence"], share)} | {
        ("PPV, NPV in a survey", field): judged(result[field], truth)
        for field, truth in truths.items()
    }


def surveyed_prevalence(generator, share, rates, surveyed, sizes):
    found = {"prevalence": generator.binomial(surveyed, share) / surveyed, "prevalence_n": surveyed}
    request = PredictiveValuesRequest(**found, **_validated(generator, rates, sizes))
    result = predictive_values(request, Budget())
    return {
        ("PPV, NPV at an estimated prevalence", field): judged(result[field], truth)
        for field, truth in _bayes(share, *rates)[1].items()
    }


def bands(generator, separation, given, design, sizes):
    share = given or sizes[0] / sum(sizes)
    sample, _ = draw(generator, design, *sizes, prevalence=None if given else share)
    data = dataset(replace(sample, scores=sample.scores + separation * sample.positive))
    options = ask("likelihood-ratios", cuts=CUTS, prevalence=given)
    found = likelihood_ratios(Submission(data), options, Budget())["intervals"]
    edges = np.array([-np.inf, *CUTS, np.inf])
    ratios = np.diff(ndtr(edges - separation)) / np.diff(ndtr(edges))
    outcomes = {}
    for index, (band, ratio) in enumerate(zip(found, ratios, strict=True)):
        chance = share * ratio / (share * ratio + 1 - share)
        outcomes["A band's likelihood ratio", index] = judged(band["likelihood_ratio"], ratio)
        outcomes["A band's probability", index] = judged(band["post_test_probability"], chance)
    return outcomes


STUDIES = {
    "survey": (survey, product(PREVALENCES[:3], TESTS, (40, 2000), VALIDATIONS)),
    "surveyed prevalence": (
        surveyed_prevalence,
        product(PREVALENCES, TESTS, (20, 1000), VALIDATIONS[:3]),
    ),
    "bands": (bands, product((1, 2), (None, 0.02), PLAIN + COMPLEX, FROM_20[::2])),
}
