"""From rows to their summary."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

import numpy as np

from youden.stats.arrays import Flags, Numbers
from youden.stats.core.counting import tally_rows
from youden.stats.core.sample import Sample
from youden.stats.summary.binning import UPPER_BRANCH_FROM, exact_keys
from youden.stats.summary.fitting import fitted, with_few_bins
from youden.stats.summary.merging import merge
from youden.stats.summary.summary import MOST_WEIGHTS, VARIOUS, Label, Stratum, Summary, Weighed
from youden.stats.summary.sums import Sums, sums_of


def summarise(sample: Sample, known: Flags | None = None) -> Summary:
    """Of independent rows. `known` tells which have a label, where not all do."""
    parts = [_of_part(*part) for part in _parts(sample, known)]
    summary = fitted(parts[0]) if len(parts) == 1 else merge(parts)
    return replace(summary, is_weighted=sample.weights is not None)


def _parts(sample: Sample, known: Flags | None) -> Iterator[tuple[Sample, float, bool]]:
    """Rows that one tally can count, with their weight and whether they have labels."""
    weights = [1.0]
    if sample.weights is not None and len(sample):
        distinct = np.unique(sample.weights)
        weights = distinct.tolist() if len(distinct) <= MOST_WEIGHTS else [VARIOUS]
    by_label = [(True, [])] if known is None else [(True, [known]), (False, [~known])]
    for weight in weights:
        own = sample if weight == VARIOUS else replace(sample, weights=None)
        of_weight = [np.asarray(sample.weights == weight)] if len(weights) > 1 else []
        for is_labelled, of_label in by_label:
            yield _rows_of(own, of_weight + of_label), weight, is_labelled


def _rows_of(sample: Sample, conditions: list[Flags]) -> Sample:
    if not conditions:
        return sample
    rows = np.flatnonzero(reduce(np.logical_and, conditions))
    design = (None if x is None else x[rows] for x in (sample.weights, sample.frequencies))
    return Sample(sample.positive[rows], sample.scores[rows], *design)


def _of_part(sample: Sample, weight: float, is_labelled: bool) -> Summary:
    if not is_labelled:
        sample = replace(sample, positive=np.zeros(len(sample), bool))
    tally = tally_rows(sample, -1)  # so that its scores increase
    scores = tally.scores(slice(None))
    both = {Label.POSITIVE: tally.positive, Label.NEGATIVE: tally.negative}
    sides = both if is_labelled else {Label.UNKNOWN: tally.negative}
    sides = {label: side for label, side in sides.items() if side.total}
    sums: list[Sums | None] = [Sums() for _ in Label]
    for label, side in sides.items():
        is_positive = label == Label.POSITIVE if is_labelled else None
        sums[label] = sums_of(scores, side, 1.0 if weight == VARIOUS else weight, is_positive)

    def table(field: str) -> Numbers:
        rows = [getattr(side, field) for side in sides.values()]
        return np.array(rows) if rows else np.zeros((0, 0), np.int64)

    split = int(scores.searchsorted(UPPER_BRANCH_FROM))
    summary = Summary(
        shift=0,
        keys=np.concatenate((exact_keys(scores[:split], 0), exact_keys(scores[split:], 1))),
        split=split,
        strata=tuple(Stratum(label, weight) for label in sides),
        counts=table("count"),
        weighed=Weighed(table("mass"), table("squared")) if weight == VARIOUS and sides else None,
        is_weighted=False,
        precision=tally.precision,
        sums=tuple(sums),
    )
    return with_few_bins(summary)
