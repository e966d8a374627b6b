"""Why a call is refused. Each message names the cause, the place and the remedy.

A message holds for every door, and writes an option as `its_name`. Where the remedy depends on how
the data arrived, the refusal carries a `Remedy`, which each door puts in its own words.
"""

from collections.abc import Iterable
from enum import Enum, auto
from itertools import islice
from typing import ClassVar


class Remedy(Enum):
    WHOLE_FILE = auto()
    """The bytes are empty or cut short, or have lost their line breaks."""
    FORMAT = auto()
    """The bytes are not in the format that they were said to be."""
    CHARSET = auto()
    """The text's encoding needs naming."""
    COMPRESSION = auto()
    """The bytes are not compressed as they were said to be."""


class Refusal(Exception):
    """A call that cannot be answered. The message may quote data, so it is never logged."""

    status: ClassVar[int]
    code: ClassVar[str]

    def __init__(self, message: str = "", remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy


class Unparseable(Refusal):
    status, code = 400, "unparseable"


class Unauthorized(Refusal):
    status, code = 401, "unauthorized"


class NotAcceptable(Refusal):
    status, code = 406, "not_acceptable"


class TooSlow(Refusal):
    status, code = 408, "upload_too_slow"


class TooLarge(Refusal):
    status, code = 413, "past_limit"

    @classmethod
    def past(cls, what: str, limit: int, setting: str, remedy: str) -> "TooLarge":
        """Name the limit and the setting that raises it."""
        return cls(f"{what}: the limit is {limit:,} (YOUDEN_{setting.upper()}). {remedy}")


class UnknownFormat(Refusal):
    status, code = 415, "unknown_format"


class Unusable(Refusal):
    status, code = 422, "unusable_data"


class Saturated(Refusal):
    status, code = 503, "saturated"


class Abandoned(Refusal):
    """The client has hung up, so no reply is sent."""

    status, code = 499, "abandoned"


class Draining(Refusal):
    status, code = 503, "draining"


def quoted(text: object, width: int = 40) -> str:
    """A caller's value as it stands in a message: short, with control characters escaped."""
    shown = str(text)
    return repr(shown if len(shown) <= width else shown[:width] + "...")


def listed(values: Iterable[object], most: int = 20) -> str:
    """The first few of a caller's values."""
    shown = [quoted(value) for value in islice(values, most + 1)]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")
