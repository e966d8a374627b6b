"""Net benefit at each threshold probability."""

import numpy as np

from youden.analyses.shared.endpoint import ROWS, Analysis, for_each_group
from youden.analyses.shared.notes import explained, moved_threshold
from youden.analyses.shared.population import Population
from youden.analyses.shared.probabilities import probabilities
from youden.analyses.shared.provenance import provenance
from youden.data.budget import Budget, Cost
from youden.data.dataset import SCORED_FORMS, Dataset
from youden.data.submission import Needs
from youden.schemas.endpoints.decision_curve import DecisionCurveOptions, DecisionCurveResult
from youden.stats.calibration.net_benefit import net_benefit
from youden.stats.core.curve import Curve

PERCENTS = np.arange(1, 100) / 100


def decision_curve(
    data: Dataset, options: DecisionCurveOptions, budget: Budget
) -> DecisionCurveResult:
    tally = probabilities(data).tally(1)
    population = Population.of(data, tally, options)
    asked = np.array(options.at_thresholds) if options.at_thresholds else PERCENTS
    points, used = tally.locate(asked)
    notes = [moved_threshold("thresholds")] if (used != asked).any() else []
    # A threshold of 1 has infinite odds, so one that moved there keeps the odds that were asked.
    used = np.where(used < 1, used, asked)
    result: DecisionCurveResult = {
        "thresholds": used,
        "net_benefit": net_benefit(*Curve.of(tally).rates(points), population.prevalence, used),
        "treat_all": net_benefit(1.0, 1.0, population.prevalence, used),
        **population.design(),
        **provenance(data, tally, options, "empirical", notes),
    }
    return explained(result, population.cause(tally))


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
