"""A statistic, with all that any interval or comparison needs of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from youden.stats.arrays import Floats, Indices
from youden.stats.core.curve import Curve
from youden.stats.core.tally import Tally
from youden.stats.inference.intervals import Interval, Rescaled, Wald, Widened
from youden.stats.inference.scales import UNIT, Bounds, Scale, Transformed
from youden.stats.inference.variance import Influence, Spread

MOST_CELLS = 400
"""The bootstrap redraws runs of entries. Finer ones no longer change the replicates' spread."""
AREA_STEP = 0.45
"""A row flips a rate by its whole share, but seldom passes more than this much of a class."""

Analytic: TypeAlias = Literal["auto", "delong", "logit"]
Statistic: TypeAlias = Callable[[Floats, Floats], Floats]
"""From each class's masses, cells along the last axis, to one value for each replicate."""


@dataclass(slots=True)
class Measured:
    tally: Tally
    value: float
    influence: Influence
    spread: Spread
    default: Interval
    """The interval for sampling error that `auto` gives."""
    statistic: Statistic
    one_row: float
    """About how far one row, or cluster, that changes its place can move the value."""
    binning_bounds: tuple[float, float] | None = None
    """The least and the most that the unbinned scores could give."""
    bounds: Bounds = UNIT
    """The values that the statistic can take."""
    cells: Callable[[], Indices] | None = None
    """Gives `cell_edges`, for a statistic that reads more of its cells than their order."""
    is_pairwise: bool = False
    """Whether it is a mean over pairs of a positive and a negative, in which both count alike."""
    recovered_from: Interval | None = None
    """Given if a difference between unpaired samples is best built from an interval of each."""

    @property
    def scale(self) -> Scale:
        return Scale(self.bounds)

    def cell_edges(self) -> Indices:
        """The points of the curve that bound the cells whose masses `statistic` takes."""
        return self.cells() if self.cells else Curve.of(self.tally).thinned(MOST_CELLS + 1)

    def rescaled(self, factor: float) -> "Measured":
        """This statistic times a positive factor. It takes over the influences."""

        def both(pair: tuple[float, float]) -> tuple[float, float]:
            return factor * pair[0], factor * pair[1]

        self.influence.positive *= factor
        self.influence.negative *= factor
        by_class = both(self.spread.by_class)
        statistic = self.statistic
        return replace(
            self,
            value=factor * self.value,
            spread=replace(
                self.spread,
                variance=factor * factor * self.spread.variance,
                by_class=both(by_class),
            ),
            default=Rescaled(self.default, factor),
            statistic=lambda positive, negative: factor * statistic(positive, negative),
            recovered_from=self.recovered_from and Rescaled(self.recovered_from, factor),
            one_row=factor * self.one_row,
            binning_bounds=self.binning_bounds and both(self.binning_bounds),
            bounds=both(self.bounds),
        )

    @property
    def difference_bounds(self) -> tuple[float, float]:
        span = self.bounds[1] - self.bounds[0]
        return -span, span

    def sampling_interval(self, method: Analytic) -> Interval:
        if method == "auto":
            return self.default
        if method == "logit":
            return Transformed(self.value, self.spread.standard_error, self.scale)
        return Wald(self.value, self.spread.standard_error, bounds=self.bounds)

    @property
    def binning_slack(self) -> tuple[float, float]:
        """How far below and above the value that of the unbinned scores can lie."""
        lowest, highest = self.binning_bounds or (self.value, self.value)
        return max(self.value - lowest, 0.0), max(highest - self.value, 0.0)

    def with_binning(self, interval: Interval) -> Interval:
        if self.binning_bounds is None:
            return interval
        return Widened(interval, *self.binning_slack, self.bounds)
