"""The `youden` command: one subcommand for each endpoint, with `serve` and `openapi`."""

import os
import sys
import traceback
from collections.abc import Sequence
from difflib import get_close_matches

from youden import __version__
from youden.cli.terminal import BAD_INPUT, BUG, INTERRUPTED, Parser, complain, show
from youden.engine.catalogue import NAMES, endpoint
from youden.errors import Refusal, Unusable, quoted

_OTHERS = {"serve": "Run the service", "openapi": "Print the OpenAPI document"}


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. Unless it succeeds, exit with its status."""
    # Before numpy loads: starting BLAS threads takes longer than most commands' arithmetic.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        status = _run(list(sys.argv[1:] if arguments is None else arguments))
    except Refusal as refusal:
        complain(str(refusal))
        status = BAD_INPUT
    except MemoryError:
        complain("The data does not fit in memory. `youden summaries` reads it in parts.")
        status = BAD_INPUT
    except KeyboardInterrupt:
        status = INTERRUPTED
    except Exception:  # Python would exit with 1, which a pipeline would take for a failed gate
        traceback.print_exc()
        status = BUG
    if status:
        sys.exit(status)


def _run(arguments: list[str]) -> int:
    """Only the command that is asked for is loaded."""
    if not arguments:
        raise Unusable("Give a command, such as `youden auc FILE`. `youden --help` lists them.")
    command, *rest = arguments
    if command in NAMES:
        from youden.cli.command import run_command

        return run_command(endpoint(command), rest)
    if command == "serve":
        from youden.cli.serve import serve

        serve(rest)
    elif command == "openapi":
        _openapi(rest)
    elif command == "--version":
        show(__version__)
    elif command in ("-h", "--help", "help"):
        show(_help())
    else:
        close = get_close_matches(command, [*NAMES, *_OTHERS], 1)
        remedy = f"Did you mean `{close[0]}`?" if close else "`youden --help` lists them."
        raise Unusable(f"{quoted(command)} is not a command. {remedy}")
    return 0


def _openapi(arguments: list[str]) -> None:
    import json

    from youden.server.openapi import document

    Parser(prog="youden openapi", description=_OTHERS["openapi"]).parse_args(arguments)
    show(json.dumps(document(), indent=2))


def _help() -> str:
    commands = {name: endpoint(name).summary for name in NAMES} | _OTHERS
    lines = [
        "usage: youden COMMAND [FILE ...] [options]",
        "",
        "How good a classifier or diagnostic test is.",
        "",
        *(f"  {name:<19}{summary}" for name, summary in commands.items()),
        "",
        "`youden COMMAND --help` lists a command's options. `youden --version` prints the version.",
    ]
    return "\n".join(lines)
