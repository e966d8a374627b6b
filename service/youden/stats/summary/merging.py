"""The summary of several summaries' rows."""

from collections.abc import Iterable

import numpy as np

from youden.stats.arrays import MOST_COUNTED, Indices, Numbers, changes
from youden.stats.summary.binning import Keys, coarsened
from youden.stats.summary.fitting import fitted, with_few_bins
from youden.stats.summary.summary import MOST_WEIGHTS, VARIOUS, Label, Stratum, Summary, Weighed
from youden.stats.summary.sums import added

BATCH = 64
"""So many are held, and added up, at a time."""


def merge(summaries: Iterable[Summary]) -> Summary:
    """Of at least one. Raises OverflowError if they hold too many rows to count exactly."""
    pending: list[Summary] = []
    for summary in summaries:
        if len(pending) == BATCH:
            # Not yet fitted to its bytes: those depend on how many weights the rest will bring.
            pending = [with_few_bins(_together(pending))]
        pending.append(summary)
    return pending[0] if len(pending) == 1 else fitted(_together(pending))


def _together(parts: list[Summary]) -> Summary:
    shift = max(part.shift for part in parts)
    keys, split, slots = _common_bins(parts, shift)
    weights = {stratum.weight for part in parts for stratum in part.strata}
    has_many = VARIOUS in weights or len(weights) > MOST_WEIGHTS
    homes = [
        [Stratum(own.label, VARIOUS) if has_many else own for own in part.strata] for part in parts
    ]
    strata = sorted({stratum for own in homes for stratum in own})
    rows = {stratum: row for row, stratum in enumerate(strata)}

    def total(values: Iterable[Numbers], kind: type[np.generic]) -> Numbers:
        sums = np.zeros((len(strata), len(keys)), kind)
        for own, places, table in zip(homes, slots, values, strict=True):
            for stratum, row in zip(own, table.astype(kind, copy=False), strict=True):
                np.add.at(sums[rows[stratum]], places, row)
        return sums

    counts = total((part.counts for part in parts), np.int64)
    if counts.sum(dtype=float) > MOST_COUNTED:
        raise OverflowError("too many rows to count exactly")
    weighed = None
    if has_many:
        weighed = Weighed(
            total((part.weight_sums().mass for part in parts), np.float64),
            total((part.weight_sums().squared for part in parts), np.float64),
        )
    scored = [part for part in parts if part.strata] or parts
    return Summary(
        shift=shift,
        keys=keys,
        split=split,
        strata=tuple(strata),
        counts=counts,
        weighed=weighed,
        is_weighted=any(part.is_weighted for part in parts),
        precision=np.result_type(*{part.precision for part in scored}).type,
        sums=tuple(added([part.sums[label] for part in parts]) for label in Label),
    )


def _common_bins(parts: list[Summary], shift: int) -> tuple[Keys, int, list[Indices]]:
    """All the parts' keys at this shift, the lower branch's share, and where each part's lie."""
    own = [coarsened(part.keys, shift - part.shift) for part in parts]
    lower, lower_slots = _union([keys[: part.split] for keys, part in zip(own, parts, strict=True)])
    upper, upper_slots = _union([keys[part.split :] for keys, part in zip(own, parts, strict=True)])
    slots = [
        np.concatenate((below, above + len(lower)))
        for below, above in zip(lower_slots, upper_slots, strict=True)
    ]
    return np.concatenate((lower, upper)), len(lower), slots


def _union(parts: list[Keys]) -> tuple[Keys, list[Indices]]:
    """The distinct keys in order, and each part's places among them."""
    keys = np.concatenate(parts)
    if len(keys) and int(keys.max()) - int(keys.min()) < 4 * len(keys):  # dense: no sort is needed
        first = keys.min()
        is_present = np.bincount(keys - first) > 0
        places = is_present.cumsum() - 1
        return np.flatnonzero(is_present) + first, [places[part - first] for part in parts]
    keys.sort()
    distinct = keys[changes(keys)]
    return distinct, [distinct.searchsorted(part) for part in parts]
