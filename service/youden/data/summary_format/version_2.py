"""Format version 2: rows without labels, a count for each of a few weights, and log losses."""

import struct

import numpy as np

from youden.data.dataset import Dataset
from youden.data.summary_format.fields import (
    CASE_CONTROL,
    WEIGHTED,
    Reader,
    count_type,
    dataset_of,
    fraction_bytes,
    require,
    require_possible,
)
from youden.stats.arrays import Flags, Numbers
from youden.stats.summary.binning import Precision
from youden.stats.summary.fitting import Packing
from youden.stats.summary.summary import MOST_WEIGHTS, VARIOUS, Label, Stratum, Summary, Weighed
from youden.stats.summary.sums import Sums
from youden.stats.summary.varints import pack

_HEADER = struct.Struct("<BBBBBHHQQH")
_STRATUM = struct.Struct("<Bd")
_PRECISIONS: dict[int, Precision] = {2: np.float16, 4: np.float32, 8: np.float64}
_LIGHTEST, _HEAVIEST = 1e-150, 1e100


def write(data: Dataset) -> bytes:
    summary = data.source
    assert isinstance(summary, Summary)
    packing, label = Packing.of(summary), (data.positive_label or "").encode()
    flags = WEIGHTED if summary.is_weighted else 0
    if data.is_case_control:
        flags |= CASE_CONTROL
    parts = [
        _HEADER.pack(
            summary.shift,
            packing.spare,
            flags,
            np.dtype(summary.precision).itemsize,
            len(summary.strata),
            *map(len, summary.branches),
            data.n_dropped,
            data.n_missing_label,
            len(label),
        ),
        label,
        *(_STRATUM.pack(*stratum) for stratum in summary.strata),
        *map(_sums_bytes, summary.sums),
        pack(packing.gaps),
        np.packbits(packing.occupied, bitorder="little").tobytes(),
        pack(packing.further),
    ]
    if summary.weighed is not None:
        mass, squared = summary.weighed
        doubles = mass[packing.occupied], squared[summary.counts > 1]
        parts += [values.astype("<f8").tobytes() for values in doubles]
    return b"".join(parts)


def _sums_bytes(sums: Sums | None) -> bytes:
    fields = () if sums is None else (sums.mass, sums.scores, sums.squares, sums.log_loss)
    known = [fraction_bytes(value) for value in fields if value is not None]
    return b"".join([bytes([len(known)]), *known])


def read(reader: Reader) -> Dataset:
    header = reader.fixed(_HEADER)
    shift, spare, flags, width, n_strata, lower, upper, dropped, unlabelled, label_length = header
    require(flags <= WEIGHTED | CASE_CONTROL and width in _PRECISIONS)
    label = reader.label(label_length)
    strata = _read_strata(reader, n_strata, is_weighted=bool(flags & WEIGHTED))
    sums = tuple([_read_sums(reader) for _ in Label])
    keys = reader.keys(lower, upper, shift, spare)
    counts, occupied = _read_counts(reader, n_strata, len(keys))
    has_many = bool(strata) and strata[0].weight == VARIOUS
    summary = Summary(
        shift=shift,
        keys=keys,
        split=lower,
        strata=strata,
        counts=counts,
        weighed=_read_weighed(reader, counts, occupied) if has_many else None,
        is_weighted=bool(flags & WEIGHTED),
        precision=_PRECISIONS[width],
        sums=sums,
    )
    return dataset_of(summary, label, flags, dropped, unlabelled)


def _read_strata(reader: Reader, length: int, *, is_weighted: bool) -> tuple[Stratum, ...]:
    pairs = _STRATUM.iter_unpack(reader.raw(length * _STRATUM.size))
    strata = [Stratum(Label(label), weight) for label, weight in pairs]
    weights = {stratum.weight for stratum in strata}
    require(strata == sorted(set(strata)) and len(weights) <= MOST_WEIGHTS)
    if not is_weighted:
        require(weights <= {1.0})
    elif weights != {VARIOUS}:
        require(all(_LIGHTEST <= weight <= _HEAVIEST for weight in weights))
    return tuple(strata)


def _read_sums(reader: Reader) -> Sums | None:
    (length,) = reader.raw(1)
    require(length in (0, 3, 4))
    if not length:
        return None
    mass, scores, squares = reader.fraction(), reader.fraction(), reader.fraction()
    return Sums(mass, scores, squares, reader.fraction() if length == 4 else None)


def _read_counts(reader: Reader, strata: int, bins: int) -> tuple[Numbers, Flags]:
    bits = np.frombuffer(reader.raw(-(-strata * bins // 8)), np.uint8)
    occupied = np.unpackbits(bits, count=strata * bins, bitorder="little").view(bool)
    places = occupied.nonzero()[0]
    further = reader.block(len(places))
    counts = np.zeros(strata * bins, count_type(further))
    counts[places] = further + 1
    return counts.reshape(strata, bins), occupied.reshape(strata, bins)


def _read_weighed(reader: Reader, counts: Numbers, occupied: Flags) -> Weighed:
    mass, several = np.zeros(counts.shape), counts > 1
    mass[occupied] = reader.doubles(int(np.count_nonzero(occupied)))
    with np.errstate(all="ignore"):  # what overflows is refused below
        squared = mass * mass
    squared[several] = reader.doubles(int(np.count_nonzero(several)))
    weighed = Weighed(mass, squared)
    require_possible(weighed, counts)
    return weighed
