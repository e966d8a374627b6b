"""Format version 1, which is read for ever and no longer written."""

import struct

import numpy as np

from youden.data.dataset import Dataset
from youden.data.summary_format.fields import (
    WEIGHTED,
    Reader,
    count_type,
    dataset_of,
    require,
    require_possible,
)
from youden.stats.summary.summary import VARIOUS, Label, Stratum, Summary, Weighed
from youden.stats.summary.sums import Sums

_HEADER = struct.Struct("<BBHHQQH")
_HAS_SUMS = 4


def read(reader: Reader) -> Dataset:
    shift, flags, lower, upper, dropped, unlabelled, label_length = reader.fixed(_HEADER)
    require(flags < 2 * _HAS_SUMS)
    label = reader.label(label_length)
    positive, negative = (_sums(reader) if flags & _HAS_SUMS else None for _ in range(2))
    keys = reader.keys(lower, upper, shift)
    counts = np.array([reader.block(len(keys)), reader.block(len(keys))])
    counts = counts.astype(count_type(counts))
    present = np.flatnonzero(counts.any(1))
    weighed = None
    if flags & WEIGHTED:
        mass, squared = reader.doubles(2 * counts.size).reshape(2, *counts.shape)
        require_possible(Weighed(mass, squared), counts)
        weighed = Weighed(mass[present], squared[present]) if len(present) else None
    summary = Summary(
        shift=shift,
        keys=keys,
        split=lower,
        strata=tuple(Stratum(Label(row), VARIOUS if weighed else 1.0) for row in present.tolist()),
        counts=counts[present],
        weighed=weighed,
        is_weighted=bool(flags & WEIGHTED),
        precision=np.float64,
        sums=(positive, negative, Sums()),
    )
    return dataset_of(summary, label, flags, dropped, unlabelled)


def _sums(reader: Reader) -> Sums:
    mass, scores, squares = reader.fraction(), reader.fraction(), reader.fraction()
    return Sums(mass, scores, squares, log_loss=None) if mass else Sums()
