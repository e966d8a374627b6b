"""The diagnostic measures of a confusion matrix, under each sampling design.

Three independent proportions fix the matrix: each class's rate and the prevalence. Whatever is
not itself a proportion or a ratio of two takes its interval from theirs.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product, starmap
from typing import TypeAlias

from youden.stats.arrays import ratio
from youden.stats.confusion.proportions import Proportion, ProportionMethod
from youden.stats.confusion.ratios import RatioMethod, odds_ratio, rate_ratio
from youden.stats.confusion.table import FN, FP, TN, TP, Cells, ConfusionTable
from youden.stats.inference.intervals import Estimate

Formula: TypeAlias = Callable[[float, float, float, float], float]
"""A function of the cells TP, FP, FN and TN."""


def _f1(tp: float, fp: float, fn: float, tn: float) -> float:
    return ratio(2 * tp, 2 * tp + fp + fn)


def _mcc(tp: float, fp: float, fn: float, tn: float) -> float:
    scale = math.sqrt((tp + fp) * (fn + tn)) * math.sqrt((tp + fn) * (fp + tn))
    return (tp * tn - fp * fn) / scale if scale else math.nan


def _youden_j(tp: float, fp: float, fn: float, tn: float) -> float:
    return ratio(tp, tp + fn) - ratio(fp, fp + tn)


def _log(value: float) -> float:
    return math.log(value) if value else -math.inf


def _probability(odds: float) -> float:
    return 1.0 if odds == math.inf else odds / (1 + odds)


def _mapped(estimate: Estimate, change: Callable[[float], float]) -> Estimate:
    """The estimate of a monotone function of it."""
    assert estimate.value is not None
    if estimate.lower is None or estimate.upper is None:
        return Estimate(change(estimate.value))
    return Estimate(change(estimate.value), *sorted(map(change, (estimate.lower, estimate.upper))))


@dataclass(frozen=True, slots=True)
class Methods:
    z: float
    proportion: ProportionMethod = "wilson"
    ratio: RatioMethod = "score"


class DiagnosticMeasures:
    """The measures of a matrix whose class sizes were random or fixed.

    `prevalence` is None for the table's own, and NaN when it is unknown.
    """

    def __init__(self, table: ConfusionTable, prevalence: float | None, methods: Methods) -> None:
        self.table, self.methods = table, methods
        self.is_cross_sectional = prevalence is None
        self.hit_rate = table.proportion((TP,), (FN,))
        self.alarm_rate = table.proportion((FP,), (TN,))
        self.share = (
            table.proportion((TP, FN), (FP, TN)) if prevalence is None else Proportion(prevalence)
        )
        self._ratios: dict[bool, Estimate] = {}

    def proportion(self, proportion: Proportion) -> Estimate:
        if not proportion.size < math.inf:
            return Estimate(proportion.value)
        interval = proportion.interval(self.methods.proportion)
        return interval.estimate(self.methods.z, math.sqrt(proportion.variance))

    def share_of(self, hits: Cells, misses: Cells) -> Estimate:
        return self.proportion(self.table.proportion(hits, misses))

    def likelihood_ratio(self, *, of_positive: bool) -> Estimate:
        if of_positive not in self._ratios:
            cells = ((TP,), (FN,)), ((FP,), (TN,))
            rates = [self.table.proportion(*pair[:: 1 if of_positive else -1]) for pair in cells]
            self._ratios[of_positive] = rate_ratio(
                rates[0], rates[1], self.methods.ratio, self.methods.z
            )
        return self._ratios[of_positive]

    def predictive_value(self, *, of_positive: bool) -> Estimate:
        """PPV or NPV. Unless it is a plain proportion, by Bayes' rule from the likelihood ratio."""
        direct = Estimate(math.nan)
        if self.is_cross_sectional:
            direct = self.share_of(*(((TP,), (FP,)) if of_positive else ((TN,), (FN,))))
            if self.table.is_plain or not 0 < self.share.value < 1:
                return direct
        odds = self._post_test_odds(self.likelihood_ratio(of_positive=of_positive))
        if odds.value is None or math.isnan(odds.value):
            return Estimate(math.nan)
        found = _mapped(odds, _probability if of_positive else lambda x: 1 / (1 + x))
        if (
            found.lower is None
            or found.upper is None
            or direct.lower is None
            or direct.upper is None
        ):
            return found
        # Bayes' rule allows for heavy rows not drawn, and the share for weights tied to scores.
        return replace(
            direct, lower=min(direct.lower, found.lower), upper=max(direct.upper, found.upper)
        )

    def _post_test_odds(self, likelihood_ratio: Estimate) -> Estimate:
        prior = _mapped(self.proportion(self.share), lambda share: ratio(share, 1 - share))
        prior_odds = prior.value
        assert prior_odds is not None
        odds = _mapped(likelihood_ratio, lambda factor: factor * prior_odds)
        if odds.value is None or odds.lower is None or odds.upper is None:
            return odds
        if prior.lower is None or prior.upper is None:
            return odds
        # The two factors' errors add in quadrature on the log scale (Zou and Donner 2008).
        if not 0 < odds.value < math.inf:
            lower, upper = prior.lower / prior_odds, prior.upper / prior_odds
            return Estimate(odds.value, odds.lower * lower, odds.upper * upper)
        down = math.hypot(_log(odds.lower / odds.value), _log(prior.lower / prior_odds))
        up = math.hypot(_log(odds.upper / odds.value), _log(prior.upper / prior_odds))
        return Estimate(odds.value, odds.value * math.exp(-down), ratio(odds.value, math.exp(-up)))

    def overall_share(self, hits: Cells, misses: Cells) -> Estimate:
        """A share of all rows, such as accuracy."""
        if self.is_cross_sectional:
            return self.share_of(hits, misses)
        return self.derived(lambda *cells: sum([cells[cell] for cell in hits]))

    def derived(
        self,
        formula: Formula,
        bounds: tuple[float, float] = (0.0, 1.0),
        share: Proportion | None = None,
    ) -> Estimate:
        """Move each proportion to its limits in turn, and add the effects in quadrature.

        For a difference this is Newcombe's (1998, Stat Med 17:873) square-and-add interval.
        """
        parts = self.hit_rate, self.alarm_rate, share or self.share
        centre = [part.value for part in parts]

        def evaluate(*proportions: float) -> float:
            hit, alarm, positives = proportions
            negatives = 1 - positives
            return formula(
                hit * positives, alarm * negatives, (1 - hit) * positives, (1 - alarm) * negatives
            )

        value = evaluate(*centre)
        if math.isnan(value) and self.is_cross_sectional and share is None:
            return Estimate(formula(*self.table.mass))
        if math.isnan(value) or self.table.squared is None:
            return Estimate(value)
        limits = [part.steady_limits(self.methods.proportion, self.methods.z) for part in parts]
        if math.isinf(value):  # no effect is finite, so take the worst of all limits at once
            corners = [x for x in starmap(evaluate, product(*limits)) if not math.isnan(x)]
            return Estimate(value, min([value, *corners]), max([value, *corners]))
        # For each proportion, its effect at the limit that lowers the value and at the other.
        down, up, slopes = [], [], []
        for index, pair in enumerate(limits):
            low, high = (
                evaluate(*centre[:index], limit, *centre[index + 1 :]) - value for limit in pair
            )
            down.append(min(0.0, low, high))
            up.append(max(0.0, low, high))
            slopes.append(1 if high >= low else -1)
        reaches = []
        for effects in (down, up):
            square = sum([effect * effect for effect in effects])
            if self.table.by_cluster is not None and square < math.inf:
                for i, j in ((0, 1), (0, 2), (1, 2)):
                    tie = parts[i].correlation(parts[j]) * slopes[i] * slopes[j]
                    square += 2 * tie * effects[i] * effects[j]
            reaches.append(math.sqrt(max(square, 0)))
        return Estimate(
            value, max(value - reaches[0], bounds[0]), min(value + reaches[1], bounds[1])
        )

    def all_measures(self) -> dict[str, Estimate]:
        # J does not depend on the prevalence, so any will do.
        youden_j = self.derived(_youden_j, (-1.0, 1.0), Proportion(0.5))
        return {
            "sensitivity": self.proportion(self.hit_rate),
            "specificity": self.share_of((TN,), (FP,)),
            "false_positive_rate": self.proportion(self.alarm_rate),
            "false_negative_rate": self.share_of((FN,), (TP,)),
            "ppv": self.predictive_value(of_positive=True),
            "npv": self.predictive_value(of_positive=False),
            "lr_positive": self.likelihood_ratio(of_positive=True),
            "lr_negative": self.likelihood_ratio(of_positive=False),
            "diagnostic_odds_ratio": odds_ratio(
                self.hit_rate, self.alarm_rate, self.methods.ratio, self.methods.z
            ),
            "accuracy": self.overall_share((TP, TN), (FP, FN)),
            "balanced_accuracy": _mapped(youden_j, lambda j: (1 + j) / 2),
            "prevalence": self.proportion(self.share),
            "predicted_prevalence": self.overall_share((TP, FP), (FN, TN)),
            "youden_j": youden_j,
            "f1": self._f1(),
            "mcc": self.derived(_mcc, (-1.0, 1.0)),
        }

    def _f1(self) -> Estimate:
        if not self.is_cross_sectional:
            return self.derived(_f1)
        # F1 is a monotone function of TP / (TP + FP + FN), which is a proportion.
        return _mapped(self.share_of((TP,), (FP, FN)), lambda share: 2 * share / (1 + share))


