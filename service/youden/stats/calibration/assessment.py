"""How well probabilities match outcomes (Brier 1950; Cox 1958, Biometrika 45:562)."""

import math
from dataclasses import dataclass

import numpy as np

from youden.stats.arrays import Floats, dot, ratio
from youden.stats.calibration.logistic import fit_line
from youden.stats.confusion.measures import DiagnosticMeasures, Methods
from youden.stats.confusion.table import ConfusionTable
from youden.stats.core.tally import Tally
from youden.stats.inference.intervals import Estimate, Wald, Wilson, effective_size, to_student
from youden.stats.inference.variance import Influence, Spread, centred, spread

LARGE_LOSS = 3.0
"""The log loss of one confident mistake, which a small sample may not have met yet."""


@dataclass(frozen=True, slots=True)
class Reliability:
    predicted: Floats
    observed: Floats
    lower: Floats
    upper: Floats
    share: Floats


class Calibration:
    """For a tally of probabilities. A given prevalence reweights the classes, and needs both."""

    def __init__(self, tally: Tally, prevalence: float | None, z: float) -> None:
        self.tally, self.prevalence, self.z = tally, prevalence, z
        self.scores = tally.scores(slice(None))
        totals = tally.positive.total, tally.negative.total
        self.scales = 1 / sum(totals), 1 / sum(totals)
        if prevalence is not None:
            self.scales = prevalence / totals[0], (1 - prevalence) / totals[1]
        self.shares = tally.positive.mass * self.scales[0], tally.negative.mass * self.scales[1]
        with np.errstate(divide="ignore"):
            self.losses = -np.log(self.scores), -np.log1p(-self.scores)
        # Only the ends can be 1 or 0. Certainty that is right costs nothing and tells nothing.
        first, last = int(self.scores[0] == 1), len(tally) - int(self.scores[-1] == 0)
        self.is_certain_and_wrong = self.shares[1][:first].any() or self.shares[0][last:].any()
        self.losses[1][:first] = self.losses[0][last:] = 0
        self.uncertain = slice(first, last)

    def brier(self) -> Estimate:
        value, variation = self._mean(np.square(1 - self.scores), np.square(self.scores))
        units = self._units(variation)
        size = effective_size(value, variation.variance, units, self._events(value, variation))
        interval = Wilson(min(value, 1.0), size, variation.df)
        return interval.estimate(self.z, variation.standard_error)

    def log_loss(self) -> Estimate:
        """A score interval for a variance in proportion to the mean, as of a count of mistakes."""
        if self.is_certain_and_wrong:
            return Estimate(math.inf)
        value, variation = self._mean(*self.losses)
        observed = variation.variance / value if value and variation.variance >= 0 else 0.0
        doubt = 1 / (1 + (self._events(value / LARGE_LOSS, variation) / 2) ** 2)
        dispersion = observed + doubt * max(LARGE_LOSS / self._units(variation) - observed, 0)
        pull = to_student(self.z, variation.df) ** 2 * dispersion
        upper = value + pull / 2 + math.sqrt(pull * (value + pull / 4))
        return Estimate(value, ratio(value * value, upper), upper, variation.standard_error)

    def line(self) -> tuple[Estimate, Estimate]:
        """The intercept with the slope held at 1, and the slope."""
        present = [share[self.uncertain] > 0 for share in self.shares]
        if self.is_certain_and_wrong or not all(flags.any() for flags in present):
            return Estimate(math.nan), Estimate(math.nan)
        logits = self.losses[1] - self.losses[0]
        intercept = self._last_coefficient(logits, free=1)
        firsts = [flags.argmax() for flags in present]
        lasts = [len(flags) - 1 - flags[::-1].argmax() for flags in present]
        if lasts[0] <= firsts[1] or lasts[1] <= firsts[0]:
            return intercept, Estimate(math.nan)  # separated classes have no finite slope
        logits -= logits[len(logits) // 2]  # the same slope, better conditioned
        return intercept, self._last_coefficient(logits, free=2)

    def curve(self, bins: int) -> Reliability:
        """Outcomes against predictions in bins of about equal mass; tied scores stay together."""
        mass = self.shares[0] + self.shares[1]
        starts = np.unique(
            np.searchsorted(mass.cumsum() - mass / 2, np.arange(bins) / bins - 1e-12)
        )
        starts = starts[starts < len(mass)]
        binned, methods = self.tally.merged(starts), Methods(self.z)
        # A bin's observed rate is the PPV of the test "falls in this bin".
        tests = (ConfusionTable.at(binned, index + 1, start=index) for index in range(len(starts)))
        rates = [
            DiagnosticMeasures(table, self.prevalence, methods).predictive_value(of_positive=True)
            for table in tests
        ]
        observed = np.array([(rate.value, rate.lower, rate.upper) for rate in rates], float).T
        share = np.add.reduceat(mass, starts)
        predicted = np.add.reduceat(mass * self.scores, starts) / share
        return Reliability(*(column[::-1].copy() for column in (predicted, *observed, share)))

    def _mean(self, of_positive: Floats, of_negative: Floats) -> tuple[float, Spread]:
        value = dot(self.shares[0], of_positive) + dot(self.shares[1], of_negative)
        return value, self._spread(of_positive - value, of_negative - value)

    def _spread(self, positive: Floats, negative: Floats) -> Spread:
        positive *= self.scales[0]
        negative *= self.scales[1]
        if self.prevalence is None:
            return spread(self.tally, Influence(positive, negative, pooled=True))
        return spread(self.tally, centred(self.tally, positive, negative))

    def _units(self, variation: Spread) -> float:
        """The effective number of independent units once the classes are weighted."""
        totals = self.tally.positive.total, self.tally.negative.total
        terms = zip(self.scales, totals, variation.sizes, strict=True)
        return 1 / sum((scale * total) ** 2 / size for scale, total, size in terms if total)

    def _events(self, rate: float, variation: Spread) -> float:
        rows = Spread(0.0, 0.0, (self.tally.positive.size, self.tally.negative.size))
        return self._units(rows) * rate / variation.design_effect

    def _last_coefficient(self, logits: Floats, free: int) -> Estimate:
        logits = logits[self.uncertain]
        hits, misses = (share[self.uncertain] for share in self.shares)
        line = fit_line(logits, hits, misses, free)
        if line is None:
            return Estimate(math.nan)
        value, direction = float(line.coefficients[-1]), np.linalg.inv(line.information)[-1]
        if self.prevalence is None and self.tally.is_plain:
            variance, df = direction[-1] * self.scales[0], math.inf  # the model's own, as glm's
        else:
            lever = direction[0] + (direction[1] * logits if free == 2 else 0)
            positive, negative = np.zeros(len(self.tally)), np.zeros(len(self.tally))
            positive[self.uncertain] = lever * (1 - line.fitted)
            negative[self.uncertain] = -lever * line.fitted
            variation = self._spread(positive, negative)
            # Small samples understate a sandwich variance, so the model's own is its floor.
            floor = direction[-1] / self._events(1.0, variation)
            variance, df = max(variation.variance, floor), variation.df
        error = math.sqrt(abs(variance))
        return Wald(value, error, df).estimate(self.z, error)
