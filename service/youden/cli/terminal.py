"""What a command writes to its streams, and the statuses that it exits with."""

import argparse
import os
import sys
from collections.abc import Iterable
from typing import NoReturn, TextIO

from youden.engine.flat.printing import printable
from youden.errors import Unusable

FAILED, BAD_INPUT = 1, 2
BUG = 70
"""EX_SOFTWARE of sysexits.h."""
INTERRUPTED = 130
"""What a shell reports after Ctrl-C."""


class Parser(argparse.ArgumentParser):
    """One whose complaints are refusals, of one line and without the usage."""

    def error(self, message: str) -> NoReturn:
        raise Unusable(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")

    def print_help(self, file: object = None) -> None:
        show(self.format_help().rstrip())


def complain(message: str) -> None:
    """One line on standard error."""
    _write(sys.stderr, [f"youden: {printable(message.strip())}\n"])


def show(text: str) -> None:
    """Text on standard output."""
    emit([f"{text}\n"])


def emit(pieces: Iterable[bytes | str]) -> None:
    """A reader that stops early, as `head` does, is no error: the exit status still counts."""
    error = _write(sys.stdout, pieces)
    if error is not None and not isinstance(error, BrokenPipeError):
        raise Unusable(f"Standard output cannot be written: {error.strerror}.")


def is_terminal() -> bool:
    """Whether standard output is one."""
    return sys.stdout is not None and sys.stdout.isatty()


def _write(stream: TextIO | None, pieces: Iterable[bytes | str]) -> OSError | None:
    """A stream is None if the shell closed it. Text is escaped where its encoding falls short."""
    if stream is None:
        return None
    try:
        for piece in pieces:
            if isinstance(piece, str):
                piece = piece.encode(stream.encoding, "backslashreplace")
            stream.buffer.write(piece)
        stream.buffer.flush()
    except OSError as error:
        # Or Python would try to flush again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return error
    return None
