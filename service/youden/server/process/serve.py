"""Starting the server."""

import os
import signal
import sys
import tempfile
from contextlib import ExitStack

import uvicorn

from youden.settings import Settings

KEEP_ALIVE_SECONDS = 75
"""Longer than a load balancer's usual 60, so that it never reuses a connection as it closes."""


def serve(host: str, port: int, settings: Settings) -> None:
    """Until a signal stops it."""
    # Requests are the unit of parallelism. BLAS threads would spin, and vary the last digits.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # uvicorn raises SIGTERM again once it has drained, and a clean stop should exit with 0.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with ExitStack() as stack:
        if settings.workers > 1:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="youden-metrics-"))
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        from youden.server.process.logs import log_config

        uvicorn.run(
            "youden.server.process.worker:create_worker",
            factory=True,
            host=host,
            port=port,
            workers=settings.workers,
            http="youden.server.process.connection:Connection",
            ws="none",
            log_config=log_config(settings.log_level),
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_worker_healthcheck=60,
        )
