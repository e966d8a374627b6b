"""What a measure is, as every comparison sees it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from youden.stats.core.tally import Tally
from youden.stats.discrimination.partial_auc import Region
from youden.stats.inference.measured import Measured


@dataclass(frozen=True, slots=True)
class Setting:
    """What a measure is taken at. Each reads only what it says that it takes."""

    point: int = 1
    """For predictions: so many of the tally's first entries are predicted positive."""
    threshold: float | None = None
    region: Region | None = None
    prevalence: float | None = None
    """None for the data's own."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Measure:
    name: str
    title: str
    """As a sentence or a figure writes it."""
    compute: Callable[[Tally, Setting], Measured]
    reads: Literal["ranks", "predictions", "probabilities"]
    """Scores become predictions at a threshold."""
    takes: tuple[Literal["region", "prevalence"], ...] = ()
    classes: Literal["both", "positive", "negative", "either"] = "both"
    """Those without which it is undefined."""
    better: Literal["higher", "lower", "neither"] = "higher"
    chance: float | None = None
    """Under this, the scores probably run the other way."""

    def is_defined_on(self, tally: Tally) -> bool:
        positive, negative = tally.positive.total > 0, tally.negative.total > 0
        present = {"positive": positive, "negative": negative, "either": positive or negative}
        return present.get(self.classes, positive and negative)
