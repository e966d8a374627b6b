"""A column's cells as arrays: numbers, or codes that stand for names."""

from youden.ingest.cells.categorical import (
    Categories,
    bytes_to_encode,
    categories,
    codes,
    joint_codes,
)
from youden.ingest.cells.numeric import numbers
from youden.ingest.cells.text import MISSING_SPELLINGS

__all__ = [
    "MISSING_SPELLINGS",
    "Categories",
    "bytes_to_encode",
    "categories",
    "codes",
    "joint_codes",
    "numbers",
]
