"""An analysis endpoint as an ASGI app: headers, admission, the body, a worker thread, the reply."""

import asyncio
import time
from concurrent.futures import Executor
from typing import Any

import pyarrow as pa
from starlette.types import Message, Receive, Scope, Send

from youden import plots
from youden.analyses.shared.endpoint import Endpoint
from youden.data.budget import Budget
from youden.engine.output import JSON, media_types
from youden.plots.chart import SVG
from youden.server.admission.gate import Gate
from youden.server.admission.ticket import Ticket
from youden.server.call import Call
from youden.server.headers import header, single_header
from youden.server.negotiation import body_format, body_types, reply_type
from youden.server.query import pairs_of
from youden.server.transfer import Upload, send_reply

_UNFRAMED = "frame-ancestors 'none'"
CONTENT_SECURITY_POLICY = {
    SVG: f"{plots.STYLES_ONLY}; {_UNFRAMED}",
    plots.HTML: f"{plots.REPORT_POLICY}; {_UNFRAMED}",
}
"""For the media types that need more than the default policy allows."""
QUICK_BODY = 16_384
QUICK_WORK = 100_000
"""In bytes reserved, which all work that can take long announces first."""
QUICK_SECONDS = 0.002
WATCH_AFTER_SECONDS = 0.05
"""Work that ends sooner is not worth watching for a client that hangs up."""


class _NotQuick(Exception):
    pass


class AnalysisRoute:
    """Not a FastAPI route, which would parse JSON on the event loop, into Python lists."""

    def __init__(self, endpoint: Endpoint[Any], gate: Gate, threads: Executor) -> None:
        self.endpoint, self.gate, self.threads = endpoint, gate, threads
        self.body_types, self.reply_types = body_types(endpoint), media_types(endpoint.name)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        call = self._call(scope)
        ticket = Ticket(self.gate)
        length = single_header(scope, b"content-length")
        declared = int(length) if length else None
        try:
            bodies = [await Upload(ticket, self.gate.settings).read(scope, receive, declared)]
            pieces = self._at_once(call, bodies) or await self._in_thread(
                call, bodies, ticket, receive
            )
            ticket.release_body()
            await send_reply(scope, send, _start(call.reply_type, pieces), pieces)
        finally:
            ticket.release()

    def _call(self, scope: Scope) -> Call:
        """Whatever can be refused without the body is refused here."""
        call = Call(
            self.endpoint,
            body_format(single_header(scope, b"content-type"), self.body_types),
            header(scope, b"content-encoding"),
            pairs_of(scope["query_string"]) if scope["query_string"] else [],
            reply_type(header(scope, b"accept"), self.reply_types),
        )
        if call.query:
            call.check_query()
        return call

    def _at_once(self, call: Call, bodies: list[pa.Buffer]) -> list[bytes] | None:
        """Answer on the event loop, if that is quicker than waking a thread. None if it is not."""
        is_plain = (
            call.body_format.media_type == JSON
            and call.reply_type == JSON
            and not call.content_encoding
        )
        if not is_plain or bodies[0].size > QUICK_BODY:
            return None
        reserved, deadline = 0, time.perf_counter() + QUICK_SECONDS

        def reserve(size: int) -> None:
            nonlocal reserved
            reserved += size
            if reserved > QUICK_WORK:
                raise _NotQuick

        def checkpoint() -> None:
            if time.perf_counter() > deadline:
                raise _NotQuick

        try:
            return call.answer(bodies.copy(), Budget(self.gate.settings, reserve, checkpoint))
        except _NotQuick:
            return None

    async def _in_thread(
        self, call: Call, bodies: list[pa.Buffer], ticket: Ticket, receive: Receive
    ) -> list[bytes]:
        budget = Budget(self.gate.settings, ticket.reserve, ticket.checkpoint)

        def work() -> list[bytes]:
            pieces: list[bytes] = []
            ticket.start_work()
            try:
                pieces = call.answer(bodies, budget)
            finally:
                ticket.finish_work(sum(map(len, pieces)))
            return pieces

        async def watch() -> None:
            if (await receive())["type"] == "http.disconnect":
                ticket.abandon()

        loop = asyncio.get_running_loop()
        watchers: list[asyncio.Task[None]] = []
        timer = loop.call_later(
            WATCH_AFTER_SECONDS, lambda: watchers.append(loop.create_task(watch()))
        )
        try:
            return await loop.run_in_executor(self.threads, work)
        finally:
            timer.cancel()
            for watcher in watchers:
                watcher.cancel()


def _start(media_type: str, pieces: list[bytes]) -> Message:
    content_type = f"{media_type}; charset=utf-8" if media_type.startswith("text/") else media_type
    headers = [
        (b"content-type", content_type.encode()),
        (b"content-length", b"%d" % sum(map(len, pieces))),
        (b"vary", b"Accept"),
    ]
    if policy := CONTENT_SECURITY_POLICY.get(media_type):
        headers.append((b"content-security-policy", policy.encode()))
    return {"type": "http.response.start", "status": 200, "headers": headers}