def measures_by_prediction(
    table: ConfusionTable, predicted_prevalence: float, methods: Methods
) -> dict[str, Estimate]:
    """With the numbers of predictions fixed, truth and prediction trade places."""
    swap = [TP, FN, FP, TN]
    transposed = ConfusionTable(
        [table.mass[cell] for cell in swap],
        None if table.squared is None else [table.squared[cell] for cell in swap],
        None if table.by_cluster is None else table.by_cluster[swap],
        table.is_plain,
    )
    mirror = DiagnosticMeasures(transposed, predicted_prevalence, methods)
    measures = mirror.all_measures()
    for first, second in (
        ("sensitivity", "ppv"),
        ("specificity", "npv"),
        ("prevalence", "predicted_prevalence"),
    ):
        measures[first], measures[second] = measures[second], measures[first]

    def on_log_scale(formula: Formula) -> Estimate:
        logged = mirror.derived(lambda *cells: _log(formula(*cells)), (-math.inf, math.inf))
        return _mapped(logged, lambda x: math.inf if x > 700 else math.exp(x))

    youden_j = mirror.derived(lambda tp, fn, fp, tn: _youden_j(tp, fp, fn, tn), (-1.0, 1.0))
    return measures | {
        "false_positive_rate": _mapped(measures["specificity"], lambda rate: 1 - rate),
        "false_negative_rate": _mapped(measures["sensitivity"], lambda rate: 1 - rate),
        "lr_positive": on_log_scale(lambda tp, fn, fp, tn: ratio(tp * (fp + tn), fp * (tp + fn))),
        "lr_negative": on_log_scale(lambda tp, fn, fp, tn: ratio(fn * (fp + tn), tn * (tp + fn))),
        "youden_j": youden_j,
        "balanced_accuracy": _mapped(youden_j, lambda j: (1 + j) / 2),
    }
