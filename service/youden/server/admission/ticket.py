"""One request's way through the gate. It may wait briefly at each step, and then gets a 503."""

import time

from youden.errors import Abandoned, TooLarge
from youden.limits import MIB
from youden.server.admission.gate import Gate
from youden.server.admission.memory import MODEST_WORK, Share
from youden.server.admission.rooms import Place, Room

SHORT_SECONDS = 0.5
"""Work that runs longer gives way. A figure, or a body of some tens of MB, takes less."""
TURN_SECONDS = 0.02
"""Between two pauses, so that long work keeps a sixth of its speed amid short work."""
LANE_SECONDS = 1.0
"""Work that runs longer lets the next start, which then has half of the 2 s that it may take."""
MOST_LINGERING = 256 * MIB
"""However much memory there is, an idle worker should not sit on more of a freed body."""


class Ticket:
    """The body's methods are for the event loop, and the work's for its thread."""

    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        self._room: Room | None = None
        self._place, self._share = Place(), Share()
        self._wanted = 0
        self._started = self._turn_ends = 0.0

    async def admit(self, size: int) -> None:
        """Hold room for a whole body of this size, in place of any held before."""
        self._refuse_past_ceiling(size)
        room = self._gate.room_for(size)
        if room is self._room:
            self._place.total = size
            await room.grow(self._place, size)
            return
        place = Place(total=size)
        await room.grow(place, size)
        self.release_body()
        self._room, self._place = room, place

    def keep_only(self, arrived: int) -> None:
        """The upload is slow, so others may use the room for what has not arrived."""
        if self._room:
            self._room.shrink(self._place, arrived)

    def holds(self, arrived: int) -> bool:
        return arrived <= self._place.held

    def is_alone(self) -> bool:
        """Whether no other body holds any of its room."""
        return self._room is not None and self._room.used == self._place.held

    def may_linger(self, size: int) -> bool:
        """Whether this much, freed but not yet given back to the system, fits in the headroom."""
        return self.is_alone() and size <= min(self._gate.capacity.ceiling // 32, MOST_LINGERING)

    async def hold(self, arrived: int) -> None:
        """Take room back, as a slow upload goes on."""
        assert self._room is not None
        await self._room.grow(self._place, arrived)

    def release_body(self) -> None:
        self.keep_only(0)
        self._room = None

    def release(self) -> None:
        """The reply has been sent, or never will be."""
        self.release_body()
        if self._share.granted:
            self._gate.memory.finish(self._share, 0)
        self._gate.large.admit_waiting()

    def abandon(self) -> None:
        """The client has gone, so stop at the next checkpoint."""
        self._share.is_abandoned = True

    def start_work(self) -> None:
        self._started = time.monotonic()
        self._turn_ends = self._started + SHORT_SECONDS
        self._gate.turns.begin(self)

    def checkpoint(self) -> None:
        """Stop if the client has gone, and let others have a turn if this work is long."""
        if self._share.is_abandoned:
            raise Abandoned
        now = time.monotonic()
        if now > self._turn_ends:
            if now > self._started + LANE_SECONDS:
                self._gate.memory.leave_lane(self._share)
            self._gate.turns.give_way(self)
            self._turn_ends = time.monotonic() + TURN_SECONDS

    def reserve(self, size: int) -> None:
        """Announce more working memory, and wait until it is there."""
        self._wanted += size
        if self._wanted > max(self._share.granted, self._gate.light_work):
            needed = self._place.held + self._wanted
            self._refuse_past_ceiling(needed)
            asked = time.monotonic()
            self._gate.turns.end(self)
            self._gate.memory.grow(self._share, self._wanted, is_large=needed > MODEST_WORK)
            self._gate.turns.begin(self)
            waited = time.monotonic() - asked  # which does not make the work long
            self._started += waited
            self._turn_ends += waited
        self.checkpoint()

    def finish_work(self, reply_size: int) -> None:
        """Give up the turn, the lane, and all memory but the reply's."""
        self._gate.turns.end(self)
        if self._wanted > self._gate.light_work:
            self._gate.memory.finish(self._share, reply_size)

    def _refuse_past_ceiling(self, size: int) -> None:
        if size > (ceiling := self._gate.capacity.ceiling):
            what = f"This request needs about {size:,} bytes of memory, more than a worker has"
            remedy = "Summarise the data in parts with /v1/summaries, or give the server more."
            raise TooLarge.past(what, ceiling, "memory_limit", remedy)
