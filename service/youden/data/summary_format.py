"""A summary as text. Users store it, so a version's layout never changes: see docs/summaries.md."""

import binascii
import re
import struct
import zlib
from fractions import Fraction

import numpy as np

from youden.data.dataset import Dataset
from youden.errors import TooLarge, Unusable
from youden.stats.arrays import MOST_COUNTED, Numbers
from youden.stats.summary.binning import MOST_SHIFT, key_range
from youden.stats.summary.summary import MOST_BINS, Branch, Summary, Sums
from youden.stats.summary.varints import pack, unpack

VERSION = 1
LONGEST = 512_000
_PREFIX = re.compile(r"youden(\d{1,6})\.")
_HEADER = struct.Struct("<BBHHQQH")
_DYADIC = struct.Struct("<HH")
_CHECKSUM = struct.Struct("<I")
_WEIGHTED, _CASE_CONTROL, _HAS_SUMS = 1, 2, 4


def write_summary(data: Dataset) -> str:
    summary = data.source
    assert isinstance(summary, Summary)
    lower, upper = summary.branches
    label = (data.positive_label or "").encode()
    flags = (
        _WEIGHTED * summary.weighted
        | _CASE_CONTROL * data.is_case_control
        | _HAS_SUMS * (summary.sums is not None)
    )
    counts = len(lower.keys), len(upper.keys), data.n_dropped, data.n_missing_label, len(label)
    parts = [_HEADER.pack(summary.shift, flags, *counts), label]
    for value in (value for sums in summary.sums or () for value in sums):
        digits = value.numerator.to_bytes(
            value.numerator.bit_length() // 8 + 1, "little", signed=True
        )
        parts += [_DYADIC.pack(value.denominator.bit_length() - 1, len(digits)), digits]
    columns = [np.concatenate(pair) for pair in zip(lower.columns, upper.columns, strict=True)]
    parts += [pack(np.concatenate((lower.gaps(), upper.gaps()))), *map(pack, columns[:2])]
    parts += [column.astype("<f8").tobytes() for column in columns[2:]]
    payload = b"".join(parts)
    payload += _CHECKSUM.pack(zlib.crc32(payload))
    return f"youden{VERSION}.{binascii.b2a_base64(payload, newline=False).decode()}"


def read_summary(text: str, title: str) -> Dataset:
    if len(text) > LONGEST:
        raise TooLarge(
            f"{title} is too long: it has {len(text):,} characters, and the limit of a summary is "
            f"{LONGEST:,}. Send the string exactly as /v1/summaries returned it."
        )
    text = text.strip()
    prefix = _PREFIX.match(text)
    if prefix and int(prefix[1]) > VERSION:
        raise Unusable(
            f"{title} has format version {prefix[1]}, from a newer release; this one reads up to "
            f"version {VERSION}. Upgrade youden."
        )
    try:
        if not prefix or prefix[1] != "1":
            raise ValueError("no version")
        return _read_version_1(binascii.a2b_base64(text[prefix.end() :], strict_mode=True))
    except (ValueError, struct.error):
        raise Unusable(
            f"{title} is damaged, cut short or not a summary: its checksum or layout is wrong. "
            "Send the string exactly as /v1/summaries returned it."
        ) from None


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("not a summary that youden writes")


def _read_version_1(payload: bytes) -> Dataset:
    _require(_CHECKSUM.unpack(payload[-4:])[0] == zlib.crc32(memoryview(payload)[:-4]))
    shift, flags, lower, upper, dropped, unlabelled, label_length = _HEADER.unpack_from(payload)
    bins, at = lower + upper, _HEADER.size + label_length
    _require(shift <= MOST_SHIFT and flags < 8 and bins <= MOST_BINS and label_length <= 1024)
    _require(unlabelled <= dropped <= MOST_COUNTED)
    label = payload[_HEADER.size : at].decode()
    sums = None
    if flags & _HAS_SUMS:
        positive, at = _read_sums(payload, at)
        negative, at = _read_sums(payload, at)
        sums = positive, negative

    columns: list[Numbers] = []
    for _ in range(3):
        values, at = unpack(payload, at, bins)
        columns.append(values)
    gaps, counts = columns[0].view(np.int64), [column.view(np.int64) for column in columns[1:]]
    _require(all(column.max(initial=0) <= MOST_COUNTED for column in columns[1:]))
    _require((counts[0] | counts[1]).all())
    masses = np.frombuffer(payload, "<f8", 4 * bins * (flags & _WEIGHTED), at)
    _require(at + masses.nbytes + _CHECKSUM.size == len(payload))
    if flags & _WEIGHTED:
        _require_possible(masses.reshape(2, 2, bins), np.array(counts))
        counts += list(masses.reshape(4, bins))

    branches = []
    for index, part in enumerate((slice(lower), slice(lower, None))):
        keys, (first, last) = gaps[part].cumsum(), key_range(index, shift)
        _require(not len(keys) or (first <= keys[0] and keys[-1] <= last))
        _require((keys[1:] > keys[:-1]).all())
        branches.append(Branch(keys, [column[part] for column in counts]))
    summary = Summary(shift, (branches[0], branches[1]), sums)
    is_case_control = bool(flags & _CASE_CONTROL)
    return Dataset("summaries", summary, label or None, dropped, unlabelled, is_case_control)


def _read_sums(payload: bytes, at: int) -> tuple[Sums, int]:
    values = []
    for _ in range(3):
        exponent, length = _DYADIC.unpack_from(payload, at)
        _require(exponent <= 4096 and length <= 1024)
        at += _DYADIC.size + length
        numerator = int.from_bytes(payload[at - length : at], "little", signed=True)
        values.append(Fraction(numerator, 1 << exponent))
    return (values[0], values[1], values[2]), at


def _require_possible(sums: Numbers, counts: Numbers) -> None:
    mass, squared = sums
    _require(((mass >= 0) & (mass <= 1e120)).all() and ((mass > 0) == (counts > 0)).all())
    # Between equal weights and one weight that is all of the mass.
    _require(((squared <= mass * mass * 1.001) & ((squared > 0) == (counts > 0))).all())
    _require((squared >= mass * (mass / np.maximum(counts, 1)) * 0.999).all())
