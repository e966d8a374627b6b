"""Working memory, which threads reserve as the true size of their work comes to light.

Work first takes a lane, so that a crowd does not share out the memory until none can finish.
Modest work and large work have lanes of their own, and work that runs long leaves its lane to the
next as long as memory is plentiful.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from youden.errors import Abandoned, Saturated
from youden.limits import MIB
from youden.server.admission.capacity import Capacity
from youden.server.admission.rooms import BUSY

MODEST_WORK = 96 * MIB
"""Enough for a figure or a bootstrap of a body of a few MB."""
DEADLOCK_SECONDS = 0.3
"""Time for replies and refused bodies to leave, before work that is stuck is given up."""
_POLL_SECONDS = 0.1
"""Bodies leave on the event loop, which never takes the lock for them, so waiters look again."""


@dataclass(slots=True, eq=False)
class Share:
    """One request's part of the working memory."""

    granted: int = 0
    is_large: bool = False
    is_abandoned: bool = False


@dataclass(slots=True)
class _Lanes:
    inside: set[Share] = field(default_factory=set)
    queue: deque[Share] = field(default_factory=deque)


class WorkingMemory:
    """One worker's. `bodies` gives the bytes that request bodies hold."""

    def __init__(
        self, capacity: Capacity, most_waiting: int, patience: float, bodies: Callable[[], int]
    ) -> None:
        self._capacity, self._most_waiting, self._patience = capacity, most_waiting, patience
        self._bodies = bodies
        self._changed = threading.Condition()
        self._modest, self._large = _Lanes(), _Lanes()
        self._running: set[Share] = set()
        self._waiting: list[Share] = []
        self._last_progress = 0.0
        self.reserved = 0
        """By work, and by replies until they are sent."""

    @property
    def used(self) -> int:
        return self.reserved + self._bodies()

    def grow(self, share: Share, size: int, *, is_large: bool) -> None:
        """Hold `size` bytes in all, waiting for a lane and then for the memory."""
        deadline = time.monotonic() + self._patience
        with self._changed:
            is_new = share not in self._running
            if is_new and len(self._running) + len(self._waiting) >= self._most_at_once(is_large):
                raise Saturated(BUSY)
            self._running.discard(share)
            self._waiting.append(share)
            self._last_progress = time.monotonic()
            try:
                if is_new or is_large > share.is_large:
                    share.is_large = is_large
                    self._enter_lane(share, deadline)
                self._wait(share, lambda: self._fits(share, size), deadline)
            finally:
                self._waiting.remove(share)
                self._running.add(share)
            self.reserved += size - share.granted
            share.granted = size

    def leave_lane(self, share: Share) -> None:
        """For work that runs long. It keeps the lane while memory is short."""
        with self._changed:
            if self._is_plentiful():
                self._vacate(share)

    def finish(self, share: Share, kept: int) -> None:
        """Give up the lane, and all the memory but `kept` bytes."""
        with self._changed:
            self._running.discard(share)
            self.reserved += kept - share.granted
            share.granted, self._last_progress = kept, time.monotonic()
            self._vacate(share)

    def _most_at_once(self, is_large: bool) -> int:
        return self._most_waiting + self._capacity.lanes * (1 if is_large else 2)

    def _is_plentiful(self) -> bool:
        return self.used <= self._capacity.budget // 2

    def _vacate(self, share: Share) -> None:
        self._modest.inside.discard(share)
        self._large.inside.discard(share)
        self._changed.notify_all()

    def _enter_lane(self, share: Share, deadline: float) -> None:
        lanes = self._large if share.is_large else self._modest
        if self._is_plentiful():
            self._vacate(share)
        lanes.queue.append(share)
        try:
            self._wait(
                share,
                lambda: lanes.queue[0] is share and len(lanes.inside) < self._capacity.lanes,
                deadline,
            )
        finally:
            lanes.queue.remove(share)
            self._changed.notify_all()
        self._vacate(share)
        lanes.inside.add(share)

    def _fits(self, share: Share, size: int) -> bool:
        most = self._capacity.ceiling
        # Large work goes past the budget only alone, when no wait would free any memory.
        if share.is_large and any(other.is_large for other in self._running):
            left_for_modest = min(MODEST_WORK, most // 4)
            most = min(self._capacity.budget, most - left_for_modest)
        return self.used - share.granted + size <= most

    def _must_give_way(self, share: Share) -> bool:
        """When nothing runs and each holds what another needs, the one that holds least does."""
        if self._running or time.monotonic() - self._last_progress < DEADLOCK_SECONDS:
            return False
        in_lanes = self._modest.inside | self._large.inside
        stuck = [other for other in self._waiting if other.granted or other in in_lanes]
        return len(stuck) > 1 and share is min(stuck, key=lambda other: other.granted)

    def _wait(self, share: Share, is_ready: Callable[[], bool], deadline: float) -> None:
        while not is_ready():
            if share.is_abandoned:
                raise Abandoned
            left = deadline - time.monotonic()
            if left <= 0 or self._must_give_way(share):
                raise Saturated(BUSY)
            self._changed.wait(min(left, _POLL_SECONDS))
