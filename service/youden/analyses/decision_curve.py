"""Net benefit at each threshold probability."""

import math

import numpy as np

from youden.analyses.shared.each_group import for_each_group
from youden.analyses.shared.endpoint import ROWS, Analysis
from youden.analyses.shared.notes import NO_SAMPLE_SIZE, explained, moved_threshold
from youden.analyses.shared.population import Population
from youden.analyses.shared.probabilities import probabilities
from youden.analyses.shared.provenance import provenance
from youden.data.budget import Budget, Cost
from youden.data.dataset import SCORED_FORMS, Dataset
from youden.data.submission import Needs
from youden.schemas.endpoints.decision_curve import DecisionCurveOptions, DecisionCurveResult
from youden.stats.arrays import Indices
from youden.stats.calibration.benefit_limits import BenefitLimits
from youden.stats.calibration.net_benefit import interventions_avoided, net_benefit
from youden.stats.core.curve import Curve
from youden.stats.core.tally import Tally
from youden.stats.inference.intervals import critical_value

PERCENTS = np.arange(1, 100) / 100
FEW_ENTRIES = 1000
"""Merging so few would take longer than it saves."""


def decision_curve(
    data: Dataset, options: DecisionCurveOptions, budget: Budget
) -> DecisionCurveResult:
    tally = probabilities(data).tally(1)
    population = Population.of(data, tally, options)
    asked = np.array(options.at_thresholds) if options.at_thresholds else PERCENTS
    points, used = tally.locate(asked)
    notes = []
    if (used != asked).any():
        notes.append(moved_threshold("thresholds"))
        # A threshold of 1 has infinite odds, so one that moved there keeps those that were asked.
        used = np.where(used < 1, used, asked)
    runs, points = _runs(tally, points)
    rates, prevalence = Curve.of(runs).rates(points), population.prevalence
    values, cause = net_benefit(*rates, prevalence, used), population.cause(tally)
    lower = upper = np.full(len(used), np.nan)
    if not tally.has_variance:
        cause = cause or NO_SAMPLE_SIZE
    elif not math.isnan(values[0]):
        limits = BenefitLimits(runs, points, used, population.given)
        lower, upper = limits.around(values, critical_value(options.confidence_level))
    result: DecisionCurveResult = {
        "thresholds": used,
        "net_benefit": values,
        "net_benefit_lower": lower,
        "net_benefit_upper": upper,
        "treat_all": net_benefit(1.0, 1.0, prevalence, used),
        "interventions_avoided": interventions_avoided(*rates, prevalence, used),
        **population.design(),
        "confidence_level": options.confidence_level,
        **provenance(data, tally, options, "empirical", notes),
    }
    return explained(result, cause)


def _runs(tally: Tally, points: Indices) -> tuple[Tally, Indices]:
    """The tally with no more entries than the points tell apart, and their places in it."""
    if len(tally) <= FEW_ENTRIES:
        return tally, points
    starts = np.union1d(0, points[points < len(tally)])
    return tally.merged(starts), starts.searchsorted(points)


def decision_curve_cost(data: Dataset, options: DecisionCurveOptions) -> Cost:
    return Cost(points=len(options.at_thresholds or PERCENTS))


ENDPOINT = Analysis(
    name="decision-curve",
    summary="Net benefit at each threshold probability",
    example=ROWS | {"at_thresholds": [0.1, 0.3, 0.5]},
    options=DecisionCurveOptions,
    result=DecisionCurveResult,
    analyse=for_each_group(decision_curve),
    needs=lambda options: Needs(SCORED_FORMS, probabilities=True),
    cost=decision_curve_cost,
)
