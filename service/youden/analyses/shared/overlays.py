"""The curves that a comparison's figure lays over one another."""

from collections.abc import Iterable

import numpy as np

from youden.analyses.shared.curves import drawn_curve
from youden.analyses.shared.population import Population
from youden.data.dataset import Dataset
from youden.schemas.measuring import Measuring
from youden.schemas.results import Reply
from youden.stats.calibration.net_benefit import net_benefit
from youden.stats.core.curve import Curve

PERCENTS = np.arange(1, 100) / 100


def overlaid_curves(sides: Iterable[tuple[Dataset, int]], options: Measuring) -> Reply:
    """For each dataset and its direction, the curve that the measure is read from, if any."""
    kind, curves = options.definition.curve, []
    if kind is None:
        return {}
    for data, sign in sides:
        if kind != "decision":
            prevalence = Population.of(data, data.tally(sign), options).prevalence
            curves.append(drawn_curve(data, sign, prevalence))
        elif not data.is_predicted and (risks := data.as_probabilities()):
            curves.append(_decision_curve(risks, options))
        else:
            return {}
    return {"curves": curves}


def _decision_curve(data: Dataset, options: Measuring) -> Reply:
    tally = data.tally(1)
    prevalence = Population.of(data, tally, options).prevalence
    rates = Curve.of(tally).rates(tally.locate(PERCENTS)[0])
    return {
        "thresholds": PERCENTS,
        "net_benefit": net_benefit(*rates, prevalence, PERCENTS),
        "treat_all": net_benefit(1.0, 1.0, prevalence, PERCENTS),
    }
