"""Outcomes against predictions, in bins."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from youden.stats.arrays import Floats, Indices, blocks, distinct
from youden.stats.calibration.risks import Risks
from youden.stats.confusion.measures import DiagnosticMeasures, Methods
from youden.stats.confusion.proportions import Proportion
from youden.stats.confusion.table import ConfusionTable


@dataclass(slots=True)
class Reliability:
    """A curve's points, from the lowest risk up."""

    predicted: Floats
    observed: Floats
    lower: Floats
    upper: Floats
    share: Floats

    @classmethod
    def empty(cls) -> "Reliability":
        return cls(*np.zeros((5, 0)))

    @property
    def errors(self) -> Floats:
        return np.abs(self.observed - self.predicted)


def equal_bins(risks: Risks, bins: int) -> Indices:
    """Where bins of about equal mass start. Tied scores stay together."""
    targets = np.arange(bins) / bins - 1e-12
    starts, passed = np.zeros(bins, np.intp), 0.0
    for block in blocks(len(risks)):
        mass = risks.mass[block]
        # Only a block in which a bin starts needs its running sum.
        after = passed + float(np.add.reduce(mass))
        first, later = targets.searchsorted((passed, after), "right").tolist()
        if first < later:
            starts += (passed + mass.cumsum() - mass / 2).searchsorted(targets)
        else:
            starts[later:] += len(mass)
        passed = after
    return distinct(starts[starts < len(risks)])


def binned(risks: Risks, starts: Indices, z: float, checkpoint: Callable[[], None]) -> Reliability:
    """Of the runs of entries from each start to the next."""
    tally, rates = risks.tally.merged(starts), []
    if risks.is_plain:
        counts = zip(tally.positive.mass.tolist(), tally.negative.mass.tolist(), strict=True)
        for hits, misses in counts:
            rate = Proportion.of_trials(hits / (hits + misses), hits + misses)
            rates.append(rate.estimate("auto", z))
    else:
        for index in range(len(starts)):
            checkpoint()
            # A bin's observed rate is the PPV of the test "falls in this bin".
            table = ConfusionTable.at(tally, index + 1, start=index)
            measures = DiagnosticMeasures(table, risks.mixture.prevalence, Methods(z))
            rates.append(measures.predictive_value(of_positive=True))
    points = np.empty((5, len(starts)))
    points[1:4] = np.array([(rate.value, rate.lower, rate.upper) for rate in rates], float).T
    points[4] = np.add.reduceat(risks.mass, starts)
    points[0] = np.add.reduceat(risks.expected, starts) / points[4]
    return Reliability(*points[:, ::-1].copy())
