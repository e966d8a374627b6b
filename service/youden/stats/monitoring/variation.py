"""A measure's normal variation, learnt from the spread between a baseline's windows.

That spread takes in whatever the rows' own standard errors miss, such as bursts of like rows. A
window is judged by its rank among the baseline's, so that no shape of distribution is assumed
(van der Waerden 1952, Indag Math 14:453).
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri

from youden.stats.arrays import Floats

TAIL_SHARE = 0.1
"""The baseline's highest values, whose mean excess is the scale of what lies past them all."""
FEWEST_IN_TAIL = 5
TAIL_INDEX = 5
"""Past the baseline, chances fall with this power of the distance: as slowly as a burst's do, so
that one odd window is little evidence, and yet a collapse is much."""
_SAMPLING_SHARES = np.linspace(0, 1, 21)[:, None]
_LEAST_CHANCE = 1e-300


@dataclass(frozen=True, slots=True)
class Variation:
    """A window's variance is a part that more rows would shrink, plus a part that they would not.

    A window's `noise` is in proportion to the first: one over its number of rows, say.
    """

    centre: float
    steady: float
    per_noise: float
    noise_range: tuple[float, float]
    residuals: Floats
    """The baseline's, in order of time."""

    @classmethod
    def of(cls, values: Floats, noise: Floats, centre: float | None = None) -> "Variation":
        """`centre` is given for a distance, which noise moves away from it on one side only."""
        # The median, so that where most windows have one value, their volumes cannot rank them.
        centre = float(np.median(values)) if centre is None else centre
        offsets, typical = values - centre, float(noise.mean())
        share = 1.0
        if (largest := np.abs(offsets).max()) > 0:
            # The share of the first part, by the normal likelihood with the total profiled out.
            shapes = 1 - _SAMPLING_SHARES + _SAMPLING_SHARES * (noise / typical)
            totals = (np.square(offsets / largest) / shapes).mean(1)
            share = float(_SAMPLING_SHARES[np.argmin(np.log(totals) + np.log(shapes).mean(1)), 0])
        low, high = np.quantile(noise, [TAIL_SHARE, 1 - TAIL_SHARE]).tolist()
        unscaled = cls(centre, 1 - share, share / typical, (low, high), offsets)
        return replace(unscaled, residuals=offsets / unscaled.widths(noise))

    def widths(self, noise: Floats) -> Floats:
        """Each window's spread, relative to a typical one's.

        At volumes that the baseline seldom had, the two parts cannot be told apart. There, more
        rows are taken to shrink none of the variance, and fewer rows to swell all of it.
        """
        least, most = self.noise_range
        known = self.steady + self.per_noise * noise.clip(least, most)
        return np.asarray(np.sqrt(known * np.maximum(noise / most, 1)))

    def normal_range(self, noise: Floats, level: float) -> tuple[Floats, Floats]:
        """What holds this share of healthy windows, at each one's volume."""
        tails = [(1 - level) / 2, (1 + level) / 2]
        lower, upper = np.quantile(self.residuals, tails, method="weibull")
        widths = self.widths(noise)
        return self.centre + lower * widths, self.centre + upper * widths

    def deviates(self, values: Floats, noise: Floats, steps: Floats, sign: int) -> Floats:
        """How high (`sign` 1) or low (-1) each value is, as a standard normal deviate.

        `steps` is how far one row moves each value, which is the least scale that a tail can have.
        """
        widths = self.widths(noise)
        residuals, known = sign * (values - self.centre) / widths, np.sort(sign * self.residuals)
        distinct, ties = np.unique(known, return_counts=True)
        higher = len(known) - ties.cumsum() + (ties + 1) / 2
        chances = np.interp(residuals, distinct, higher / (len(known) + 1))
        tail = max(math.ceil(TAIL_SHARE * len(known)), FEWEST_IN_TAIL)
        scale = np.maximum(known[-tail:].mean() - known[-tail - 1], steps / widths)
        with np.errstate(over="ignore"):
            past = np.maximum(residuals - known[-1], 0) / (TAIL_INDEX * scale)
        chances = np.where(past > 0, (1 + past) ** -TAIL_INDEX / (len(known) + 1), chances)
        return np.asarray(-ndtri(np.maximum(chances, _LEAST_CHANCE)))
