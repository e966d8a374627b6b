"""The precision-recall curve and average precision."""

import math

import numpy as np

from youden.analyses.shared.curves import curve_cost, model_thresholds
from youden.analyses.shared.each_group import for_each_group
from youden.analyses.shared.endpoint import ROWS, Analysis
from youden.analyses.shared.inference import (
    binned,
    infer,
    interval_cost,
    interval_options,
    refuse_intervals_of_model,
    zero_width,
)
from youden.analyses.shared.notes import explained
from youden.analyses.shared.population import Population
from youden.analyses.shared.provenance import provenance
from youden.data.budget import Budget, Cost
from youden.data.dataset import Dataset
from youden.data.submission import Needs
from youden.schemas.endpoints.precision_recall import PrecisionRecallOptions, PrecisionRecallResult
from youden.stats.core.curve import Curve
from youden.stats.discrimination.precision_recall import measure_average_precision, precision_at
from youden.stats.inference.intervals import Estimate


def precision_recall(
    data: Dataset, options: PrecisionRecallOptions, budget: Budget
) -> PrecisionRecallResult:
    model = data.model(options.sign)
    tally = None if model else data.tally(options.sign)
    population = Population.of(data, tally, options)
    cause, prevalence = population.cause(tally), population.prevalence
    average, measured = Estimate(math.nan), None
    thresholds = recall = precision = np.zeros(0)
    # The point that predicts no row positive has no precision, so each curve starts after it.
    most = options.max_points and options.max_points + 1
    if model:
        refuse_intervals_of_model(options)
        thresholds = model_thresholds(model, most)[1:]
        fpr, recall = model.rates(thresholds)
        precision = precision_at(fpr, recall, prevalence)
        if not cause:
            average = Estimate(model.average_precision(prevalence))
    elif tally:
        curve = Curve.of(tally)
        points = curve.thinned(most)[1:]
        thresholds, (fpr, recall) = tally.thresholds(points), curve.rates(points)
        if population.given is None:
            precision = precision_at(
                curve.false_positives[points], curve.true_positives[points], 0.5
            )
        else:
            precision = precision_at(fpr, recall, prevalence)
        del curve
        if not cause:
            measured = measure_average_precision(tally, population.given)
            average = infer(measured, options, budget)[0]
    notes = zero_width(average, "average_precision")
    result: PrecisionRecallResult = {
        "precision": precision,
        "recall": recall,
        "thresholds": thresholds,
        "average_precision": average,
        **population.design(),
        **interval_options(options, tally),
        **provenance(data, tally, options, "binormal" if model else "empirical", notes),
        **binned(measured),
    }
    return explained(result, cause)


def precision_recall_cost(data: Dataset, options: PrecisionRecallOptions) -> Cost:
    curve = curve_cost(data, options.max_points, options.sign)
    return curve + interval_cost(data, options, options.sign)


ENDPOINT = Analysis(
    name="precision-recall",
    summary="The precision-recall curve and average precision",
    example=ROWS,
    options=PrecisionRecallOptions,
    result=PrecisionRecallResult,
    analyse=for_each_group(precision_recall),
    needs=lambda options: Needs(bytes_per_row=112),
    cost=precision_recall_cost,
)
