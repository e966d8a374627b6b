"""The Brier score (Brier 1950), the log loss, and observed over expected events."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import TypeAlias

import numpy as np

from youden.caching import cached_property
from youden.stats.arrays import Floats, Indices, changes, dot, ratio
from youden.stats.core.curve import Curve
from youden.stats.core.tally import Tally
from youden.stats.inference.intervals import (
    Interval,
    Wilson,
    doubt,
    effective_size,
    to_student,
)
from youden.stats.inference.measured import MOST_CELLS, Measured, Statistic
from youden.stats.inference.mixture import Mixture, Terms
from youden.stats.inference.scales import POSITIVE
from youden.stats.inference.variance import Spread, spread
from youden.stats.summary.sums import Sums

LARGE_LOSS = 3.0
"""The log loss of one confident mistake, which a small sample may not have met yet."""
LEAST_RISK = 1e-50
"""A risk under this counts as 0 in O:E, whose variance would otherwise overflow."""
LARGEST_LOSS = 745
"""That of the least probability that a double holds. Only a damaged summary has a larger mean."""
ClassSums: TypeAlias = tuple[Sums | None, Sums | None]
"""The positives' and the negatives', where they are known."""


@dataclass(slots=True)
class Dispersed(Interval):
    """The score interval of a mean whose variance is in proportion to it, as a count's is."""

    value: float
    dispersion: float
    df: float = math.inf

    def limits(self, z: float) -> tuple[float, float]:
        pull = to_student(z, self.df) ** 2 * self.dispersion
        upper = self.value + pull / 2 + math.sqrt(pull) * math.sqrt(self.value + pull / 4)
        # The roots multiply to the value's square.
        return min(self.value * ratio(self.value, upper), self.value) if upper else 0.0, upper


@dataclass(slots=True)
class _Reciprocal(Interval):
    """The interval of a known number over an estimate, from that of the estimate over itself."""

    value: float
    relative: Interval

    def limits(self, z: float) -> tuple[float, float]:
        lower, upper = self.relative.limits(z)
        return self.value / upper, ratio(self.value, lower)


