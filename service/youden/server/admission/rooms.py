"""Memory for request bodies. All of it runs on the event loop.

An upload starts with room for its whole size, which a quick one soon fills. A slow one gives back
the part that has not arrived, and takes it again as it comes. So that half-arrived bodies never
fill the room between them, an upload gets more only while all that it still lacks is free. The
last one served can then always finish, and so can each before it (Dijkstra's banker's algorithm).
"""

import asyncio
import math
from collections.abc import Callable
from dataclasses import dataclass

from youden.errors import Saturated

BUSY = "The server is busy with other requests. Try again after the time in Retry-After."


@dataclass(slots=True, eq=False)
class Place:
    """One body's part of a room."""

    held: int = 0
    total: int = 0
    """What it will hold once it has all arrived."""


class Room:
    """Bytes for bodies. One that is larger than the room enters when it has the room to itself."""

    def __init__(
        self,
        size: int,
        most_waiting: int,
        patience: float,
        spare: Callable[[], float] = lambda: math.inf,
    ) -> None:
        """`spare` gives the bytes that the worker has left, which work may have taken."""
        self.size, self.most_waiting, self.patience = size, most_waiting, patience
        self._spare = spare
        self.used = 0
        self._waiting: dict[Place, tuple[int, asyncio.Future[bool]]] = {}

    async def grow(self, place: Place, size: int) -> None:
        """Hold `size` bytes in all, waiting for them if need be."""
        if self._fits(place):
            self._set(place, size)
            return
        if not place.held and len(self._waiting) >= self.most_waiting:
            raise Saturated(BUSY)
        answer = asyncio.get_running_loop().create_future()
        self._waiting[place] = size, answer
        try:
            self.admit_waiting()
            await asyncio.wait([answer], timeout=self.patience)
        finally:
            self._waiting.pop(place, None)
        if not (answer.done() and answer.result()):
            raise Saturated(BUSY)

    def shrink(self, place: Place, size: int) -> None:
        """Hold no more than `size` bytes."""
        self._set(place, min(size, place.held))
        self.admit_waiting()

    def admit_waiting(self) -> None:
        """In order of arrival, but a body that does not fit holds up none that does."""
        if not self._waiting:
            return
        for place, (size, answer) in list(self._waiting.items()):
            if self._fits(place):
                self._set(place, size)
                del self._waiting[place]
                answer.set_result(True)
        # Chunked bodies, whose totals grow, can each hold what another needs. The last gives way.
        holders = [place for place in self._waiting if place.held]
        all_wait = len(holders) > 1 and sum(place.held for place in holders) == self.used
        if all_wait and not any(map(self._has_room_for, holders)):
            self._waiting.pop(holders[-1])[1].set_result(False)

    def _has_room_for(self, place: Place) -> bool:
        others = self.used - place.held
        return not others or others + place.total <= self.size

    def _fits(self, place: Place) -> bool:
        return self._has_room_for(place) and place.total - place.held <= self._spare()

    def _set(self, place: Place, size: int) -> None:
        self.used += size - place.held
        place.held = size
