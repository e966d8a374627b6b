"""`youden serve`."""

import os

from pydantic import ValidationError

from youden.cli.terminal import Parser
from youden.server.process.serve import serve as start
from youden.settings import Settings


def serve(arguments: list[str]) -> None:
    """Check the settings, and run the service until it is stopped."""
    parser = Parser(
        prog="youden serve",
        description="Run the service.",
        epilog="Limits, API keys and the rest are set by YOUDEN_* environment variables.",
    )
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    parser.add_argument("--workers", type=int, help="processes; default: YOUDEN_WORKERS, or 1")
    options = parser.parse_args(arguments)
    if not 0 <= options.port <= 65535:
        parser.error("--port must be from 0 to 65535")
    if options.workers is not None:
        os.environ["YOUDEN_WORKERS"] = str(options.workers)  # each worker takes its share by it
    try:
        settings = Settings()
    except ValidationError as error:
        parser.error(
            "; ".join(f"YOUDEN_{e['loc'][0]}".upper() + f": {e['msg']}" for e in error.errors())
        )
    start(options.host, options.port, settings)
