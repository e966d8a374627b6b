"""uvicorn's HTTP protocol, with what no middleware can do.

It bounds a request's head, declines offers to change protocol, hands a body straight to its
buffer, drops a client that stops reading, and spreads busy connections over the workers.
"""

import asyncio
from functools import cache
from typing import Any

import httptools
import orjson
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from youden.server.middleware.problems import PROBLEM_JSON, problem
from youden.server.transfer import TAKER, TRANSPORT
from youden.settings import Settings

HEAD_SECONDS = 30
LONGEST_HEAD = 128 * 1024
REQUESTS_PER_CONNECTION = 100
"""With several workers. A client's pool opens at once, and one worker often accepts all of it.
Each new connection then goes to whichever is least busy."""
_settings = cache(Settings)


class Connection(HttpToolsProtocol):
    """One client's connection."""

    _head_timer: asyncio.TimerHandle | None = None
    _stall_timer: asyncio.TimerHandle | None = None
    _answering: RequestResponseCycle | None = None
    _is_in_head = True
    _head_size = 0
    _requests = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.app_state = self.app_state | {TRANSPORT: transport}
        self._await_head()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_awaiting_head()
        self._stop_awaiting_reader()
        # uvicorn tells only the last of pipelined requests, which is not the one being answered.
        self.cycle = self._answering or self.cycle
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        try:
            self._parse(data)
        except httptools.HttpParserError:
            self.send_400_response("")
        if self._is_in_head and not self.transport.is_closing():
            self._await_head()
            self._head_size += len(data)
            if self._head_size > LONGEST_HEAD:
                self.send_400_response("")

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._is_in_head = True

    def on_headers_complete(self) -> None:
        self._is_in_head = False
        self._stop_awaiting_head()
        if not self.parser.should_upgrade():
            super().on_headers_complete()
            self._requests += 1
            if self._requests == REQUESTS_PER_CONNECTION and _settings().workers > 1:
                self.cycle.keep_alive = False

    def on_body(self, body: bytes) -> None:
        take = self.scope["state"].get(TAKER)
        if take is None or self.cycle.body or not take(body):  # earlier bytes must go first
            super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            super().on_message_complete()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._await_reader_if_closing()

    def timeout_keep_alive_handler(self) -> None:
        super().timeout_keep_alive_handler()
        self._await_reader_if_closing()

    def shutdown(self) -> None:
        super().shutdown()
        self._await_reader_if_closing()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._await_reader()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._stop_awaiting_reader()
        self._await_reader_if_closing()

    def send_400_response(self, msg: str) -> None:
        detail = (
            "The request is not valid HTTP, or its URL is over 64 KiB or its headers over 128 KiB. "
            "Percent-encode the query, and send long lists in a JSON body."
        )
        body = orjson.dumps(problem(400, "unparseable", detail))
        head = f"content-type: {PROBLEM_JSON}\r\ncontent-length: {len(body)}\r\nconnection: close"
        self.transport.write(f"HTTP/1.1 400 Bad Request\r\n{head}\r\n\r\n".encode() + body)
        self.transport.close()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._answering = cycle
        super()._start_asgi_task(cycle, app)

    def _parse(self, data: bytes) -> None:
        """Java and `curl --http2` offer `Upgrade: h2c`, which a server may ignore (RFC 9110, 7.8).

        The parser takes all that follows such a head for the new protocol, and so drops the body.
        A new parser is therefore given the same head without the offer.
        """
        while True:
            try:
                self.parser.feed_data(data)
            except httptools.HttpParserUpgrade as upgrade:
                data = self._head_without_upgrade() + data[upgrade.args[0] :]
                self.parser = httptools.HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # as uvicorn
            else:
                return

    def _head_without_upgrade(self) -> bytes:
        method, version = self.parser.get_method(), self.parser.get_http_version().encode()
        if method == b"CONNECT":
            raise httptools.HttpParserError("A tunnel is an upgrade whatever its headers are.")
        fields = [b"%s: %s\r\n" % field for field in self.headers if field[0] != b"upgrade"]
        return b"%s %s HTTP/%s\r\n%s\r\n" % (method, self.url, version, b"".join(fields))

    def _await_head(self) -> None:
        if self._head_timer is None:
            self._head_size = 0
            self._head_timer = self.loop.call_later(HEAD_SECONDS, self.transport.close)

    def _stop_awaiting_head(self) -> None:
        if self._head_timer is not None:
            self._head_timer.cancel()
            self._head_timer = None

    def _await_reader(self) -> None:
        """Abort unless what is unsent goes at the least rate. Closing would wait for ever."""
        if self._stall_timer is None:
            settings, unsent = _settings(), self.transport.get_write_buffer_size()
            seconds = settings.upload_grace_seconds + unsent / settings.min_upload_rate
            self._stall_timer = self.loop.call_later(seconds, self.transport.abort)

    def _await_reader_if_closing(self) -> None:
        if self.transport.is_closing() and self.transport.get_write_buffer_size():
            self._await_reader()

    def _stop_awaiting_reader(self) -> None:
        if self._stall_timer is not None:
            self._stall_timer.cancel()
            self._stall_timer = None
