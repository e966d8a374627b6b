"""Groups that are tallied together: they share the set-up, and the cores."""

from dataclasses import dataclass, field

from youden.data.cases import Cases
from youden.stats.core.tally import Tally
from youden.stats.core.together import tally_each

MOST_ROWS = 1 << 20
MOST_GROUPS = 128
"""Milliseconds of work, and few enough objects that the garbage collector seldom meets them."""


@dataclass(slots=True)
class Neighbours:
    """It holds cases, not their datasets, so that no cycle keeps a finished call's rows alive."""

    members: list[Cases] = field(default_factory=list)
    rows: int = 0
    _tallies: dict[int, list[Tally]] = field(default_factory=dict)

    @property
    def is_full(self) -> bool:
        return self.rows >= MOST_ROWS or len(self.members) >= MOST_GROUPS

    def join(self, cases: Cases, rows: int) -> int:
        """Returns its place."""
        self.members.append(cases)
        self.rows += rows
        return len(self.members) - 1

    def tallies(self, sign: int) -> list[Tally]:
        if sign not in self._tallies:
            self._tallies[sign] = tally_each([cases.sample() for cases in self.members], sign)
        return self._tallies[sign]
