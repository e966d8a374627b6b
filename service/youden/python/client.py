"""The same calls, sent to a server."""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any, Self

import httpx
import orjson
import pyarrow as pa

from youden.analyses.shared.endpoint import Endpoint
from youden.engine.output import JSON
from youden.errors import Refusal, Remedy, Unusable
from youden.ingest.sources import Source
from youden.python.calls import Calls
from youden.python.result import Result
from youden.python.wire import Message, message_of

DEFAULT_WAIT = 2.0
"""Seconds, where a 503 does not give them as a number."""
LONGEST_WAIT = 60.0
BYTES_PER_WRITE = 1 << 20


class Client(Calls):
    """A server's endpoints, with the same arguments, results and refusals as the local functions.

    A 503 is tried again up to `retries` times, after the wait that the server asks for. `timeout`
    is in seconds. Other keywords, such as `verify`, go to `httpx.Client`. A failure of the network
    or of the server raises `httpx.HTTPError`.
    """

    def __init__(
        self,
        url: str,
        api_key: str | None = None,
        *,
        timeout: float | None = 600,
        retries: int = 5,
        **settings: Any,
    ) -> None:
        if not url.lower().startswith(("http://", "https://")):
            raise Unusable("`url` should start with http:// or https://.")
        if api_key and not (api_key.strip().isascii() and api_key.strip().isprintable()):
            raise Unusable("The API key has characters that a header cannot carry.")
        self._http = httpx.Client(base_url=url, timeout=timeout, **settings)
        self._retries = retries
        if api_key:
            self._http.headers["authorization"] = f"Bearer {api_key.strip()}"

    def close(self) -> None:
        """Close the connections. A result's figure is drawn by the server, so save it first."""
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def answer(self, endpoint: Endpoint[Any], source: Source) -> Result:
        post = partial(self._post, endpoint.name, message_of(endpoint, source))
        return Result(endpoint.name, orjson.loads(post(JSON)[0]), post)

    def _post(self, name: str, message: Message, accept: str) -> list[bytes]:
        if self._http.is_closed:
            raise Unusable("The client is closed. Make calls and save figures while it is open.")
        response = self._send(name, message, accept)
        for _ in range(self._retries):
            if response.status_code != 503:
                break
            asked = response.headers.get("retry-after", "")
            time.sleep(min(float(asked) if asked.isdecimal() else DEFAULT_WAIT, LONGEST_WAIT))
            response = self._send(name, message, accept)
        media_type = response.headers.get("content-type", "").partition(";")[0]
        if media_type == "application/problem+json" and (refusal := _refusal(response.json())):
            raise refusal
        response.raise_for_status()
        if media_type != accept:
            problem = f"The reply is not {accept}. Check that the URL is a youden server's."
            raise httpx.DecodingError(problem, request=response.request)
        return [response.content]

    def _send(self, name: str, message: Message, accept: str) -> httpx.Response:
        post = partial(self._http.post, f"/v1/{name}", params=tuple(message.query))
        if message.body is None:
            files: Any = [
                ("file", (file_name, pa.BufferReader(content), media_type))
                for file_name, content, media_type in message.parts
            ]
            files += [(option, (None, value)) for option, value in message.fields]
            return post(files=files, headers={"accept": accept})
        content, media_type = message.body
        headers = {
            "accept": accept,
            "content-type": media_type,
            "content-length": str(len(content)),
        }
        return post(content=_slices(content), headers=headers)


def _slices(content: pa.Buffer) -> Iterator[bytes]:
    """So that a large body is never copied whole."""
    for start in range(0, len(content), BYTES_PER_WRITE):
        yield content[start : start + BYTES_PER_WRITE].to_pybytes()


def _refusal(problem: dict[str, Any]) -> Refusal | None:
    """The refusal that the server raised, if the problem is one."""
    for kind in Refusal.__subclasses__():
        if kind.code == problem.get("code"):
            remedy = Remedy.__members__.get(problem.get("remedy", "").upper())
            return kind(problem.get("reason", problem["detail"]), remedy)
    return None
