"""What a library makes of a binary file that it cannot read, as a refusal."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa

from youden.errors import Refusal, Remedy, UnknownFormat, Unparseable, quoted

_ALWAYS_PRINTABLE_SCALE = 9


@contextmanager
def refusing_damage(format_name: str) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except BaseException as error:
        # Parsers document no closed set of errors, and a Rust panic is not even an Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        if isinstance(error, pa.ArrowNotImplementedError):
            raise UnknownFormat(
                f"The file uses a feature of {format_name} that cannot be read here: "
                f"{quoted(error, 160)}. Write it again with plain types and default settings."
            ) from None
        raise Unparseable(
            f"The file cannot be read as {format_name}: {quoted(error, 160)}. If other programs "
            "open it, write it again with plain types and default settings.",
            Remedy.WHOLE_FILE,
        ) from None


def refuse_joined(data: memoryview, magic: bytes) -> None:
    """Files that start and end in `magic` show it twice where `cat` has joined two of them."""
    if re.search(magic * 2, data):
        raise Unparseable(
            "The file is several files joined end to end, which their format does not allow. "
            "Give them as separate parts, or write them as one file."
        )


def check_type(kind: pa.DataType) -> None:
    """What Arrow's validation lets through, only to fail on it later."""
    getattr(kind, "tz", None)  # raises if the name of a time zone is not UTF-8
    if isinstance(kind, pa.BaseExtensionType):
        check_type(kind.storage_type)
    elif pa.types.is_dictionary(kind):
        check_type(kind.value_type)
    elif kind.num_fields:
        for index in range(kind.num_fields):
            kind.field(index).name.encode()
            check_type(kind.field(index).type)
    elif pa.types.is_decimal(kind) and abs(kind.scale) > max(
        kind.precision, _ALWAYS_PRINTABLE_SCALE
    ):
        raise ValueError("a decimal's scale is out of range")
