"""Histograms and confusion matrices: data that arrives already counted."""

import numpy as np

from youden.errors import Unusable
from youden.ingest import cells
from youden.ingest.columns import Column
from youden.ingest.values import HEAVIEST, LIGHTEST, number_column, refuse_where
from youden.schemas.data import Bins, ConfusionCounts, Histogram
from youden.schemas.fields import JsonArray
from youden.stats.arrays import LARGEST, MOST_COUNTED, Floats, Numbers
from youden.stats.core.tally import ClassCounts, Tally, tally_bins, tally_confusion


def read_histogram(histogram: Histogram) -> Tally:
    column = number_column(histogram.edges, "histogram.edges", "position")
    edges = cells.numbers(column) + 0.0
    rule = "Edges are finite numbers; count what lies outside them as underflow or overflow."
    refuse_where(column, edges, ~np.isfinite(edges), rule)
    refuse_where(column, edges, np.append(False, edges[1:] <= edges[:-1]), "Edges must increase.")
    if len(edges) < 2:
        raise Unusable("`histogram.edges` needs at least two edges.")
    positive, negative = (
        _side(bins, f"histogram.{name}", len(edges) - 1)
        for name, bins in (("positive", histogram.positive), ("negative", histogram.negative))
    )
    high = np.append(np.nextafter(edges, -LARGEST), LARGEST)
    return _occupied(tally_bins(np.append(-LARGEST, edges), high, positive, negative, 1))


def read_confusion(matrix: ConfusionCounts) -> Tally:
    cells_by_class = np.array([[matrix.tp, matrix.fn], [matrix.fp, matrix.tn]], float)
    if ((cells_by_class > 0) & (cells_by_class < 1e-50)).any():
        raise Unusable("`confusion_matrix` has a cell between 0 and 1e-50. Send counts of rows.")
    positive, negative = map(_counted, cells_by_class)
    return _occupied(tally_confusion(positive, negative))


def _occupied(tally: Tally) -> Tally:
    if not tally.positive.total + tally.negative.total:
        raise Unusable("Every count is 0. Send at least one row.")
    return tally


def _counted(mass: Floats) -> ClassCounts:
    """Whole numbers count rows. Fractions are sums of weights, which hide the sample's size."""
    if (mass == np.rint(mass)).all() and mass.sum() <= MOST_COUNTED * 256:
        return ClassCounts.of_counts(mass.astype(np.int64))
    return ClassCounts(mass, None, None)


def _side(bins: Bins, name: str, length: int) -> ClassCounts:
    def read(array: JsonArray, field: str, outside: tuple[float, float], most: float) -> Numbers:
        column = number_column(array, f"{name}.{field}", "bin")
        values = cells.numbers(column)
        if len(values) != length:
            raise Unusable(
                f"{column.title} has {len(values):,} values, but the {length + 1:,} edges make "
                f"{length:,} bins. Send one value for each bin."
            )
        values = np.concatenate(([outside[0]], values, [outside[1]]))
        places = {0: "its underflow", length + 1: "its overflow"}
        column = Column(column.title, column.values, lambda i: places.get(i, f"bin {i}"))
        least = LIGHTEST if field == "counts" else LIGHTEST**2
        is_valid = (values == 0) | ((values >= least) & (values <= most))
        rule = f"A bin cannot be negative or missing; it is 0, or from {least:g} to {most:g}."
        refuse_where(column, values, ~is_valid, rule)
        return values

    mass = read(bins.counts, "counts", (bins.underflow, bins.overflow), HEAVIEST)
    if bins.variances is None:
        bins.refuse("underflow_variance", "overflow_variance", because="there are no `variances`")
        return _counted(mass)
    outside = bins.underflow_variance, bins.overflow_variance
    squared = read(bins.variances, "variances", outside, HEAVIEST**2)
    # Weights that are never negative have a sum of squares above 0 and at most the squared sum.
    is_possible = ((squared > 0) == (mass > 0)) & (squared <= mass * mass * 1.001)
    is_possible &= squared >= mass * mass * 1e-18
    if not is_possible.all():
        index = int(is_possible.argmin())
        place = {0: "underflow", length + 1: "overflow"}.get(index, f"bin {index}")
        raise Unusable(
            f"`{name}` has the count {mass[index]:g} but the variance {squared[index]:g} in its "
            f"{place}. Send the sum of the squared weights, with `underflow_variance` and "
            "`overflow_variance` for those bins; negative weights are not supported."
        )
    return ClassCounts(mass, squared, None)
