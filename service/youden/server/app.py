"""The app factory."""

from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

from fastapi import FastAPI, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import JSONResponse

from youden.engine.catalogue import endpoints
from youden.errors import Draining
from youden.server.admission.gate import Gate
from youden.server.middleware.auth import ApiKeys
from youden.server.middleware.observation import Observation
from youden.server.middleware.problems import Problems
from youden.server.middleware.shortcut import Shortcut
from youden.server.openapi import document
from youden.server.pages import add_pages
from youden.server.process.drain import Drain
from youden.server.process.metrics import Metrics
from youden.server.route import AnalysisRoute
from youden.settings import Settings


def create_app(settings: Settings | None = None) -> FastAPI:
    """The service as an ASGI app. Without `settings`, they are read from the environment."""
    settings = settings or Settings()
    gate, metrics, drain = Gate(settings), Metrics(), Drain(settings.drain_seconds)
    threads = ThreadPoolExecutor(gate.threads, "youden")

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with threads, drain.on_sigterm():
            yield

    app = FastAPI(
        openapi_url=None,
        lifespan=lifespan,
        redirect_slashes=False,
        # Its spans and logs would carry queries and messages, which can quote a caller's data.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.add_exception_handler(HTTPException, _pass_on)
    analyses = {f"/v1/{each.name}": AnalysisRoute(each, gate, threads) for each in endpoints()}
    for path, route in analyses.items():
        app.add_route(path, route, ["POST"])  # type: ignore[arg-type]
    _add_operations(app, metrics, drain)
    add_pages(app)

    # From the innermost to the outermost.
    app.add_middleware(Shortcut, analyses)
    if settings.api_keys:
        app.add_middleware(ApiKeys, settings.api_keys)
    app.add_middleware(Problems)
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization", "Content-Encoding", "X-Request-ID"],
            expose_headers=["Retry-After", "X-Request-ID"],
        )
    paths = {getattr(route, "path", "") for route in app.routes}
    app.add_middleware(Observation, paths, metrics, drain)
    return app


async def _pass_on(_: object, error: Exception) -> Response:
    """Routing errors are problems like any other, so they go on to that middleware."""
    raise error


def _add_operations(app: FastAPI, metrics: Metrics, drain: Drain) -> None:
    @app.api_route("/healthz", methods=["GET", "HEAD"])
    async def healthz() -> dict[str, str]:
        return {"status": "ok"}

    @app.api_route("/readyz", methods=["GET", "HEAD"])
    async def readyz() -> dict[str, str]:
        if drain.is_draining:
            raise Draining("The server is finishing its requests before it stops. Use another.")
        return {"status": "ok"}

    @app.get("/metrics")
    def exposition() -> Response:
        return Response(metrics.exposition(), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    @app.get("/openapi.json")
    def openapi() -> Response:
        return JSONResponse(document())
