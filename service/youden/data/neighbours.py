"""Groups that are tallied together: they share the set-up, and the cores."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from youden.stats.arrays import Indices
from youden.stats.core.sample import Sample
from youden.stats.core.tally import Tally
from youden.stats.core.together import Tallies, tally_each

MOST_ROWS = 1 << 20
MOST_GROUPS = 2000
"""Either takes some milliseconds, between two checkpoints."""


class Arranged(NamedTuple):
    """All the groups' rows, one group after another."""

    sample: Sample
    left_out: Indices
    """Where the rows stood that lack a label or a value, and so are not in the sample."""


@dataclass(slots=True)
class Neighbours:
    """It holds no dataset, so that no cycle keeps a finished call's rows alive."""

    arranged: Callable[[], Arranged]
    stretches: Indices
    """Where each group starts among the arranged rows, and where it stops."""
    _tallies: dict[int, Tallies] = field(default_factory=dict)

    def tally(self, place: int, sign: int) -> Tally:
        if sign not in self._tallies:
            sample, left_out = self.arranged()
            stretches = self.stretches - left_out.searchsorted(self.stretches)
            self._tallies[sign] = tally_each(sample, stretches, sign)
        return self._tallies[sign](place)
