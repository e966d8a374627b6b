"""What `monitor` reads off each of a segment's windows: any measure of the list, or the PSI."""

import math
from dataclasses import dataclass, replace

import numpy as np

from youden.analyses.shared.measurement import take_measure
from youden.analyses.shared.notes import Cause
from youden.analyses.shared.scores import without_labels
from youden.data.budget import Budget
from youden.data.dataset import Dataset
from youden.schemas.endpoints.monitor import PSI, MonitorOptions
from youden.stats.arrays import ratio
from youden.stats.core.tally import Tally
from youden.stats.inference.intervals import Estimate
from youden.stats.inference.scales import POSITIVE, Bounds
from youden.stats.monitoring.distributions import Distribution, narrowest, pooled, psi

PSI_POWER = 1.25
"""The PSI of chance falls as one over the rows, and faster while bins hold few. At 1, a fall in
volume from 200 rows to 40 raised a false alarm in a tenth of weeks."""
NO_SCORES: Cause = "empty_window", "No row of this window has a score."
UNLABELLED: Cause = "no_labels", "No row of this window has a label yet."
NO_BASELINE: Cause = "short_baseline", "No other window of this segment's baseline has a score."


@dataclass(frozen=True, slots=True)
class Reading:
    estimate: Estimate
    noise: float = math.nan
    """In proportion to its sampling variance, whatever its value."""
    bounds: Bounds = POSITIVE
    cause: Cause | None = None
    """Why the value is not finite."""
    is_moved: bool = False
    """Whether the threshold lay inside a bin."""

    @property
    def value(self) -> float:
        return math.nan if self.estimate.value is None else self.estimate.value


def needs_labels(options: MonitorOptions) -> bool:
    is_of_scores = options.measure == "predicted_prevalence" and options.prevalence is None
    return not (options.measure == PSI or is_of_scores)


def readings(
    windows: dict[int, Dataset], n_baseline: int, options: MonitorOptions, budget: Budget
) -> dict[int, Reading]:
    """For each window that has data, by its place in time."""
    if options.measure == PSI:
        return _stabilities(windows, n_baseline, budget)
    return {place: _measured(data, options, budget) for place, data in windows.items()}


def _measured(data: Dataset, options: MonitorOptions, budget: Budget) -> Reading:
    budget.checkpoint()
    # A copy, so that its tally is let go at once.
    data = replace(data) if needs_labels(options) else without_labels(data)
    taken = take_measure(data, options, options.sign, options.threshold, budget)
    if taken.tally.is_empty and data.n_missing_label and needs_labels(options):
        return Reading(taken.estimate, cause=UNLABELLED)
    sizes = taken.tally.positive.size, taken.tally.negative.size
    if taken.measured and taken.tally.is_clustered:
        sizes = taken.measured.spread.sizes
    classes = "both" if options.prevalence else options.definition.classes
    counted = {"both": sizes, "positive": sizes[:1], "negative": sizes[1:], "either": [sum(sizes)]}
    return Reading(
        taken.estimate,
        sum(ratio(1.0, size) for size in counted[classes]),
        taken.measured.bounds if taken.measured else options.definition.bounds,
        taken.cause,
        taken.threshold_used != taken.threshold_asked,
    )


def _stabilities(
    windows: dict[int, Dataset], n_baseline: int, budget: Budget
) -> dict[int, Reading]:
    """A baseline window meets the rest of the baseline, so that it is as much a stranger."""
    tallies: dict[int, Tally] = {}
    for place, data in windows.items():
        budget.checkpoint()
        if not (tally := without_labels(data).tally(-1)).is_empty:
            tallies[place] = tally
    found = dict.fromkeys(windows, Reading(Estimate(math.nan), cause=NO_SCORES))
    found |= dict.fromkeys(tallies, Reading(Estimate(math.nan), cause=NO_BASELINE))
    before = [tally for place, tally in tallies.items() if place < n_baseline]
    if len(before) < 2:
        return found
    precision = narrowest(tally.precision for tally in before)
    cuts = Distribution(pooled(before), precision).deciles
    shares = {}
    for place, tally in tallies.items():
        budget.checkpoint()
        shares[place] = Distribution(tally, precision).shares(cuts)
    masses = np.array([shares[p] * t.negative.total for p, t in tallies.items() if p < n_baseline])
    none = np.zeros((1, len(cuts) + 1))
    # Sums from both ends, since taking one window from the total would leave rounding behind.
    earlier = np.concatenate((none, masses.cumsum(0)))
    later = np.concatenate((masses[::-1].cumsum(0)[::-1], none))
    rows = sum(tally.negative.size for tally in before)
    for index, (place, tally) in enumerate(tallies.items()):
        rest = earlier[index] + later[index + 1] if place < n_baseline else earlier[-1]
        size = tally.negative.size
        found[place] = Reading(
            Estimate(psi(shares[place], size, rest / rest.sum(), rows)), size**-PSI_POWER
        )
    return found
