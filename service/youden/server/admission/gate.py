"""One worker's memory and cores, as all its requests share them."""

from youden.limits import MIB
from youden.server.admission.capacity import Capacity
from youden.server.admission.memory import WorkingMemory
from youden.server.admission.rooms import Room
from youden.server.admission.turns import Turns
from youden.settings import Settings

SMALL_BODY = MIB
MEDIUM_BODY = 8 * MIB
LIGHT_WORK = 8 * MIB
"""Work that needs no more is over before a wait would pay."""
LIGHT_THREADS = 4
"""For work that is too light to reserve memory, while the lanes and their queue are full."""


class Gate:
    """Bodies of three sizes have a room each, so that none waits behind a much larger one."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.capacity = settings, Capacity.of(settings)
        budget, queue, patience = self.capacity.budget, settings.max_queue, settings.queue_seconds
        # The first two rooms together fit in the headroom, so they need not wait for any work.
        self.small = Room(budget // 32, 16 * queue, patience)
        self.medium = Room(budget // 16, queue, patience)
        self.large = Room(budget // 4, queue, patience, self._spare)
        self.memory = WorkingMemory(self.capacity, queue, patience, self._bodies)
        self.turns = Turns(self.capacity.lanes)
        # Light work is not counted, so that of all threads together must stay a small share.
        self.light_work = min(LIGHT_WORK, self.capacity.ceiling // (10 * self.threads))

    @property
    def threads(self) -> int:
        return 2 * self.capacity.lanes + self.settings.max_queue + LIGHT_THREADS

    def room_for(self, size: int) -> Room:
        if size <= SMALL_BODY:
            return self.small
        return self.medium if size <= MEDIUM_BODY else self.large

    def _bodies(self) -> int:
        return self.small.used + self.medium.used + self.large.used

    def _spare(self) -> int:
        return self.capacity.ceiling - self.memory.reserved - self.large.used
