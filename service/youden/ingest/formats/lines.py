"""The lines of a text file, and searches over all of them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from youden.errors import Remedy, Unparseable
from youden.ingest.formats.charsets import as_one_cell, pieces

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


def has(text: pa.Buffer, character: bytes) -> bool:
    """Whether one byte occurs."""
    return any(character in piece for piece in pieces(text))


def matches(text: pa.Buffer, pattern: str) -> bool:
    """Whether an RE2 pattern is found, which takes linear time."""
    return bool(pc.match_substring_regex(as_one_cell(text, pa.large_binary()), pattern)[0].as_py())


def replaced(text: pa.Buffer, pattern: str, replacement: str) -> pa.Buffer:
    """A copy with every match of an RE2 pattern replaced."""
    whole = as_one_cell(text, pa.large_binary())
    result: pa.Buffer = pc.replace_substring_regex(whole, pattern, replacement)[0].as_buffer()
    return result


def escaped(text: str) -> str:
    """Text as a pattern that finds its bytes."""
    return "".join(rf"\x{byte:02x}" for byte in text.encode())


def line_too_long() -> Unparseable:
    """The refusal for a line that no parser's block would hold."""
    message = f"A line is longer than {LONGEST_LINE:,} bytes. Keep only the columns in use."
    return Unparseable(message, Remedy.WHOLE_FILE)
