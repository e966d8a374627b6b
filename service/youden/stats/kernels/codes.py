"""Counting rows by a code, and putting them in its order, on every core."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from youden.stats.arrays import Indices, Numbers, bits_of
from youden.stats.kernels.compiler import Kernel
from youden.stats.kernels.parallel import CHUNK, chunks, gathered, on_each

FEW_CODES = CHUNK // 16
"""Up to here each chunk can have its own counts. With more, they would outweigh its rows."""


@dataclass(frozen=True, slots=True)
class Arrangement:
    """Rows by their codes, and within a code in their first order: a counting sort."""

    codes: Numbers
    parts: list[slice]
    counts: Indices
    """Of each part's rows with each code."""

    @classmethod
    def by(cls, codes: Numbers, size: int) -> "Arrangement":
        """The codes run from 0 up to `size`."""
        parts = chunks(len(codes)) if size <= FEW_CODES else [slice(0, len(codes))]
        counts = np.zeros((len(parts), size), np.intp)

        def count(index: int) -> None:
            _count(codes[parts[index]].astype(np.int32), counts[index])

        on_each(count, range(len(parts)), len(codes))
        return cls(codes, parts, counts)

    def without_gaps(self) -> tuple["Arrangement", Indices]:
        """With the unused codes closed up; and what each code was before."""
        is_used = self.counts.any(0)
        used = np.flatnonzero(is_used)
        if is_used.all():
            return self, used
        codes = (is_used.cumsum() - 1)[self.codes]
        return Arrangement(codes, self.parts, self.counts[:, used]), used

    def of(self, values: Numbers) -> Numbers:
        """A column in this order. Dealing it out is quicker than fetching its rows one by one."""
        bits, places = bits_of(values), first_places(self.counts)
        arranged = np.empty_like(bits)

        def deal(index: int) -> None:
            part = self.parts[index]
            _deal(self.codes[part].astype(np.int32), bits[part], places[index], arranged)

        on_each(deal, range(len(self.parts)), len(bits))
        return arranged.view(values.dtype)


Rows: TypeAlias = Indices | slice | Arrangement
"""Some rows of a table, in some order."""


def taken(values: Numbers, rows: Rows) -> Numbers:
    """`values[rows]`: a view of a slice, or else a copy."""
    if isinstance(rows, slice):
        return values[rows]
    return rows.of(values) if isinstance(rows, Arrangement) else gathered(values, rows)


def first_places(counts: Indices) -> Indices:
    """Where each part's rows of each code start, from their counts: by code, and then by part."""
    return np.ascontiguousarray(counts.T.cumsum().reshape(counts.T.shape).T - counts)


@Kernel
def _count(codes: Numbers, out_counts: Indices) -> None:
    for code in codes:
        out_counts[np.uintp(code)] += 1


@Kernel
def _deal(codes: Numbers, values: Numbers, out_places: Indices, out_values: Numbers) -> None:
    # With a loop for each step, no row's place waits for the last row's value to be stored.
    step = min(len(codes) + 1, 512)
    targets = np.empty(step, np.uintp)
    for start in range(0, len(codes), step):
        own_codes, own = codes[start : start + step], values[start : start + step]
        for row in range(len(own)):
            code = np.uintp(own_codes[row])
            targets[row] = place = out_places[code]
            out_places[code] = place + 1
        for row in range(len(own)):
            out_values[targets[row]] = own[row]
