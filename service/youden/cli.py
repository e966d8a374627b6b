"""The `youden` command."""

import argparse
import json
import os
from collections.abc import Sequence

from pydantic import ValidationError

from youden import __version__
from youden.settings import Settings


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="youden", description="How good a binary classifier or diagnostic test is."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    serve = commands.add_parser(
        "serve",
        help="run the service",
        epilog="Limits, API keys and the rest are set by YOUDEN_* environment variables.",
    )
    serve.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    serve.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    serve.add_argument("--workers", type=int, help="processes; default: YOUDEN_WORKERS, or 1")
    commands.add_parser("openapi", help="print the OpenAPI document")
    options = parser.parse_args(arguments)

    if options.command == "openapi":
        from youden.server.openapi import document

        print(json.dumps(document(), indent=2))
        return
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
    from youden.server.process.serve import serve as start

    start(options.host, options.port, settings)
