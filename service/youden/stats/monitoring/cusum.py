"""Evidence that accumulates over windows (Page 1954, Biometrika 41:100), and when it is enough."""

import math
from dataclasses import dataclass

import numpy as np

from youden.stats.arrays import Flags, Floats
from youden.stats.roots import root_between

ALLOWANCE = 0.6
"""What each deviate must pass to count: half of the shift that is found soonest."""
DOUBT = 1.5
"""So many standard errors of the baseline's mean are added to the allowance."""
MOST_ALLOWANCE = 1.5
"""A deviate past the whole baseline is seldom under 2, and must still count."""
OVERSHOOT = 1.166
"""Siegmund's correction for steps that are not infinitely small."""
LAG_WEIGHTS = np.array([1, 0.6, 0.35])
"""How the first partial autocorrelations fade when a drift has a rho of 0.6."""
CAUTIOUS_RISKS, CAUTIONS = (0.002, 0.05), (1.4, 1.0)
"""The smaller the risk, the more it depends on a memory that the baseline failed to show. With the
persistence's excess over 1 so multiplied, 50 segments hold theirs when half of the variance is
such a drift."""
LEAST_CORRELATION, MOST_CORRELATION = -0.06, 0.9
"""The floor is a little under 0 because the limit allows for this estimate being too low."""
_HIGHEST_LIMIT = 1e6
_NODES = np.linspace(-6, 6, 31)
_WEIGHTS = np.exp(-(_NODES[:, None] ** 2 + _NODES**2) / 2)
_WEIGHTS /= _WEIGHTS.sum()


def persistence(deviates: Floats) -> float:
    """How many times autocorrelation multiplies the variance of a long sum.

    For a first-order autoregression that is (1 + rho) / (1 - rho). Noise on top of a slow drift
    has a longer memory than its rho shows, so later partial autocorrelations may raise it.
    """
    size, offsets = len(deviates), deviates - deviates.mean()
    if not offsets @ offsets > 0:
        return 1.0
    partial = _partial_autocorrelations(offsets, len(LAG_WEIGHTS))
    partial[0] += (1 + 3 * partial[0]) / size  # its bias (Marriott and Pope 1954)
    rho = max(float(partial[0]), float(partial @ LAG_WEIGHTS))
    rho = min(max(rho, LEAST_CORRELATION), MOST_CORRELATION)
    return (1 + rho) / (1 - rho)


def _partial_autocorrelations(offsets: Floats, lags: int) -> Floats:
    """By Durbin's (1960) recursion, of a series whose mean is 0."""
    products = [offsets[lag:] @ offsets[:-lag] for lag in range(1, lags + 1)]
    correlations = np.array(products) / (offsets @ offsets)
    partial, coefficients, unexplained = np.zeros(lags), np.zeros(0), 1.0
    for lag in range(lags):
        partial[lag] = (correlations[lag] - coefficients @ correlations[:lag][::-1]) / unexplained
        coefficients = np.append(coefficients - partial[lag] * coefficients[::-1], partial[lag])
        unexplained *= 1 - partial[lag] ** 2
    return partial


@dataclass(frozen=True, slots=True)
class Cusum:
    allowance: float
    limit: float

    @classmethod
    def with_risk(cls, risk: float, windows: int, baseline: int, persistence: float) -> "Cusum":
        """One that alarms falsely in so many `windows` with this chance.

        The chance is Siegmund's (1985, Sequential Analysis), averaged over the errors that
        a `baseline` of so many windows leaves in the mean and in the variance of a long sum.
        """
        caution = float(np.interp(math.log(risk), np.log(CAUTIOUS_RISKS), CAUTIONS))
        persistence = min(max(persistence, 1 + caution * (persistence - 1)), baseline / 2)
        allowance = min(ALLOWANCE + DOUBT * math.sqrt(persistence / baseline), MOST_ALLOWANCE)
        log_error = math.sqrt((2 + 4 * persistence) / baseline)  # for a first-order autoregression
        spreads = np.sqrt(persistence * np.exp(log_error * _NODES))[:, None]
        drifts = allowance / spreads - _NODES / math.sqrt(baseline)

        def excess(log_limit: float) -> float:
            runs = _run_lengths(drifts, math.exp(log_limit) / spreads + OVERSHOOT)
            chance = -float((_WEIGHTS * np.expm1(-windows / runs)).sum())
            return math.log(max(chance, 1e-300) / risk)

        if excess(0.0) <= 0:
            return cls(allowance, 1.0)
        log_limit = root_between(excess, 0.0, math.log(_HIGHEST_LIMIT), 1e-6)
        return cls(allowance, _HIGHEST_LIMIT if math.isnan(log_limit) else math.exp(log_limit))

    def follow(self, deviates: Floats) -> tuple[Floats, Flags]:
        """Each window's evidence from 0 to 1, and its alarm: on at 1, and off again at 0.

        Evidence stops at 1, so that recovery takes no longer after a long alarm.
        """
        total, is_on, evidence, alarms = 0.0, False, [], []
        for step in ((deviates - self.allowance) / self.limit).tolist():
            total = min(max(total + step, 0.0), 1.0)
            is_on = total == 1 or (is_on and total > 0)
            evidence.append(total)
            alarms.append(is_on)
        return np.array(evidence), np.array(alarms, bool)


def _run_lengths(drifts: Floats, heights: Floats) -> Floats:
    """The mean time that a walk of unit variance, drifting down but held above 0, takes to rise."""
    exponents = np.minimum(2 * drifts * heights, 600)
    exponents[np.abs(exponents) < 1e-4] = (
        1e-4  # where the quotient below is 1/2 but ill-conditioned
    )
    return np.asarray(2 * heights**2 * (np.expm1(exponents) - exponents) / exponents**2)
