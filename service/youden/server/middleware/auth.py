"""Optional API keys, checked before any body is read."""

import hashlib
import hmac

from pydantic import SecretStr
from starlette.types import ASGIApp, Receive, Scope, Send

from youden.errors import Unauthorized
from youden.server.headers import single_header

GUARDED = "/v1/", "/metrics"


def _digest(key: bytes) -> bytes:
    """Digests have one length, so a comparison does not even tell a key's."""
    return hashlib.sha256(key).digest()


class ApiKeys:
    """Middleware that refuses a guarded path without one of the keys."""

    def __init__(self, app: ASGIApp, keys: list[SecretStr]) -> None:
        self.app = app
        self._digests = [_digest(key.get_secret_value().encode()) for key in keys]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"].removeprefix(
            scope.get("root_path", "")
        ).startswith(GUARDED):
            scheme, _, key = single_header(scope, b"authorization").partition(" ")
            offered = _digest(key.strip().encode("latin-1"))
            matches = sum(hmac.compare_digest(offered, digest) for digest in self._digests)
            if scheme.lower() != "bearer" or not matches:
                raise Unauthorized(
                    "This server needs a valid API key, as `Authorization: Bearer KEY`."
                )
        await self.app(scope, receive, send)
