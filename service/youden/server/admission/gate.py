"""Who may use memory, and when. A request waits briefly, and then gets a 503.

A body is admitted before it is read. Working memory is reserved from the worker thread, as the
body's true size comes to light. Small requests have room of their own at both steps.
"""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from youden.errors import Abandoned, Saturated, TooLarge
from youden.limits import MIB
from youden.server.admission.capacity import Capacity
from youden.settings import Settings

SMALL_BODY = MIB
LIGHT_WORK = 8 * MIB
DEADLOCK_SECONDS = 0.3
BUSY = "The server is busy with other requests. Try again after the time in Retry-After."


class Room:
    """Bytes for bodies, first come first served. A larger body enters when it is empty."""

    def __init__(self, size: int, most_waiting: int, patience: float) -> None:
        self.size, self.most_waiting, self.patience = size, most_waiting, patience
        self.used = 0
        self._waiting: deque[tuple[int, asyncio.Future[None]]] = deque()

    def fits(self, size: int, held: int = 0) -> bool:
        return self.used == held or self.used + size <= self.size

    async def enter(self, size: int) -> None:
        if not self._waiting and self.fits(size):
            self.used += size
            return
        if len(self._waiting) >= self.most_waiting:
            raise Saturated(BUSY)
        turn = asyncio.get_running_loop().create_future()
        self._waiting.append((size, turn))
        try:
            await asyncio.wait([turn], timeout=self.patience)
        except asyncio.CancelledError:
            self._withdraw(size, turn)
            raise
        if not turn.done():
            self._withdraw(size, turn)
            raise Saturated(BUSY)

    def leave(self, size: int) -> None:
        self.used -= size
        while self._waiting and self.fits(self._waiting[0][0]):
            size, turn = self._waiting.popleft()
            self.used += size
            turn.set_result(None)

    def _withdraw(self, size: int, turn: asyncio.Future[None]) -> None:
        with suppress(ValueError):
            self._waiting.remove((size, turn))
        self.leave(size if turn.done() else 0)


class Gate:
    """One worker's memory."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.capacity = settings, Capacity.of(settings)
        budget, patience = self.capacity.budget, settings.queue_seconds
        self.small_bodies = Room(budget // 16, 16 * settings.max_queue, patience)
        self.large_bodies = Room(budget // 4, settings.max_queue, patience)
        self.changed = threading.Condition()
        self.reserved = 0
        """Working memory of heavy requests, and their replies until they are sent."""
        self.queue: deque[Ticket] = deque()
        self.in_lanes = 0
        self.running = 0
        """Those in lanes that are not waiting for memory."""

    @property
    def threads(self) -> int:
        """Enough that light work finds one while the lanes and their queue are full."""
        return self.capacity.lanes + self.settings.max_queue + 4

    @property
    def used(self) -> int:
        return self.reserved + self.small_bodies.used + self.large_bodies.used


class Ticket:
    """One request's share."""

    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        self._room: Room | None = None
        self._body = self._wanted = self._granted = 0
        self._in_lane = self._abandoned = False

    async def admit(self, size: int) -> None:
        """Hold room for a body of this size, in place of any held before."""
        gate = self._gate
        self._refuse_past_ceiling(size)
        room = gate.small_bodies if size <= SMALL_BODY else gate.large_bodies
        if room is not self._room:
            await room.enter(size)
        elif size <= self._body or room.fits(size - self._body, held=self._body):
            room.used += size
        else:  # waiting while holding room could wait for ever
            raise Saturated(BUSY)
        if self._room:
            self._room.leave(self._body)
        self._room, self._body = room, size

    def checkpoint(self) -> None:
        """From the worker thread: stop if the client has gone."""
        if self._abandoned:
            raise Abandoned

    def reserve(self, size: int) -> None:
        """From the worker thread: announce more working memory, and wait until it is there."""
        self.checkpoint()
        self._wanted += size
        if self._wanted <= max(self._granted, LIGHT_WORK):
            return
        self._refuse_past_ceiling(self._body + self._wanted)
        gate, deadline = self._gate, time.monotonic() + self._gate.settings.queue_seconds
        more = self._wanted - self._granted
        last_progress: float | None = None

        def has_memory() -> bool:
            nonlocal last_progress
            # With nothing else running, no wait would free any, so go past the budget.
            most = gate.capacity.budget if gate.running else gate.capacity.ceiling
            if gate.used + more <= most:
                return True
            if gate.running or gate.in_lanes == 1 or last_progress is None:
                last_progress = time.monotonic()
            elif time.monotonic() - last_progress > DEADLOCK_SECONDS:
                raise Saturated(BUSY)  # each holds what another needs, so one must give way
            return False

        with gate.changed:
            if not self._in_lane:
                self._enter_lane(deadline)
            gate.running -= 1
            try:
                if not has_memory():
                    gate.changed.notify_all()
                    self._wait(has_memory, deadline)
            finally:
                gate.running += 1
            gate.reserved, self._granted = gate.reserved + more, self._wanted

    def finish_work(self, reply_size: int) -> None:
        """From the worker thread: give up the lane, and all memory but the reply's."""
        if self._in_lane:
            gate = self._gate
            with gate.changed:
                gate.in_lanes, gate.running, self._in_lane = (
                    gate.in_lanes - 1,
                    gate.running - 1,
                    False,
                )
                self._hold(reply_size)

    def abandon(self) -> None:
        """The client has gone, so stop at the next reservation."""
        self._abandoned = True
        with self._gate.changed:
            self._gate.changed.notify_all()

    def release_body(self) -> None:
        if self._room:
            self._room.leave(self._body)
            self._room, self._body = None, 0

    def release(self) -> None:
        self.release_body()
        if self._granted:
            with self._gate.changed:
                self._hold(0)

    def _hold(self, size: int) -> None:
        self._gate.reserved += size - self._granted
        self._granted = size
        self._gate.changed.notify_all()

    def _enter_lane(self, deadline: float) -> None:
        gate = self._gate
        if gate.in_lanes + len(gate.queue) >= gate.capacity.lanes + gate.settings.max_queue:
            raise Saturated(BUSY)
        gate.queue.append(self)
        try:
            self._wait(
                lambda: gate.queue[0] is self and gate.in_lanes < gate.capacity.lanes, deadline
            )
        finally:
            gate.queue.remove(self)
            gate.changed.notify_all()
        gate.in_lanes, gate.running, self._in_lane = gate.in_lanes + 1, gate.running + 1, True

    def _wait(self, is_ready: Callable[[], bool], deadline: float) -> None:
        # Bodies leave on the event loop, which never takes this lock for them, so look again.
        while not is_ready():
            if self._abandoned:
                raise Abandoned
            if (left := deadline - time.monotonic()) <= 0:
                raise Saturated(BUSY)
            self._gate.changed.wait(min(left, 0.1))

    def _refuse_past_ceiling(self, size: int) -> None:
        if size > (ceiling := self._gate.capacity.ceiling):
            what = f"This request needs about {size:,} bytes of memory, more than a worker has"
            remedy = "Summarise the data in parts with /v1/summaries, or give the server more."
            raise TooLarge.past(what, ceiling, "memory_limit", remedy)
