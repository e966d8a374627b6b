"""The diagnostic measures of a confusion matrix, under each sampling design.

Three independent proportions fix the matrix: each class's rate and the prevalence. Whatever is
not itself a proportion or a ratio of two takes its interval from theirs.
"""

import math
from dataclasses import dataclass, replace
from itertools import combinations, product, starmap

import numpy as np

from youden.stats.confusion import formulas
from youden.stats.confusion.bayes import mapped, post_test_odds, predictive_value
from youden.stats.confusion.formulas import Formula
from youden.stats.confusion.proportions import Proportion, ProportionMethod
from youden.stats.confusion.ratios import Rate, RatioMethod, odds_ratio, rate_ratio
from youden.stats.confusion.table import FN, FP, TN, TP, Cells, ConfusionTable
from youden.stats.inference.intervals import Estimate

SIGNED = -1.0, 1.0
"""The bounds of a measure such as a correlation."""


@dataclass(frozen=True, slots=True)
class Methods:
    """How intervals are made, and how many normal deviates they reach."""

    z: float
    proportion: ProportionMethod = "auto"
    ratio: RatioMethod = "score"


class DiagnosticMeasures:
    """The measures of a matrix whose class sizes were random or fixed.

    `prevalence` is None for the table's own, NaN when it is unknown, and a `Proportion` when it
    was estimated from other cases.
    """

    def __init__(
        self, table: ConfusionTable, prevalence: Proportion | float | None, methods: Methods
    ) -> None:
        self.table, self.methods = table, methods
        self.is_cross_sectional = prevalence is None
        self.hit_rate = table.proportion((TP,), (FN,))
        self.alarm_rate = table.proportion((FP,), (TN,))
        self._positives = Rate(self.hit_rate, table.proportion((FN,), (TP,)))
        self._negatives = Rate(self.alarm_rate, table.proportion((TN,), (FP,)))
        if prevalence is None:
            prevalence = table.proportion((TP, FN), (FP, TN))
        self.share = prevalence if isinstance(prevalence, Proportion) else Proportion(prevalence)
        self._ratios: dict[bool, Estimate] = {}
        self._estimates: dict[tuple[float, ...], Estimate] = {}

    def proportion(self, proportion: Proportion) -> Estimate:
        """Its estimate, made once however many measures build on it."""
        key = proportion.value, proportion.size, proportion.df, proportion.variance
        if key not in self._estimates:
            self._estimates[key] = proportion.estimate(self.methods.proportion, self.methods.z)
        return self._estimates[key]

    def share_of(self, hits: Cells, misses: Cells) -> Estimate:
        """The share of some cells' rows that lie in `hits`."""
        return self.proportion(self.table.proportion(hits, misses))

    def likelihood_ratio(self, *, of_positive: bool) -> Estimate:
        """How many times as often positives have this result as negatives do."""
        if of_positive not in self._ratios:
            top, bottom = self._positives, self._negatives
            if not of_positive:
                top, bottom = top.opposite(), bottom.opposite()
            self._ratios[of_positive] = rate_ratio(top, bottom, self.methods.ratio, self.methods.z)
        return self._ratios[of_positive]

    def predictive_value(self, *, of_positive: bool) -> Estimate:
        """PPV or NPV. Unless it is a plain proportion, by Bayes' rule from the likelihood ratio."""
        direct = Estimate(math.nan)
        if self.is_cross_sectional:
            direct = self.share_of((TP,), (FP,)) if of_positive else self.share_of((TN,), (FN,))
            if self.table.is_plain or not 0 < self.share.value < 1:
                return direct
        factor = self.likelihood_ratio(of_positive=of_positive)
        odds = post_test_odds(self.proportion(self.share), factor)
        found = predictive_value(odds, of_positive=of_positive)
        if direct.lower is None or direct.upper is None:
            return found
        if found.lower is None or found.upper is None:
            return direct
        # Bayes' rule allows for heavy rows not drawn, and the share for weights tied to scores.
        return replace(
            direct, lower=min(direct.lower, found.lower), upper=max(direct.upper, found.upper)
        )

    def overall_share(self, hits: Cells, misses: Cells) -> Estimate:
        """A share of all rows, such as accuracy."""
        if self.is_cross_sectional:
            return self.share_of(hits, misses)
        return self.derived(lambda *cells: sum([cells[cell] for cell in hits]))

    def f1(self) -> Estimate:
        """F1 is a monotone function of TP / (TP + FP + FN), which in a sample is a proportion."""
        if not self.is_cross_sectional:
            return self.derived(formulas.f1)
        return mapped(self.share_of((TP,), (FP, FN)), lambda share: 2 * share / (1 + share))

    def lift(self) -> Estimate:
        """PPV over the prevalence."""
        if self.is_cross_sectional:
            return self.derived(formulas.lift, (0.0, math.inf))
        return mapped(self.predictive_value(of_positive=True), lambda ppv: ppv / self.share.value)

    def derived(
        self,
        formula: Formula,
        bounds: tuple[float, float] = (0.0, 1.0),
        share: Proportion | None = None,
    ) -> Estimate:
        """Move each proportion to its limits in turn, and add the effects in quadrature.

        For a difference this is Newcombe's (1998, Stat Med 17:873) square-and-add interval.
        """

        def evaluate(hit: float, alarm: float, positives: float) -> float:
            negatives = 1 - positives
            return formula(
                hit * positives, alarm * negatives, (1 - hit) * positives, (1 - alarm) * negatives
            )

        parts = self.hit_rate, self.alarm_rate, share or self.share
        centre = [part.value for part in parts]
        value = evaluate(*centre)
        if math.isnan(value):
            is_own = self.is_cross_sectional and share is None
            return Estimate(formula(*self.table.mass) if is_own else value)
        value = min(max(value, bounds[0]), bounds[1])  # rounding can leave it just outside
        if all(part.size == math.inf for part in parts):
            return Estimate(value)
        limits = [self._limits(part) for part in parts]
        if math.isinf(value):  # no effect is finite, so take the worst of all limits at once
            corners = [x for x in starmap(evaluate, product(*limits)) if not math.isnan(x)]
            return Estimate(value, min([value, *corners]), max([value, *corners]))
        effects = []
        for index, (lower, upper) in enumerate(limits):
            low, high = centre.copy(), centre.copy()
            low[index], high[index] = lower, upper
            effects.append((evaluate(*low) - value, evaluate(*high) - value))
        down, up = _in_quadrature(self._tied(parts), effects)
        return Estimate(value, max(value - down, bounds[0]), min(value + up, bounds[1]))

    def _tied(self, parts: tuple[Proportion, ...]) -> tuple[Proportion, ...]:
        """Weights that depend on the score tie each class's rate to the sample's prevalence.

        Each cell then stands for a cluster, whose influence grows as its squared weights' root.
        """
        table, is_own = self.table, self.is_cross_sectional and parts[2] is self.share
        if not is_own or table.is_plain or table.squared is None or table.by_cluster is not None:
            return parts
        hit, alarm, share = (part.value for part in parts)
        influences = np.sqrt(table.squared) * [
            [1 - hit, 0, -hit, 0],
            [0, 1 - alarm, 0, -alarm],
            [1 - share, -share, 1 - share, -share],
        ]
        return tuple(replace(part, by_cluster=influences[i]) for i, part in enumerate(parts))

    def _limits(self, part: Proportion) -> tuple[float, float]:
        estimate = self.proportion(part)
        if estimate.lower is None or estimate.upper is None:
            return part.value, part.value
        return estimate.lower, estimate.upper

    def all_measures(self) -> dict[str, Estimate]:
        """By their names in a reply."""
        # J does not depend on the prevalence, so any will do.
        youden_j = self.derived(formulas.youden_j, SIGNED, Proportion(0.5))
        return {
            "sensitivity": self.proportion(self.hit_rate),
            "specificity": self.proportion(self._negatives.miss),
            "false_positive_rate": self.proportion(self.alarm_rate),
            "false_negative_rate": self.proportion(self._positives.miss),
            "ppv": self.predictive_value(of_positive=True),
            "npv": self.predictive_value(of_positive=False),
            "lr_positive": self.likelihood_ratio(of_positive=True),
            "lr_negative": self.likelihood_ratio(of_positive=False),
            "diagnostic_odds_ratio": odds_ratio(
                self._positives, self._negatives, self.methods.ratio, self.methods.z
            ),
            "accuracy": self.overall_share((TP, TN), (FP, FN)),
            "balanced_accuracy": youden_j.rescaled(0.5, 0.5),
            "prevalence": self.proportion(self.share),
            "predicted_prevalence": self.overall_share((TP, FP), (FN, TN)),
            "youden_j": youden_j,
            "f1": self.f1(),
            "mcc": self.derived(formulas.mcc, SIGNED),
            "cohen_kappa": self.derived(formulas.cohen_kappa, SIGNED),
            "lift": self.lift(),
        }


def _in_quadrature(
    parts: tuple[Proportion, ...], effects: list[tuple[float, float]]
) -> tuple[float, float]:
    """The reach down and up, from each proportion's effects at its lower and its upper limit."""
    downs = [-min(0.0, at_lower, at_upper) for at_lower, at_upper in effects]
    ups = [max(0.0, at_lower, at_upper) for at_lower, at_upper in effects]
    down, up = math.hypot(*downs), math.hypot(*ups)
    if parts[0].by_cluster is None:
        return down, up
    slopes = [1 if at_upper >= at_lower else -1 for at_lower, at_upper in effects]
    ties = {
        (i, j): parts[i].correlation(parts[j]) * slopes[i] * slopes[j]
        for i, j in combinations(range(len(parts)), 2)
    }

    def tied(alone: float, reaches: list[float]) -> float:
        if not 0 < alone < math.inf:
            return alone
        shared = sum(
            [tie * reaches[i] / alone * reaches[j] / alone for (i, j), tie in ties.items()]
        )
        return alone * math.sqrt(max(1 + 2 * shared, 0))

    return tied(down, downs), tied(up, ups)
