"""A dataset's scores, whether or not its rows have labels."""

from dataclasses import replace

import numpy as np

from youden.data.cases import Cases, TwoClasses
from youden.data.dataset import Dataset
from youden.stats.core.tally import ClassCounts, Tally
from youden.stats.discrimination.binormal import Binormal
from youden.stats.summary.binning import Precision
from youden.stats.summary.summary import Label, Summary


def without_labels(data: Dataset) -> Dataset:
    """All the rows, each as a negative: for what reads the scores alone."""
    source = data.source
    if isinstance(source, Cases):
        outcome = TwoClasses(np.zeros(len(source), bool))
        return replace(data, source=replace(source, outcome=outcome))
    if isinstance(source, Summary):
        return replace(data, source=source.without_labels())
    assert isinstance(source, Tally)
    none = source.negative.map(np.zeros_like)
    return replace(data, source=replace(source, positive=none, negative=_both_classes(source)))


def _both_classes(tally: Tally) -> ClassCounts:
    positive, negative = tally.positive, tally.negative
    mass = positive.mass + negative.mass
    if not (positive.weighted or negative.weighted):
        return ClassCounts.of_counts(mass)
    if positive.squared is None or negative.squared is None:
        return ClassCounts(mass, None, None)
    return ClassCounts(mass, positive.squared + negative.squared, None)


def precision_of(data: Dataset) -> Precision:
    """The type that its scores came in."""
    source = data.source
    assert not isinstance(source, Binormal)
    return source.first_scores.dtype.type if isinstance(source, Cases) else source.precision


def class_totals(data: Dataset) -> Tally:
    """A tally that has the labelled rows' counts, and takes no sort."""
    return data.cut(None if data.is_predicted else 0.0, -1)[0]


def n_without_score(data: Dataset) -> int:
    """The rows that are dropped when no label is needed."""
    source = data.source
    if isinstance(source, Summary):
        return max(data.n_dropped - (source.side(Label.UNKNOWN).rows or 0), 0)
    if isinstance(source, Cases) and isinstance(outcome := source.outcome, TwoClasses):
        kept = None if outcome.known is None or outcome.is_adjusted else ~outcome.known
        return data.n_dropped - source.count(kept)
    return data.n_dropped


def has_rows(data: Dataset) -> bool:
    """Whether it has any, with labels or not, usable or not."""
    source = data.source
    if isinstance(source, Summary):
        return bool(source.strata or data.n_dropped)
    return not isinstance(source, Cases) or bool(len(source) or data.n_dropped)
