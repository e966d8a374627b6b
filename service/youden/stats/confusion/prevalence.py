"""The true prevalence, from a survey with an imperfect test."""

import math
from dataclasses import dataclass

import numpy as np

from youden.stats.arrays import Floats
from youden.stats.confusion.bayes import mapped
from youden.stats.confusion.proportions import Proportion, ProportionMethod
from youden.stats.inference.intervals import Estimate

STEPS = 24
"""In a quarter turn. The search for a limit then misses by about 0.1% of the interval's width."""


@dataclass(frozen=True, slots=True)
class Survey:
    """Three independent proportions. The test's two rates add up to more than 1."""

    apparent: Proportion
    """The share that tested positive."""
    sensitivity: Proportion
    specificity: Proportion

    @property
    def _parts(self) -> tuple[Proportion, Proportion, Proportion]:
        return self.apparent, self.sensitivity, self.specificity

    @property
    def unclipped(self) -> float:
        """Rogan and Gladen's (1978, Am J Epidemiol 107:71) estimate, which can leave 0 to 1."""
        return _corrected(*(part.value for part in self._parts))

    def prevalence(self, method: ProportionMethod, z: float) -> Estimate:
        """With known rates, the apparent prevalence's limits are corrected as its value is."""
        sensitivity, specificity = self.sensitivity.value, self.specificity.value
        found = mapped(
            self.apparent.estimate(method, z),
            lambda share: _clipped(_corrected(share, sensitivity, specificity)),
        )
        found.standard_error = _standard_error(*self._parts)
        if self.sensitivity.size < math.inf:
            value = _clipped(self.unclipped)
            lower, upper = self._lang_reiczigel(z)
            found.lower, found.upper = min(_clipped(lower), value), max(_clipped(upper), value)
        return found

    def _lang_reiczigel(self, z: float) -> tuple[float, float]:
        """Lang and Reiczigel (2014, Prev Vet Med 113:13), equations 16 and 17."""
        apparent = _padded(self.apparent, z * z / 2)
        sensitivity, specificity = _padded(self.sensitivity, 1), _padded(self.specificity, 1)
        if sensitivity.value + specificity.value <= 1:
            return 0.0, 1.0
        centre = _corrected(apparent.value, sensitivity.value, specificity.value)
        shift = 2 * z * z * (centre * sensitivity.variance - (1 - centre) * specificity.variance)
        reach = z * _standard_error(apparent, sensitivity, specificity)
        return centre + shift - reach, centre + shift + reach

    def predictive_values(self, method: ProportionMethod, z: float) -> tuple[Estimate, Estimate]:
        """PPV and NPV among those surveyed.

        The prevalence shares its errors with the two rates, so Bayes' rule cannot take them as
        independent. The limits are the extremes over all ways to share z among the three
        proportions, in quadrature (Newcombe 2011, Commun Stat Theory Methods 40:3154).
        """
        turn = np.linspace(0, np.pi, 2 * STEPS + 1)[:, None]
        around = np.linspace(-np.pi, np.pi, 4 * STEPS + 1)
        sphere = np.broadcast_arrays(
            np.cos(turn), np.sin(turn) * np.cos(around), np.sin(turn) * np.sin(around)
        )
        reached = [
            # The estimates themselves come first.
            np.append(part.value, _limits_at(part, method, z, shares))
            for part, shares in zip(self._parts, sphere, strict=True)
        ]
        ppv, npv = _predictive_values(*reached)
        return _extremes(ppv), _extremes(npv)


def _corrected(apparent: float, sensitivity: float, specificity: float) -> float:
    return (apparent - (1 - specificity)) / (sensitivity + specificity - 1)


def _clipped(share: float) -> float:
    return min(max(0.0, share), 1.0)


def _standard_error(
    apparent: Proportion, sensitivity: Proportion, specificity: Proportion
) -> float:
    """Of the corrected prevalence, by the delta method."""
    share = _corrected(apparent.value, sensitivity.value, specificity.value)
    variance = (
        apparent.variance
        + share**2 * sensitivity.variance
        + (1 - share) ** 2 * specificity.variance
    )
    return math.sqrt(variance) / (sensitivity.value + specificity.value - 1)


def _padded(proportion: Proportion, added: float) -> Proportion:
    """With so many more hits, and as many more misses."""
    size = proportion.size + 2 * added
    return Proportion.of_trials((proportion.value * proportion.size + added) / size, size)


def _limits_at(part: Proportion, method: ProportionMethod, z: float, shares: Floats) -> Floats:
    """The limits that reach these shares of z; lower ones for negative shares."""
    steps, interval = np.linspace(0, 1, STEPS + 1), part.interval(method)
    lower, upper = np.array([interval.limits(z * float(step)) for step in steps]).T
    return np.where(shares < 0, np.interp(-shares, steps, lower), np.interp(shares, steps, upper))


def _predictive_values(
    apparent: Floats, sensitivity: Floats, specificity: Floats
) -> tuple[Floats, Floats]:
    """NaN where no one has the result."""
    alarms = 1 - specificity
    with np.errstate(divide="ignore", invalid="ignore"):
        # A test no better than chance allows any prevalence; the nearest useful one has 0 or 1.
        share = np.clip((apparent - alarms) / np.maximum(sensitivity - alarms, 0), 0, 1)
        found, cleared = share * sensitivity, (1 - share) * specificity
        return (
            found / (found + (1 - share) * alarms),
            cleared / (cleared + share * (1 - sensitivity)),
        )


def _extremes(values: Floats) -> Estimate:
    """The first value is the estimate."""
    if math.isnan(values[0]):
        return Estimate(math.nan)
    return Estimate(float(values[0]), float(np.nanmin(values)), float(np.nanmax(values)))
