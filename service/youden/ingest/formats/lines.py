"""The lines of a text body."""

import numpy as np
import pyarrow as pa

from youden.errors import Remedy, Unparseable
from youden.ingest.formats.charsets import pieces

LONGEST_LINE = 2**24


def count_lines(text: pa.Buffer) -> int:
    """How many lines are not blank, with any kind of line end."""
    lines, before = 0, b"\n"
    for piece in pieces(text):
        characters = np.frombuffer(piece, np.uint8)
        ends = characters == ord("\n")
        if b"\r" in piece:
            ends |= characters == ord("\r")
        lines += int(np.count_nonzero(ends[:-1] > ends[1:])) + (before in b"\r\n" and not ends[0])
        before = piece[-1:]
    return lines


def line_too_long() -> Unparseable:
    message = f"A line is longer than {LONGEST_LINE:,} bytes. Keep only the columns in use."
    return Unparseable(message, Remedy.WHOLE_FILE)
