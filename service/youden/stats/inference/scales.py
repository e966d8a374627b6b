"""The scale on which a statistic's errors are nearly normal. It follows from the bounds."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

from scipy.special import cython_special as special

from youden.stats.inference.intervals import Interval, Wald

Bounds: TypeAlias = tuple[float, float]
UNIT: Bounds = 0.0, 1.0
POSITIVE: Bounds = 0.0, math.inf
LARGEST_EXPONENT = 709.0
"""Past this, `math.exp` overflows."""


@dataclass(frozen=True, slots=True)
class Scale:
    """The logit between 0 and an upper bound, the log above 0, and otherwise the identity."""

    bounds: Bounds

    @property
    def name(self) -> Literal["logit", "log", "identity"]:
        if self.bounds[0] != 0:
            return "identity"
        return "log" if self.bounds[1] == math.inf else "logit"

    def forward(self, value: float) -> float:
        """Infinite at a bound, and past it."""
        if self.name == "identity":
            return value
        if value <= 0:
            return -math.inf
        if self.name == "log":
            return math.log(value)
        return special.logit(min(value / self.bounds[1], 1.0))

    def inverse(self, scaled: float) -> float:
        if self.name == "identity":
            return min(max(scaled, self.bounds[0]), self.bounds[1])
        if self.name == "log":
            return math.inf if scaled > LARGEST_EXPONENT else math.exp(scaled)
        return self.bounds[1] * special.expit(scaled)

    def error(self, value: float, standard_error: float) -> float:
        """A standard error on this scale, by the delta method; NaN at a bound."""
        if self.name == "identity":
            return standard_error
        stretch = value * (1 - value / self.bounds[1])
        return standard_error / stretch if stretch > 0 else math.nan


@dataclass(slots=True)
class Transformed(Interval):
    """Wald's interval on a statistic's scale (Pepe 2003); undefined at its bounds."""

    value: float
    standard_error: float
    scale: Scale
    df: float = math.inf

    def _on_scale(self) -> Wald:
        error = self.scale.error(self.value, self.standard_error)
        return Wald(
            math.nan if math.isnan(error) else self.scale.forward(self.value), error, self.df
        )

    def limits(self, z: float) -> tuple[float, float]:
        lower, upper = map(self.scale.inverse, self._on_scale().limits(z))
        return min(lower, self.value), max(upper, self.value)

    def deviate(self, null: float) -> float:
        return self._on_scale().deviate(self.scale.forward(null))
