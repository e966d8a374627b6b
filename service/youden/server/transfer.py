"""Receiving a body and sending a reply, each no slower than the least rate allowed."""

import asyncio
import time

import numpy as np
import pyarrow as pa
from starlette.types import Message, Receive, Send

from youden.data.budget import Budget
from youden.errors import Abandoned, TooSlow
from youden.limits import MIB
from youden.server.admission.gate import SMALL_BODY, Ticket
from youden.settings import Settings

SEND_SIZE = MIB


class _Pace:
    """A deadline that each byte moved pushes back, but never far ahead: credit is not saved up."""

    def __init__(self, settings: Settings) -> None:
        self.grace, self.rate = settings.upload_grace_seconds, settings.min_upload_rate
        self.deadline = time.monotonic() + self.grace

    def timeout(self, pending: int = 0) -> asyncio.Timeout:
        return asyncio.timeout(self.deadline - time.monotonic() + pending / self.rate)

    def moved(self, size: int) -> None:
        self.deadline = min(self.deadline + size / self.rate, time.monotonic() + self.grace)


async def receive_body(
    receive: Receive, declared: int | None, ticket: Ticket, settings: Settings
) -> pa.Buffer:
    """Into one buffer, for which there is room before any byte is read."""
    budget = Budget(settings)
    capacity = SMALL_BODY // 16 if declared is None else declared
    budget.check_bytes(declared or 0)
    await ticket.admit(capacity)
    buffer, filled, pace = np.empty(capacity, np.uint8), 0, _Pace(settings)
    while True:
        try:
            async with pace.timeout():
                message = await receive()
        except TimeoutError:
            raise TooSlow(
                f"The upload fell {pace.grace:g} s (YOUDEN_UPLOAD_GRACE_SECONDS) behind the least "
                f"rate of {pace.rate:,} bytes a second (YOUDEN_MIN_UPLOAD_RATE). Send it again."
            ) from None
        if message["type"] == "http.disconnect":
            raise Abandoned
        chunk = message.get("body", b"")
        end = filled + len(chunk)
        pace.moved(len(chunk))
        if declared is None:
            budget.check_bytes(end)
        if end > len(buffer):  # only a chunked body outgrows its buffer
            capacity = min(
                max(2 * end, 32 * MIB if end > SMALL_BODY else 0), settings.max_body_bytes
            )
            await ticket.admit(capacity)
            buffer, earlier, pace = np.empty(capacity, np.uint8), buffer, _Pace(settings)
            buffer[:filled] = earlier[:filled]
            del earlier
        buffer.data[filled:end], filled = chunk, end
        if not message.get("more_body"):
            return pa.py_buffer(buffer.data[:filled])


async def send_reply(send: Send, start: Message, pieces: list[bytes], settings: Settings) -> None:
    """A client that stops reading loses its reply, so that it cannot keep the memory."""
    await send(start)
    if len(pieces) == 1 and len(pieces[0]) <= SEND_SIZE:
        await send({"type": "http.response.body", "body": pieces[0]})
        return
    pace, size = _Pace(settings), 0
    pieces.reverse()
    try:
        while pieces:
            async with pace.timeout(pending=size):
                piece = pieces.pop()
                await send({"type": "http.response.body", "body": piece, "more_body": bool(pieces)})
            pace.moved(size)
            size = len(piece)
    except TimeoutError:
        raise Abandoned from None
