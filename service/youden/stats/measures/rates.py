"""The measures of a confusion matrix. Each is one weighted sum of its cells over another."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

import numpy as np

from youden.stats.calibration.benefit_limits import BenefitInterval
from youden.stats.confusion.measures import DiagnosticMeasures, Methods
from youden.stats.confusion.proportions import ProportionMethod
from youden.stats.confusion.table import FN, FP, TN, TP, ConfusionTable
from youden.stats.core.tally import Tally
from youden.stats.inference.intervals import Estimate, Interval
from youden.stats.inference.measured import Measured
from youden.stats.inference.mixture import Mixture, Terms
from youden.stats.inference.scales import UNIT, Bounds
from youden.stats.inference.variance import spread
from youden.stats.measures.definition import Measure, Setting

Weights: TypeAlias = tuple[float, float, float, float]
"""Of the cells TP, FP, FN and TN."""
Report: TypeAlias = Callable[[DiagnosticMeasures], Estimate]
ALL_CELLS: Weights = 1, 1, 1, 1
UP_TO_ONE: Bounds = -math.inf, 1.0


@dataclass(slots=True)
class _Reported(Interval):
    """The interval that `measures` reports, at any level."""

    value: float
    table: ConfusionTable
    prevalence: float | None
    report: Report
    method: ProportionMethod = "auto"

    def limits(self, z: float) -> tuple[float, float]:
        if not z:
            return self.value, self.value
        found = self.report(
            DiagnosticMeasures(self.table, self.prevalence, Methods(z, self.method))
        )
        if found.lower is None or found.upper is None:
            return math.nan, math.nan
        return min(found.lower, self.value), max(found.upper, self.value)


def _measure_matrix(
    tally: Tally,
    setting: Setting,
    *,
    top: Weights,
    bottom: Weights,
    report: Report | None,
    bounds: Bounds = UNIT,
) -> Measured:
    """`report` is None for net benefit, whose interval is the decision curve's."""
    point = setting.point
    if len(tally) > 2:  # only the side of the cut matters, and the bootstrap must not blur it
        tally = tally.merged(np.array([0, point] if 0 < point < len(tally) else [0]))
        point = min(point, 1)
    is_flagged = np.arange(len(tally)) < point

    def terms(weights: Weights) -> Terms:
        return (
            np.where(is_flagged, float(weights[TP]), weights[FN]),
            np.where(is_flagged, float(weights[FP]), weights[TN]),
        )

    mixture, table = Mixture(tally, setting.prevalence), ConfusionTable.at(tally, point)
    sums = terms(top), terms(bottom)
    influence = mixture.quotient(*sums)[1]
    # The rate of one class does not depend on how many the other has.
    influence.pooled &= bool((bottom[TP] or bottom[FN]) and (bottom[FP] or bottom[TN]))
    # Straight from the cells, so that 9 of 10 is the very number that `measures` reports.
    shares = np.array(table.mass) * (1 if setting.prevalence is None else mixture.scales * 2)
    divisor = float(shares @ bottom)
    value = min(float(shares @ top) / divisor, 1.0) if divisor else math.nan
    variation = spread(tally, influence)
    # A row that crosses the threshold moves from one of its class's cells to the other.
    slopes = np.subtract(top, np.multiply(value, bottom)) / (divisor or math.nan)
    classes = zip(
        abs(slopes[:2] - slopes[2:]), shares[:2] + shares[2:], variation.sizes, strict=True
    )
    one_row = max(float(step * share / size) for step, share, size in classes if share)
    statistic = mixture.statistic(lambda: sums)
    interval: Interval
    plain: Interval
    if report is None:
        assert setting.risk is not None
        interval = plain = BenefitInterval(value, tally, point, setting.risk, setting.prevalence)
    else:
        interval = reported = _Reported(value, table, setting.prevalence, report)
        # On Wilson's limits, a difference of proportions is Newcombe's (1998, Stat Med 17:873).
        plain = replace(reported, method="wilson")
    return Measured(
        tally,
        value,
        influence,
        variation,
        interval,
        statistic,
        one_row,
        None,
        bounds,
        recovered_from=plain,
    )


def measure_net_benefit(tally: Tally, setting: Setting) -> Measured:
    """Vickers and Elkin (2006): a false positive costs the odds of the threshold probability."""
    assert setting.risk is not None
    odds = setting.risk / (1 - setting.risk)
    return _measure_matrix(
        tally, setting, top=(1, -odds, 0, 0), bottom=ALL_CELLS, report=None, bounds=UP_TO_ONE
    )


def _quotient(
    top: Weights, bottom: Weights, report: Report
) -> Callable[[Tally, Setting], Measured]:
    return partial(_measure_matrix, top=top, bottom=bottom, report=report)


_of_population = partial(Measure, reads="predictions", takes=("prevalence",), classes="either")

SENSITIVITY = Measure(
    name="sensitivity",
    title="sensitivity",
    compute=_quotient((1, 0, 0, 0), (1, 0, 1, 0), lambda m: m.share_of((TP,), (FN,))),
    reads="predictions",
    classes="positive",
    counted=(1, 0, 0, 0),
)
SPECIFICITY = Measure(
    name="specificity",
    title="specificity",
    compute=_quotient((0, 0, 0, 1), (0, 1, 0, 1), lambda m: m.share_of((TN,), (FP,))),
    reads="predictions",
    classes="negative",
    counted=(0, 0, 0, 1),
)
PPV = _of_population(
    name="ppv",
    title="PPV",
    compute=_quotient((1, 0, 0, 0), (1, 1, 0, 0), lambda m: m.predictive_value(of_positive=True)),
    undefined="No row is predicted positive.",
)
NPV = _of_population(
    name="npv",
    title="NPV",
    compute=_quotient((0, 0, 0, 1), (0, 0, 1, 1), lambda m: m.predictive_value(of_positive=False)),
    undefined="No row is predicted negative.",
)
ACCURACY = _of_population(
    name="accuracy",
    title="accuracy",
    compute=_quotient((1, 0, 0, 1), ALL_CELLS, lambda m: m.overall_share((TP, TN), (FP, FN))),
    counted=(1, 0, 0, 1),
)
F1 = _of_population(
    name="f1",
    title="F1",
    compute=_quotient((2, 0, 0, 0), (2, 1, 1, 0), lambda m: m.f1()),
    undefined="No row is positive, or predicted to be.",
)
PREDICTED_PREVALENCE = _of_population(
    name="predicted_prevalence",
    title="predicted prevalence",
    compute=_quotient((1, 1, 0, 0), ALL_CELLS, lambda m: m.overall_share((TP, FP), (FN, TN))),
    better="neither",
    counted=(1, 1, 0, 0),
)
NET_BENEFIT = _of_population(
    name="net_benefit",
    title="net benefit",
    compute=measure_net_benefit,
    takes=("prevalence", "risk"),
    bounds=UP_TO_ONE,
    curve="decision",
)
