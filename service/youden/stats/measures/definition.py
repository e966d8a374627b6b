"""What a measure is, as every comparison sees it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from youden.stats.calibration.losses import ClassSums
from youden.stats.core.tally import Tally
from youden.stats.discrimination.partial_auc import Region
from youden.stats.inference.measured import Measured
from youden.stats.inference.scales import UNIT, Bounds, Scale


@dataclass(frozen=True, slots=True)
class Setting:
    """What a measure is taken at. Each reads only what it says that it takes."""

    point: int = 1
    """For predictions: so many of the tally's first entries are predicted positive."""
    threshold: float | None = None
    region: Region | None = None
    prevalence: float | None = None
    """None for the data's own."""
    target: float | None = None
    """The specificity at which a sensitivity is read, or the reverse."""
    risk: float | None = None
    """The probability of an event at which acting and not acting are equally good."""
    horizon: float | None = None
    """For follow-up: the time up to which events count."""
    sums: ClassSums = None, None
    """Those of the scores before they were binned, where they are known."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Measure:
    name: str
    title: str
    """As a sentence or a figure writes it."""
    compute: Callable[[Tally, Setting], Measured]
    reads: Literal["ranks", "predictions", "probabilities", "follow_up"]
    """Scores become predictions at a threshold."""
    takes: tuple[Literal["region", "prevalence", "target", "risk"], ...] = ()
    classes: Literal["both", "positive", "negative", "either"] = "both"
    """Those without which it is undefined."""
    better: Literal["higher", "lower", "neither"] = "higher"
    ideal: float | None = None
    """The best value, where neither higher nor lower is better."""
    bounds: Bounds = UNIT
    """The values that it can take. A `Measured` has the same, or narrower for its setting."""
    counted: tuple[float, ...] | None = None
    """For a share of rows: 1 for each of TP, FP, FN and TN that it counts."""
    undefined: str = "The data is too sparse for this: it would be 0 / 0."
    """Why `compute` may give a value that is not finite."""
    curve: Literal["roc", "precision_recall", "decision"] | None = None
    """The one that it is read from, which a comparison's figure draws."""
    chance: float | None = None
    """Under this, the scores probably run the other way."""

    @property
    def scale(self) -> Scale:
        return Scale(self.bounds)

    def shortfall(self, value: float) -> float:
        """The better the value, the less. Where none is better, the highest comes first."""
        if self.ideal is not None:
            return abs(self.scale.forward(value) - self.scale.forward(self.ideal))
        return value if self.better == "lower" else -value

    def is_defined_on(self, tally: Tally) -> bool:
        positive, negative = tally.positive.total > 0, tally.negative.total > 0
        present = {"positive": positive, "negative": negative, "either": positive or negative}
        return present.get(self.classes, positive and negative)