class Losses:
    """For a tally of probabilities that has a row. A bin stands at its middle.

    `sums`, which a summary keeps, make the values exact in spite of its bins.
    """

    def __init__(
        self, tally: Tally, prevalence: float | None, sums: ClassSums = (None, None)
    ) -> None:
        self.tally, self.sums = tally, sums
        self.mixture = Mixture(tally, prevalence)
        self.scores = tally.centres().clip(0, 1)

    def brier(self) -> Measured:
        terms = self._squared_errors(self.scores, self.scores)
        value, bounds = self.mixture.mean(terms), self._binning_bounds(self._squared_errors)
        influence = self.mixture.influence(terms[0] - value, terms[1] - value)
        exact = self._exact_mean(lambda y, sums: sums.squares + y * (sums.mass - 2 * sums.scores))
        if not math.isnan(exact):
            value, bounds = exact, None
        value, variation = min(value, 1.0), spread(self.tally, influence)
        units, events = self.mixture.units(variation.sizes), self.mixture.events(value, variation)
        size = effective_size(value, variation.variance, units, events)
        interval = Wilson(value, size, variation.df)
        statistic = self._statistic(terms)
        return Measured(
            self.tally,
            value,
            influence,
            variation,
            interval,
            statistic,
            0.25 / units,
            bounds,
            cells=self._cells,
        )

    def log_loss(self) -> Measured:
        """Infinite, with no interval, when a score of exactly 0 or 1 was wrong."""
        terms = self._log_losses(self.scores, self.scores)
        value = self.mixture.mean(terms)
        centre = value if value < math.inf else math.nan
        influence = self.mixture.influence(terms[0] - centre, terms[1] - centre)
        variation, bounds = spread(self.tally, influence), self._binning_bounds(self._log_losses)
        exact = self._exact_mean(lambda _, sums: sums.log_loss)
        if math.isfinite(value + exact):  # the sums leave out scores of 0 and 1, which bins show
            value, bounds = exact, None
        units = self.mixture.units(variation.sizes)
        events = self.mixture.events(value / LARGE_LOSS, variation)
        dispersion = _dispersion(value, variation.variance, LARGE_LOSS / units, events)
        interval = Dispersed(value, dispersion, variation.df)
        statistic = self._statistic(terms)
        return Measured(
            self.tally,
            value,
            influence,
            variation,
            interval,
            statistic,
            1 / units,
            bounds,
            POSITIVE,
            self._cells,
        )

    def observed_expected(self) -> Measured:
        """The share of events over the mean predicted risk; NaN when no risk is predicted."""
        mixture, observed = self.mixture, self.mixture.class_shares[0]
        events = np.ones(len(self.scores)), np.zeros(len(self.scores))
        risks = (np.where(self.scores < LEAST_RISK, 0.0, self.scores),) * 2
        value, influence = mixture.quotient(events, risks)
        expected, bounds = self._exact_mean(lambda _, sums: sums.scores), None
        if expected > LEAST_RISK and not math.isnan(value):
            value = observed / expected
        else:
            expected = mixture.mean(risks)
            if self.tally.peaks is not None:
                most, least = (ratio(observed, mixture.mean((p, p))) for p in self._edges)
                bounds = least, most
        variation = spread(self.tally, influence)
        one_event = ratio(1.0, mixture.units(variation.sizes) * expected)
        interval: Interval
        if mixture.prevalence is None:
            seen = mixture.events(min(mixture.class_shares), variation)
            dispersion = _dispersion(value, variation.variance, one_event, seen)
            interval = Dispersed(value, dispersion, variation.df)
        else:  # the events are given, so only the mean risk is uncertain
            interval = self._over_mean_risk(value, variation)
        statistic = self._statistic(events, risks)
        return Measured(
            self.tally,
            value,
            influence,
            variation,
            interval,
            statistic,
            0.0,
            bounds,
            POSITIVE,
            self._cells,
        )

    def _over_mean_risk(self, value: float, variation: Spread) -> Interval:
        """Risks are skewed: a negative with a high one may not have been met. The positives show
        what is high: their mean risk, each counted by its size."""
        mixture, (observed, negatives) = self.mixture, self.mixture.class_shares
        of_positives, negative = self.tally.positive.mass * self.scores, self.tally.negative
        usual = dot(negative.mass, self.scores) / negative.total
        high = max(usual, dot(of_positives, self.scores) / (float(of_positives.sum()) or 1))
        one_row = (high - usual) * negatives / variation.sizes[1]
        expected, error = ratio(observed, value), ratio(variation.standard_error, value)
        # Halved, since otherwise a weak and overconfident score was covered only 92% of the time.
        seen = mixture.events(ratio(usual, high) / 2, variation)
        dispersion = _dispersion(expected, (error * expected) ** 2, one_row, seen)
        return _Reciprocal(value, Dispersed(1.0, ratio(dispersion, expected), variation.df))

    @staticmethod
    def _squared_errors(of_positive: Floats, of_negative: Floats) -> Terms:
        return np.square(1 - of_positive), np.square(of_negative)

    def _log_losses(self, of_positive: Floats, of_negative: Floats) -> Terms:
        """0 where a class has no row, so that only a certainty that is wrong is infinite."""
        with np.errstate(divide="ignore"):
            return (
                np.where(self.tally.positive.mass > 0, -np.log(of_positive), 0.0),
                np.where(self.tally.negative.mass > 0, -np.log1p(-of_negative), 0.0),
            )

    @cached_property
    def _edges(self) -> tuple[Floats, Floats]:
        """The lowest and the highest probability that each bin can hold."""
        assert self.tally.peaks is not None
        return self.tally.scores(slice(None)).clip(0, 1), self.tally.peaks.clip(0, 1)

    def _binning_bounds(
        self, losses: Callable[[Floats, Floats], Terms]
    ) -> tuple[float, float] | None:
        if self.tally.peaks is None:
            return None
        low, high = self._edges
        return self.mixture.mean(losses(high, low)), self.mixture.mean(losses(low, high))

    def _exact_mean(self, total: Callable[[int, Sums], Fraction | None]) -> float:
        """A mean over the population, from a total for each outcome; NaN without them."""
        mean = 0.0
        for outcome, share, sums in zip((1, 0), self.mixture.class_shares, self.sums, strict=True):
            if not share:
                continue
            if sums is None or not sums.mass or (own := total(outcome, sums)) is None:
                return math.nan
            mean += share * float(min(max(own / sums.mass, Fraction(0)), Fraction(LARGEST_LOSS)))
        return mean

    def _cells(self) -> Indices:
        return self._points

    @cached_property
    def _points(self) -> Indices:
        """Cells are narrow in logits as well as in ranks, so that a rare large loss stays apart."""
        if len(self.scores) <= MOST_CELLS:
            return np.arange(len(self.scores) + 1)
        inner = self.scores.clip(1e-300, 1 - 1e-16)
        logits = np.log(inner) - np.log1p(-inner)
        steps = np.floor(logits * (MOST_CELLS / 2 / max(logits[0] - logits[-1], 1.0)))
        by_rank = Curve.of(self.tally).thinned(MOST_CELLS // 2)
        return np.union1d(by_rank, np.append(np.flatnonzero(changes(steps)), len(steps)))

    def _statistic(self, top: Terms, bottom: Terms | None = None) -> Statistic:
        """Of the mean of `top`, or of its sum over that of `bottom`."""

        def by_cell(terms: Terms | None) -> Terms:
            starts = self._points[:-1]
            if terms is None:
                return np.ones(len(starts)), np.ones(len(starts))
            positive, negative = (
                np.add.reduceat(side.mass * own, starts)
                / np.maximum(np.add.reduceat(side.mass, starts, dtype=float), 1e-300)
                for side, own in zip((self.tally.positive, self.tally.negative), terms, strict=True)
            )
            return positive, negative

        return self.mixture.statistic(cache(lambda: (by_cell(top), by_cell(bottom))))


def _dispersion(value: float, variance: float, cautious: float, events: float) -> float:
    """The variance for each unit of the mean, which is the cautious one until events accumulate."""
    observed = variance / value if value and variance >= 0 else 0.0
    return observed + doubt(events) * max(cautious - observed, 0)
