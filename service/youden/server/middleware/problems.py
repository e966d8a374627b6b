"""Every error as RFC 9457 problem details, from one place."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus

import orjson
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from youden.errors import Abandoned, Refusal, Remedy
from youden.ingest.formats import MissingColumn
from youden.ingest.labels import UnknownPositive
from youden.schemas.results import Problem
from youden.server.headers import header

PROBLEM_JSON = "application/problem+json"
LONGEST_DETAIL_BYTES = 1500
MOST_COLUMNS = 500
LINGER_SECONDS = 30
SILENCE_SECONDS = 2
"""A refused client that sends nothing for so long has seen the reply."""
UNASKED_SECONDS = 0.2
"""Time enough for the first bytes of a body that was sent without waiting to be asked."""
_HEADERS = {
    401: {"www-authenticate": "Bearer"},
    408: {"connection": "close"},
    503: {"retry-after": "2"},
}
_REMEDIES = {
    None: "",
    Remedy.WHOLE_FILE: "Send the whole file with curl --data-binary @FILE: curl -d strips line "
    "breaks.",
    Remedy.FORMAT: "Set Content-Type to the file's format, such as text/csv.",
    Remedy.CHARSET: "Or name its encoding, as in Content-Type: text/csv; charset=shift_jis.",
    Remedy.COMPRESSION: "Set Content-Encoding to match the file, or leave that header out.",
}
_ROUTING = {
    404: ("not_found", "There is nothing at this path. /docs lists the endpoints."),
    405: ("method_not_allowed", "This path does not take that method. See the Allow header."),
}
# Python renamed these two in 3.13, and a reply should not depend on that.
_TITLES = {413: "Content Too Large", 422: "Unprocessable Content"}
_log = logging.getLogger("youden")


def problem(status: int, code: str, detail: str) -> Problem:
    """With a long `detail` cut in the middle."""
    return {
        "type": "about:blank",
        "title": _TITLES.get(status) or HTTPStatus(status).phrase,
        "status": status,
        "detail": _bounded(detail),
        "code": code,
    }


def _bounded(message: str) -> str:
    text = message.strip().encode(errors="replace")
    if len(text) > LONGEST_DETAIL_BYTES:  # the remedy is at the end
        text = text[: LONGEST_DETAIL_BYTES - 300] + b" ... " + text[-295:]
    return text.decode(errors="ignore")


def _described(error: Exception) -> tuple[Problem, Mapping[str, str]]:
    if isinstance(error, Refusal):
        body = problem(error.status, error.code, f"{error} {_REMEDIES[error.remedy]}")
        if error.remedy is not None:
            body["remedy"], body["reason"] = error.remedy.name.lower(), _bounded(str(error))
        if isinstance(error, MissingColumn):
            body["columns"] = [name[:256] for name in error.columns[:MOST_COLUMNS]]
        if isinstance(error, UnknownPositive):
            body["labels"] = [name[:256] for name in error.labels]
        return body, _HEADERS.get(error.status, {})
    if isinstance(error, HTTPException):
        code, detail = _ROUTING.get(error.status_code, ("refused", error.detail))
        return problem(error.status_code, code, detail), error.headers or {}
    _log.error("internal error", exc_info=error)
    detail = "The server failed, which is a bug. Please report it with this reply's X-Request-ID."
    return problem(500, "internal", detail), {}


class Problems:
    """Middleware that turns an exception into its problem."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        has_more: bool | None = None

        async def noting_the_end() -> Message:
            nonlocal has_more
            message = await receive()
            has_more = message.get("more_body", False)
            return message

        try:
            return await self.app(scope, noting_the_end, send)
        except Abandoned:
            raise
        except Exception as error:
            body, extra_headers = _described(error)
        content = orjson.dumps(body)
        headers = {
            "content-type": PROBLEM_JSON,
            "content-length": str(len(content)),
            **extra_headers,
        }
        # A client that waits to be asked may send its body or not, so nothing can follow it.
        is_waiting = has_more is None and "100-continue" in header(scope, b"expect").lower()
        if is_waiting:
            headers["connection"] = "close"
        is_sending = has_more is not False and body["status"] != 408
        await send(
            {
                "type": "http.response.start",
                "status": body["status"],
                "headers": Headers(headers).raw,
            }
        )
        await send({"type": "http.response.body", "body": content, "more_body": is_sending})
        if is_sending:
            await _discard(receive, UNASKED_SECONDS if is_waiting else SILENCE_SECONDS)
            await send({"type": "http.response.body"})
        return None


async def _discard(receive: Receive, first_wait: float) -> None:
    """Closing on unread bytes resets the connection, and many clients then never see the reply."""
    with suppress(TimeoutError):
        async with asyncio.timeout(LINGER_SECONDS):
            wait = first_wait
            while (await asyncio.wait_for(receive(), wait)).get("more_body"):
                wait = SILENCE_SECONDS
