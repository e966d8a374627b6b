"""Receiving a body, no slower than the least rate allowed, and sending a reply."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pyarrow as pa
from starlette.types import Message, Receive, Scope, Send

from youden.data.budget import Budget
from youden.errors import Abandoned, TooSlow
from youden.limits import MIB
from youden.server.admission.gate import MEDIUM_BODY, SMALL_BODY
from youden.server.admission.ticket import Ticket
from youden.settings import Settings
from youden.stats.arrays import Numbers

TRANSPORT = "youden.transport"
"""The key in a scope's state under which `youden serve` puts the connection."""
TAKER = "youden.taker"
"""And that under which an upload that waits for bytes puts its `take`, for the connection."""
SEND_SIZE = MIB
TAKEN_IN_A_TURN = 4 * MIB
"""A few milliseconds of the event loop."""
TINY_BODY = 64 * 1024
"""Usually arrives in one piece."""
QUICK_UPLOAD_SECONDS = 1.0
"""After this, an upload holds room only for the bytes that have arrived."""


class _Pace:
    """A deadline that each byte moved pushes back, but never far ahead: credit is not saved up."""

    def __init__(self, settings: Settings) -> None:
        self.grace, self.rate = settings.upload_grace_seconds, settings.min_upload_rate
        self.restart()

    def restart(self) -> None:
        """After a wait that was the server's doing."""
        self.deadline = time.monotonic() + self.grace

    def credit(self, size: int) -> None:
        self.deadline = min(self.deadline + size / self.rate, time.monotonic() + self.grace)

    async def next_message(self, receive: Receive) -> Message:
        message = None
        while message is None:
            deadline = self.deadline
            with suppress(TimeoutError):
                async with asyncio.timeout(deadline - time.monotonic()):
                    message = await receive()
            if message is None and self.deadline == deadline:  # no credit was earned meanwhile
                raise TooSlow(
                    f"The upload fell {self.grace:g} s (YOUDEN_UPLOAD_GRACE_SECONDS) behind the "
                    f"least rate of {self.rate:,} bytes a second (YOUDEN_MIN_UPLOAD_RATE). "
                    "Send it again."
                )
        if message["type"] == "http.disconnect":
            raise Abandoned
        return message


class Upload:
    """One body on its way into one buffer, whose pages cost nothing until they are written."""

    def __init__(self, ticket: Ticket, settings: Settings) -> None:
        self._ticket, self._settings = ticket, settings
        self._pace = _Pace(settings)
        self._buffer, self._filled = np.empty(0, np.uint8), 0
        self._turn_ends = 0
        self._timer: asyncio.TimerHandle | None = None

    async def read(self, scope: Scope, receive: Receive, declared: int | None) -> pa.Buffer:
        """`declared` is None for a chunked body."""
        budget, state = Budget(self._settings), scope.get("state", {})
        budget.check_bytes(declared or 0)
        try:
            await self._enlarge(TINY_BODY if declared is None else declared)
            self._pace.restart()
            while True:
                state[TAKER], self._turn_ends = self.take, self._filled + TAKEN_IN_A_TURN
                try:
                    message = await self._pace.next_message(receive)
                finally:
                    del state[TAKER]
                chunk = message.get("body", b"")
                end = self._filled + len(chunk)
                if declared is None:
                    budget.check_bytes(end)
                if end > len(self._buffer):
                    await self._enlarge(min(_next_capacity(end), self._settings.max_body_bytes))
                    self._pace.restart()
                elif not self._ticket.holds(end):
                    await self._ticket.hold(end)
                    self._pace.restart()
                self._append(chunk)
                if not message.get("more_body"):
                    self._give_back()
                    return pa.py_buffer(self._buffer.data[:end])
        finally:
            self._stop_timer()

    def take(self, chunk: bytes) -> bool:
        """Take the next bytes if there is room. A message for each would take twice as long.

        Only a message lets other connections have their turn, so in a crowd all bytes take one.
        """
        end = self._filled + len(chunk)
        fits = end <= min(self._turn_ends, len(self._buffer), self._settings.max_body_bytes)
        if is_taken := fits and self._ticket.holds(end) and self._ticket.is_alone():
            self._append(chunk)
        return is_taken

    def _append(self, chunk: bytes) -> None:
        end = self._filled + len(chunk)
        self._buffer.data[self._filled : end], self._filled = chunk, end
        self._pace.credit(len(chunk))

    async def _enlarge(self, capacity: int) -> None:
        self._stop_timer()
        await self._ticket.admit(capacity)
        earlier, self._buffer = self._buffer, self._allocate(capacity)
        if self._filled:
            self._buffer[: self._filled] = earlier[: self._filled]
        if capacity > TINY_BODY:
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(QUICK_UPLOAD_SECONDS, self._give_back)

    def _allocate(self, capacity: int) -> Numbers:
        """Fresh pages can cost as much as an AUC, and Arrow's pool keeps freed ones a while."""
        if capacity > MEDIUM_BODY and self._ticket.may_linger(capacity):
            return np.frombuffer(memoryview(pa.allocate_buffer(capacity)), np.uint8)
        return np.empty(capacity, np.uint8)

    def _give_back(self) -> None:
        self._ticket.keep_only(self._filled)

    def _stop_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()


def _next_capacity(size: int) -> int:
    """For a chunked body. Few steps mean few copies, and each room is used to its largest size."""
    steps = SMALL_BODY, MEDIUM_BODY, 32 * MIB
    return next((step for step in steps if size <= step), 2 * size)


async def send_reply(scope: Scope, send: Send, start: Message, pieces: list[bytes]) -> None:
    """Raises `Abandoned` if the connection ends before a long reply does."""
    await send(start)
    if len(pieces) == 1 and len(pieces[0]) <= SEND_SIZE:
        await send({"type": "http.response.body", "body": pieces[0]})
        return
    transport: asyncio.Transport | None = scope.get("state", {}).get(TRANSPORT)
    for piece in _sized(pieces):
        await send({"type": "http.response.body", "body": piece, "more_body": True})
        if transport is not None and transport.is_closing():
            transport.abort()
            raise Abandoned
    await send({"type": "http.response.body"})


def _sized(pieces: list[bytes]) -> Iterator[bytes]:
    """Empties the list. The last piece is empty: sending it waits for the others to be read."""
    pieces.reverse()
    while pieces:
        piece = pieces.pop()
        for start in range(0, len(piece), SEND_SIZE):
            yield piece[start : start + SEND_SIZE]
    yield b""
