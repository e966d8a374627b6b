"""The area under part of the empirical curve (McClish 1989, Med Decis Making 9:190)."""

from dataclasses import dataclass

import numpy as np

from youden.stats.arrays import Floats, Numbers, dot
from youden.stats.core.tally import Tally
from youden.stats.discrimination.auc import area_interval
from youden.stats.inference.intervals import Estimate
from youden.stats.inference.measured import AREA_STEP, Measured
from youden.stats.inference.variance import centred, spread


@dataclass(frozen=True, slots=True)
class Region:
    """FPR from 0 to `width`, or, mirrored, TPR from 1 - `width` to 1."""

    width: float
    mirrored: bool

    def mcclish(self, normalized: Estimate) -> Estimate:
        """Rescaled so that chance is 0.5 and a perfect test is 1."""
        factor = 1 / (2 - self.width)
        return normalized.rescaled(factor, 1 - factor)

    def area_of(self, positive: Floats, negative: Floats) -> Floats:
        """The area divided by the width."""
        height, along = self.orient(positive, negative)
        height, along = (mass / mass.sum(-1, keepdims=True) for mass in (height, along))
        return np.asarray((height * _room_left(along, self.width)[1]).sum(-1) / self.width)

    def orient(self, positive: Numbers, negative: Numbers) -> tuple[Numbers, Numbers]:
        """The class that gives height, then the one that the region runs along; its own inverse."""
        return (negative[..., ::-1], positive[..., ::-1]) if self.mirrored else (positive, negative)


def measure_partial_auc(tally: Tally, region: Region) -> Measured:
    """The normalized area. Needs both classes."""
    totals = (tally.positive.total, tally.negative.total)[:: -1 if region.mirrored else 1]
    height_mass, along_mass = region.orient(tally.positive.mass, tally.negative.mass)
    # Entries past the region have no influence but through their class's total.
    reach = int(np.searchsorted(along_mass.cumsum(), region.width * totals[1] * (1 + 1e-9))) + 1
    height, along = height_mass[:reach] / totals[0], along_mass[:reach] / totals[1]
    inside, room = _room_left(along, region.width)
    value = min(dot(height, room) / region.width, 1.0)

    by_height, by_along = np.zeros(len(tally)), np.zeros(len(tally))
    by_height[:reach] = room / (region.width * totals[0])
    rise = inside * height
    by_along[:reach] = inside * (rise.cumsum() - rise / 2 - rise.sum()) / (region.width * totals[1])
    influence = centred(tally, *region.orient(by_height, by_along))
    variation = spread(tally, influence)

    bounds = None
    if tally.peaks is not None:
        unresolved = tally.unresolved()[:: -1 if region.mirrored else 1][:reach]
        after = region.width - along.cumsum()
        lowest, highest = (
            dot(height, np.where(unresolved, np.maximum(left, 0), room)) / region.width
            for left in (after, after + along)
        )
        bounds = lowest, min(highest, 1.0)
    shares = (region.width, 1.0) if region.mirrored else (1.0, region.width)
    interval = area_interval(tally, value, variation, shares)
    one_row = AREA_STEP / min(variation.sizes[0] * shares[0], variation.sizes[1] * shares[1])
    return Measured(tally, value, influence, variation, interval, region.area_of, one_row, bounds)


def _room_left(along: Floats, width: float) -> tuple[Floats, Floats]:
    """Each entry's share inside the region, and the mean stretch of the region that follows it."""
    left = width - (along.cumsum(-1) - along)
    inside = np.clip(left / np.maximum(along, 1e-300), 0, 1)
    return inside, inside * (left - inside * along / 2)
