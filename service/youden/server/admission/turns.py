"""Turns at the interpreter: long work gives way to short work, and takes turns with other long."""

import threading

PAUSE_SECONDS = 0.1
"""The most that long work stands still for short work at a time, so that it never starves."""
LONGEST_WAIT_SECONDS = 1.0
"""For a turn, since the work ahead may be in one long step with no checkpoint."""


class Turns:
    """The work that is under way and is not waiting for memory."""

    def __init__(self, lanes: int) -> None:
        self._lanes = lanes
        self._changed = threading.Condition()
        self._short: set[object] = set()
        self._long: list[object] = []

    def begin(self, work: object) -> None:
        """All work is short until it gives way."""
        with self._changed:
            self._short.add(work)

    def give_way(self, work: object) -> None:
        """Go to the back of the long work, and return when it is this one's turn again."""
        with self._changed:
            self.end(work)
            self._long.append(work)
            self._changed.wait_for(lambda: work in self._long[: self._lanes], LONGEST_WAIT_SECONDS)
            self._changed.wait_for(lambda: not self._short, PAUSE_SECONDS)

    def end(self, work: object) -> None:
        with self._changed:
            self._short.discard(work)
            if work in self._long:
                self._long.remove(work)
            self._changed.notify_all()
