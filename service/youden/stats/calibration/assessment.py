"""How well probabilities match outcomes (Brier 1950; Cox 1958, Biometrika 45:562)."""

import math
from dataclasses import dataclass

import numpy as np

from youden.stats.arrays import Floats
from youden.stats.calibration.logistic import fit_line
from youden.stats.calibration.losses import Losses
from youden.stats.confusion.measures import DiagnosticMeasures, Methods
from youden.stats.confusion.table import ConfusionTable
from youden.stats.core.tally import Tally
from youden.stats.inference.intervals import Estimate, Wald
from youden.stats.inference.measured import Measured
from youden.stats.inference.mixture import Mixture
from youden.stats.inference.variance import spread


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
        self.mixture = Mixture(tally, prevalence)
        self.scales = self.mixture.scales
        self.shares = tally.positive.mass * self.scales[0], tally.negative.mass * self.scales[1]
        with np.errstate(divide="ignore"):
            self.losses = -np.log(self.scores), -np.log1p(-self.scores)
        # Only the ends can be 1 or 0. Certainty that is right costs nothing and tells nothing.
        first, last = int(self.scores[0] == 1), len(tally) - int(self.scores[-1] == 0)
        self.is_certain_and_wrong = self.shares[1][:first].any() or self.shares[0][last:].any()
        self.losses[1][:first] = self.losses[0][last:] = 0
        self.uncertain = slice(first, last)

    def brier(self) -> Estimate:
        return self._estimate(Losses(self.tally, self.prevalence).brier())

    def log_loss(self) -> Estimate:
        return self._estimate(Losses(self.tally, self.prevalence).log_loss())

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

    def _estimate(self, measured: Measured) -> Estimate:
        if not math.isfinite(measured.value):
            return Estimate(measured.value)
        return measured.default.estimate(self.z, measured.spread.standard_error)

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
            variation = spread(self.tally, self.mixture.influence(positive, negative))
            # Small samples understate a sandwich variance, so the model's own is its floor.
            floor = direction[-1] / self.mixture.events(1.0, variation)
            variance, df = max(variation.variance, floor), variation.df
        error = math.sqrt(abs(variance))
        return Wald(value, error, df).estimate(self.z, error)
