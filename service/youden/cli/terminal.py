"""What a command writes to its streams, and the statuses that it exits with."""

import argparse
import os
import sys
from collections.abc import Iterable
from typing import NoReturn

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
    print(f"youden: {printable(message.strip())}", file=sys.stderr)


def show(text: str) -> None:
    """Text on standard output, in the terminal's encoding."""
    emit([f"{text}\n".encode(sys.stdout.encoding, "backslashreplace")])


def emit(pieces: Iterable[bytes]) -> None:
    """A reader that stops early, as `head` does, is no error: the exit status still counts."""
    try:
        sys.stdout.buffer.writelines(pieces)
        sys.stdout.buffer.flush()
    except OSError as error:
        # Or Python would try to flush again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise Unusable(f"Standard output cannot be written: {error.strerror}.") from None
