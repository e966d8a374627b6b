"""A summary as text. Users store it, so a version's layout never changes: see docs/summaries.md."""

import binascii
import re
import struct
import zlib

from youden.data.dataset import Dataset
from youden.data.summary_format import version_1, version_2
from youden.data.summary_format.fields import Reader, require
from youden.errors import TooLarge, Unusable

VERSION = 2
LONGEST = 640_000
"""Past the longest that is written: 8,192 bins, each with many weights under all three labels."""
_READERS = {"1": version_1.read, "2": version_2.read}
_PREFIX = re.compile(r"youden(\d{1,6})\.")
_CHECKSUM = struct.Struct("<I")
_REMEDY = "Send the string exactly as `summaries` returned it."


def write_summary(data: Dataset) -> str:
    """The text of a dataset that `ingest.summaries.summarised` or `merged` gave."""
    payload = version_2.write(data)
    payload += _CHECKSUM.pack(zlib.crc32(payload))
    return f"youden{VERSION}.{binascii.b2a_base64(payload, newline=False).decode()}"


def read_summary(text: str, title: str) -> Dataset:
    """Text of any version. A refusal calls it `title`."""
    if len(text) > LONGEST:
        raise TooLarge(
            f"{title} is too long: it has {len(text):,} characters, and the limit of a summary is "
            f"{LONGEST:,}. {_REMEDY}"
        )
    text = text.strip()
    prefix = _PREFIX.match(text)
    if prefix and int(prefix[1]) > VERSION:
        raise Unusable(
            f"{title} has format version {prefix[1]}, from a newer release; this one reads up to "
            f"version {VERSION}. Upgrade youden."
        )
    try:
        if not prefix or prefix[1] not in _READERS:
            raise ValueError("no version")
        checked = binascii.a2b_base64(text[prefix.end() :], strict_mode=True)
        payload, checksum = checked[: -_CHECKSUM.size], checked[-_CHECKSUM.size :]
        require(_CHECKSUM.unpack(checksum)[0] == zlib.crc32(payload))
        reader = Reader(payload)
        data = _READERS[prefix[1]](reader)
        require(reader.at == len(payload))
    except (ValueError, struct.error):
        raise Unusable(
            f"{title} is damaged, cut short or not a summary: its checksum or layout is wrong. "
            + _REMEDY
        ) from None
    return data
