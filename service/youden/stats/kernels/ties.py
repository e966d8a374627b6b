"""Adding up heavily tied scores in a hash table, with no sort of the rows."""

import math

import numpy as np

from youden.stats.arrays import Flags, Floats, Indices, Numbers, bits_of, changes
from youden.stats.kernels.compiler import Kernel
from youden.stats.kernels.parallel import chunks, on_each
from youden.stats.kernels.runs import Sums
from youden.stats.kernels.sorting import order_rows

MOST_DISTINCT = 1 << 14
"""Enough for scores rounded to four places. A larger table would leave the core's cache."""
ROWS_PER_SCORE = 16
"""With fewer, sorting is as quick."""
GOLDEN = -0x61C8864680B583EB
"""2^64 over the golden ratio, as a signed integer (Knuth 1998, section 6.4)."""


def add_ties(
    scores: Numbers,
    sign: int,
    positive: Flags,
    weights: Floats,
    frequencies: Numbers,
    out_entry: Indices,
) -> tuple[Sums, Numbers] | None:
    """The sums at each distinct score, and those scores in order. None if there are too many.

    Also writes each row's entry, unless that array is empty.
    """
    bits, parts = bits_of(scores), chunks(len(scores))
    most = min(len(bits) // ROWS_PER_SCORE, MOST_DISTINCT)
    # Among r rows of so many scores, r^2 / 2 most pairs or more can be expected to tie: here 8.
    if changes(np.sort(bits[:: len(bits) // (4 * math.isqrt(most))])).all():
        return None
    is_hopeless = False

    def add(part: slice) -> tuple[Numbers, Numbers, Floats, Floats] | None:
        nonlocal is_hopeless
        if is_hopeless:
            return None
        design = positive[part], weights[part], frequencies[part]
        is_whole, *found = _add(bits[part], most, most.bit_length() + 2, *design, out_entry[part])
        is_hopeless |= not is_whole
        return found[0], found[1], found[2], found[3]

    tables = [table for table in on_each(add, parts, len(bits)) if table is not None]
    if is_hopeless:
        return None
    values, *sums = (np.concatenate(arrays) for arrays in zip(*tables, strict=True))
    distinct = values.view(scores.dtype)
    order, is_start = order_rows(distinct, sign)
    if len(out_entry):
        entries = np.empty(len(order), np.intp)
        entries[order] = is_start.cumsum() - 1
        own = np.split(entries, np.cumsum([len(table[0]) for table in tables[:-1]]))
        pairs = list(zip(own, (out_entry[part] for part in parts), strict=True))
        on_each(lambda pair: pair[0].take(pair[1], out=pair[1], mode="clip"), pairs, len(bits))
    # The parts of one score are added in the order of the rows, however they were sorted.
    starts = np.flatnonzero(is_start)
    order = order[np.lexsort((order, is_start.cumsum()))] if len(weights) else order
    counts, masses, squares = (
        np.ascontiguousarray((np.add.reduceat(x[order], starts) if len(x) else x).T) for x in sums
    )
    return Sums(counts, masses, squares), distinct[order[starts]]


@Kernel
def _add(
    bits: Numbers,
    most: int,
    table_bits: int,
    positive: Flags,
    weights: Floats,
    frequencies: Numbers,
    out_entry: Indices,
) -> tuple[bool, Numbers, Numbers, Floats, Floats]:
    """Whether all the rows fitted; the distinct bits as they came, and the three sums at each."""
    table, values = np.zeros(1 << table_bits, np.uint16), np.empty(most + 1, bits.dtype)
    counts, weighed = np.zeros((most + 1, 2), np.int64), most + 1 if len(weights) else 1
    masses, squares = np.zeros((weighed, 2)), np.zeros((weighed, 2))
    last, found, collisions = (1 << table_bits) - 1, 0, 0
    # Adding in a loop of its own takes half as long, since no search then waits for a sum.
    codes = np.empty(min(len(bits) + 1, 512), np.uint16)
    for start in range(0, len(bits), len(codes)):
        own, labels = bits[start : start + len(codes)], positive[start:]
        for row in range(len(own)):
            value = own[row]
            mixed = np.int64(value) ^ (np.int64(value) >> 29)
            slot = (mixed * GOLDEN >> (64 - table_bits)) & last
            code = table[np.uintp(slot)]
            while code == 0 or values[code] != value:
                if found == most or collisions > len(bits):  # scores can be chosen to collide
                    return False, values, counts, masses, squares
                if code == 0:
                    found += 1
                    table[np.uintp(slot)], values[found] = found, value
                else:
                    slot, collisions = (slot + 1) & last, collisions + 1
                code = table[np.uintp(slot)]
            codes[row] = code
        for row in range(len(own)):
            count = frequencies[start + row] if len(frequencies) else 1
            counts[codes[row], np.uintp(not labels[row])] += count
        for row in range(len(own) if len(weights) else 0):
            side, weight = np.uintp(not labels[row]), weights[start + row]
            mass = (frequencies[start + row] if len(frequencies) else 1) * weight
            masses[codes[row], side] += mass
            squares[codes[row], side] += mass * weight
        for row in range(len(own) if len(out_entry) else 0):
            out_entry[start + row] = codes[row] - 1
    kept = slice(1, found + 1)
    return True, values[kept], counts[kept], masses[kept], squares[kept]
