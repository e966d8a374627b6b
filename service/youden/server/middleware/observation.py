"""Middleware that gives each request an identifier, safe headers, a log line and its metrics."""

import logging
import re
import secrets
import time
from collections.abc import Container

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from youden.errors import Abandoned
from youden.server.headers import single_header
from youden.server.process.drain import Drain
from youden.server.process.logs import request_id
from youden.server.process.metrics import Metrics

CONTENT_SECURITY_POLICY = (
    b"default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_USABLE_ID = re.compile(r"[\w.:=/+-]{1,128}", re.ASCII)
_METHODS = {"GET", "HEAD", "POST", "OPTIONS"}
_log = logging.getLogger("youden")


class Observation:
    """The outermost middleware."""

    def __init__(self, app: ASGIApp, paths: Container[str], metrics: Metrics, drain: Drain) -> None:
        self.app, self.paths, self.metrics, self.drain = app, paths, metrics, drain

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        offered = single_header(scope, b"x-request-id")
        identifier = offered if _USABLE_ID.fullmatch(offered) else secrets.token_hex(16)
        token = request_id.set(identifier)
        status, started = Abandoned.status, time.perf_counter()

        async def with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, headers = message["status"], list(message["headers"])
                if all(name != b"content-security-policy" for name, _ in headers):
                    headers.append((b"content-security-policy", CONTENT_SECURITY_POLICY))
                headers += (
                    (b"x-request-id", identifier.encode()),
                    (b"x-content-type-options", b"nosniff"),
                )
                message["headers"] = headers
            await send(message)

        self.drain.in_flight.add(request := object())
        try:
            await self.app(scope, receive, with_headers)
        except Abandoned:
            status = Abandoned.status
            # The server would take a reply that ends before it knows of the loss for a bug.
            while (await receive())["type"] != "http.disconnect":
                pass
        finally:
            self.drain.in_flight.remove(request)
            seconds = time.perf_counter() - started
            # Any other path is the caller's text, and would also be a new series of metrics.
            path = scope["path"] if scope["path"] in self.paths else "other"
            method = scope["method"] if scope["method"] in _METHODS else "other"
            self.metrics.record(path, status, seconds)
            fields = {
                "method": method,
                "path": path,
                "status": status,
                "ms": round(seconds * 1e3, 2),
            }
            _log.info("request", extra={"fields": fields})
            request_id.reset(token)
