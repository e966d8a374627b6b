"""What one call may spend: memory, rows, groups, points of curves and resampling."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from youden.errors import TooLarge
from youden.limits import DEFAULT_RESAMPLING_WORK, NO_LIMITS, Limits

BYTES_PER_POINT = 160
"""Three arrays, and their JSON twice."""
MOST_RESAMPLING_BYTES = 32 << 20
"""Resampling works in batches, which need no more than this however long it runs."""
_SEND_LESS = "Send fewer columns, or summarise the data in parts with `summaries`."


@dataclass(slots=True)
class Cost:
    """What the analysis of one dataset will take, beyond the memory of its rows."""

    points: int = 0
    """Of curves in the reply."""
    resampling: int = 0
    """Replicates times cells."""
    memory: int = 0
    """Bytes that are free again before the next dataset's turn."""

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.points + other.points,
            self.resampling + other.resampling,
            max(self.memory, other.memory),
        )


def _allow(size: int = 0) -> None:
    """With no server, nothing waits and nobody leaves."""


@dataclass(slots=True)
class Budget:
    """`Budget()` is a local call's, which has no limits."""

    limits: Limits = NO_LIMITS
    reserve: Callable[[int], None] = _allow
    """Announce so many more bytes of memory before using them. May wait, or raise a Refusal."""
    checkpoint: Callable[[], None] = _allow
    """Call between steps of long work. Lets others have a turn; raises if the caller has gone."""
    datasets: int = 1
    """How many share the resampling that nobody asked for."""

    def check_bytes(self, size: int, what: str = "The body is too large, in bytes") -> None:
        if size > self.limits.max_body_bytes:
            raise TooLarge.past(what, self.limits.max_body_bytes, "max_body_bytes", _SEND_LESS)

    def check_rows(self, rows: int) -> None:
        if rows > self.limits.max_rows:
            raise TooLarge.past("Too many rows", self.limits.max_rows, "max_rows", _SEND_LESS)

    def check_groups(self, groups: int) -> None:
        if groups > self.limits.max_groups:
            remedy = "Group by fewer keys or longer windows, or send the data in parts."
            raise TooLarge.past("Too many groups", self.limits.max_groups, "max_groups", remedy)

    def pay(self, costs: Iterable[Cost]) -> None:
        """Before the work starts: refuse as soon as the datasets' costs pass a limit."""
        points = resampling = memory = 0
        for cost in costs:
            points, resampling = points + cost.points, resampling + cost.resampling
            memory = max(memory, cost.memory)
            self._check(points, resampling)
        self.reserve(points * BYTES_PER_POINT + min(resampling, MOST_RESAMPLING_BYTES) + memory)

    @property
    def unasked_resampling(self) -> float:
        """For each dataset, work that keeps a bootstrap nobody asked for to a few seconds."""
        # No more under a higher limit, so that every door gives the same numbers.
        return min(self.limits.max_resampling_work, DEFAULT_RESAMPLING_WORK) / 8 / self.datasets

    def _check(self, points: int, resampling: int) -> None:
        if points > (limit := self.limits.max_points):
            remedy = "Lower `max_points`, or ask for fewer groups."
            raise TooLarge.past("Too many points in the reply", limit, "max_points", remedy)
        if resampling > (limit := self.limits.max_resampling_work):
            what = "Too much resampling, in replicates times cells"
            remedy = "Lower `replicates`, ask for fewer groups, or use the default interval."
            raise TooLarge.past(what, limit, "max_resampling_work", remedy)
