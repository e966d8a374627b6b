"""What `monitor` takes and returns."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal, NotRequired, TypeAlias

from pydantic import Field

from youden.schemas.fields import InnerProbability, Text
from youden.schemas.measuring import Measuring
from youden.schemas.results import Intervals, Noted, Number, Part, Result
from youden.stats.inference.intervals import Estimate
from youden.stats.measures import MEASURES
from youden.stats.measures.definition import Measure

PSI = "psi"
_LIKE_AUC = replace(MEASURES["auc"], name=PSI, title="PSI", better="lower")
"""For the options and the data that it takes. It needs a baseline, so it is computed apart."""
if TYPE_CHECKING:
    WatchedName: TypeAlias = str
else:
    WatchedName = Literal[(*MEASURES, PSI)]


class MonitorOptions(Measuring):
    measure: WatchedName = "auc"
    """What is watched. `psi` and `predicted_prevalence` need no labels."""
    baseline_until: Text
    """A time. The windows that have ended by then are the baseline, and later ones are watched."""
    watch_until: Text | None = None
    """A time, such as now. Windows that have not ended by then are left out, and those that have
    are listed even if no segment has data. By default, the end of the last window with data."""
    margin: Annotated[float, Field(ge=0, le=1e6)] = 0
    """A change for the worse that is let pass, in the measure's own units."""
    false_alarm_rate: InnerProbability = 0.05
    """The chance of any false alarm in `per_windows` windows, from all segments together."""
    per_windows: Annotated[int, Field(ge=1, le=10**9)] = 168
    """The default is a week of hours."""

    @property
    def definition(self) -> Measure:
        return _LIKE_AUC if self.measure == PSI else MEASURES[self.measure]

    @property
    def worse(self) -> Literal["higher", "lower", "either"]:
        better = self.definition.better
        return "either" if better == "neither" else "lower" if better == "higher" else "higher"


class WatchedWindow(Part):
    start: str
    estimate: Estimate
    alarm: bool | None
    """Null for a window that has no estimate, or whose segment is not watched."""
    evidence: Number
    """An alarm starts when this reaches 1, and clears when it is back at 0."""
    normal_lower: Number
    """With `normal_upper`: what holds `confidence_level` of healthy windows of this volume."""
    normal_upper: Number
    in_baseline: bool


class Segment(Noted):
    key: dict[str, str | None]
    baseline: Estimate
    """The mean of its baseline windows, weighted by their volumes."""
    alarm: bool | None
    """Whether its alarm is on now. Null if its baseline is too short."""
    since: str | None
    """The start of the first window that alarmed."""
    current_since: str | None
    """The start of the alarm that is on now."""
    silent: bool
    """Whether it has now had no rows for longer than it ever did in the baseline."""
    windows: list[WatchedWindow]


class MonitorResult(Result, Intervals):
    alarm: bool
    """Whether any segment's alarm is on now."""
    silent: bool
    """Whether any segment is silent."""
    measure: str
    worse: str
    """Which way raises an alarm: `higher`, `lower` or `either`."""
    threshold: NotRequired[float]
    margin: float
    false_alarm_rate: float
    per_windows: int
    baseline_until: str
    """The start of the first window that is watched."""
    n_watched: int
    """The segments whose baselines are long enough. They share the `false_alarm_rate`."""
    segments: list[Segment]
