"""What a browser loads: the page, the API's documentation, and their files. None needs a CDN."""

from importlib.resources import files
from pathlib import Path

from fastapi import FastAPI
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from youden.server.middleware.observation import CONTENT_SECURITY_POLICY

_SELF = (
    f"{CONTENT_SECURITY_POLICY.decode()}; script-src 'self'; connect-src 'self'; "
    "img-src 'self' data: blob:; style-src 'self'"
)
PAGES = {
    "/": ("index.html", _SELF),
    "/docs": ("docs.html", f"{_SELF} 'unsafe-inline'"),  # Swagger UI styles its elements inline
}
_ASK_AGAIN = {"cache-control": "no-cache"}
"""Or after an upgrade a browser could pair the new page with the scripts that it has kept."""


class _Scripts(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_ASK_AGAIN)
        return response


def add_pages(app: FastAPI) -> None:
    """Each page with its content security policy, and the files that they load."""
    folder = Path(str(files("youden") / "web"))
    for path, (name, policy) in PAGES.items():
        page = FileResponse(
            folder / name, headers={"content-security-policy": policy, **_ASK_AGAIN}
        )
        app.add_route(path, page, ["GET"])  # type: ignore[arg-type]
    app.mount("/web", _Scripts(directory=folder))
    app.mount("/swagger", StaticFiles(packages=[("fastapi_swagger", "resources")]))
