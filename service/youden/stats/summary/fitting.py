"""How fine a summary's bins may be: the least shift at which it fits its room.

More rows never fit where fewer did not, so the order of merges does not change the shift.
"""

from typing import NamedTuple

import numpy as np

from youden.stats.arrays import Flags, Numbers, changes
from youden.stats.summary.binning import MOST_SHIFT, coarsened, spare_bits
from youden.stats.summary.summary import Summary
from youden.stats.summary.varints import packed_size

MOST_BINS = 8192
MOST_PACKED_BYTES = 42_000
"""With the longest header and sums, this is under 64,000 characters of base64."""
ALWAYS_EXACT = 1000
"""So many distinct scores are never binned."""
_MOST_BYTES_PER_VALUE = 10


class Packing(NamedTuple):
    """Keys and counts as the format stores them."""

    spare: int
    """The bits that every key has lost, and gets back."""
    gaps: Numbers
    """Each key less the one before it in its branch, wrapping at 64 bits."""
    occupied: Flags
    """For each stratum and bin."""
    further: Numbers
    """For each that is occupied, its count less one."""

    @classmethod
    def of(cls, summary: Summary) -> "Packing":
        spare = spare_bits(summary.keys, summary.shift)
        keys = coarsened(summary.keys, spare)
        gaps = keys.copy()
        gaps[1:] -= keys[:-1]
        first_upper = slice(summary.split, summary.split + 1)
        gaps[first_upper] = keys[first_upper]
        occupied = summary.counts > 0
        return cls(spare, gaps.view(np.uint64), occupied, summary.counts[occupied] - 1)

    def size(self) -> int:
        return packed_size(self.gaps) + -(-self.occupied.size // 8) + packed_size(self.further)


def fitted(summary: Summary) -> Summary:
    summary = with_few_bins(summary)
    while summary.shift < MOST_SHIFT and not _fits(summary):
        summary = summary.coarsened(1)
    return summary


def _fits(summary: Summary) -> bool:
    bins = len(summary.keys)
    if bins <= ALWAYS_EXACT and not summary.shift:
        return True
    if (bins + summary.counts.size) * _MOST_BYTES_PER_VALUE <= MOST_PACKED_BYTES:
        return True
    return Packing.of(summary).size() <= MOST_PACKED_BYTES


def with_few_bins(summary: Summary) -> Summary:
    """At the least shift that leaves no more than `MOST_BINS`."""
    while len(summary.keys) > MOST_BINS:
        summary = summary.coarsened(_bits_needed(summary))
    return summary


def _bits_needed(summary: Summary) -> int:
    """So many must surely go to leave few enough bins, as a sample of the keys shows."""
    samples = [keys[:: max(len(keys) // (4 * MOST_BINS), 1)] for keys in summary.branches]
    low, high = 1, MOST_SHIFT - summary.shift
    while low < high:
        middle = (low + high) // 2
        bins = sum(np.count_nonzero(changes(coarsened(sample, middle))) for sample in samples)
        low, high = (low, middle) if bins <= MOST_BINS else (middle + 1, high)
    return low
