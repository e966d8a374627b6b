"""Any measure of the list, taken on one dataset: the step that all comparisons share."""

import math
from dataclasses import dataclass, field, replace

from youden.analyses.shared.inference import infer
from youden.analyses.shared.notes import BELOW_CHANCE, ONE_CLASS, Cause, moved_threshold, note
from youden.analyses.shared.population import Population
from youden.analyses.shared.probabilities import class_sums, probabilities
from youden.analyses.shared.provenance import PAST_FOLLOW_UP
from youden.data.budget import Budget
from youden.data.cases import Cases
from youden.data.dataset import PREDICTED_FORMS, SCORED_FORMS, Dataset
from youden.data.submission import Needs
from youden.errors import Unusable, listed
from youden.schemas.measuring import MeasuredAt, Measuring
from youden.schemas.results import Note
from youden.stats.arrays import Floats
from youden.stats.core.tally import Tally
from youden.stats.inference.intervals import Estimate
from youden.stats.inference.measured import Measured
from youden.stats.measures import MEASURES
from youden.stats.measures.definition import Measure, Setting


@dataclass(slots=True)
class Measurement:
    data: Dataset
    tally: Tally
    measure: Measure
    setting: Setting
    measured: Measured | None = None
    estimate: Estimate = field(default_factory=lambda: Estimate(math.nan))
    cause: Cause | None = None
    """Why `measured` is None."""
    threshold_asked: float | None = None
    threshold_used: float | None = None
    moved_by: tuple[float, float] = 0.0, 0.0
    """How far below and above the value that at the threshold asked for can lie."""
    population: Population | None = None
    replicates: Floats | None = None
    """Kept by a baseline that many datasets meet."""
    _by_row: Floats | None = field(default=None, init=False)

    def row_influences(self) -> Floats:
        """For a defined measure of one among several scores. Kept, since it may meet many."""
        if self._by_row is None:
            assert self.measured is not None
            self._by_row = self.measured.influence.by_row(self.measured.tally)
        return self._by_row

    def conditions(self) -> MeasuredAt:
        conditions: MeasuredAt = {}
        if self.threshold_used is not None:
            conditions["threshold_used"] = self.threshold_used
        if self.population:
            conditions["sampling"] = self.population.sampling
            conditions["prevalence"] = self.population.prevalence
        return conditions

    @property
    def is_uncut(self) -> bool:
        """Whether a threshold leaves all of the scores on one side."""
        if self.threshold_used is None or self.tally.is_empty:
            return False
        is_occupied = (self.tally.positive.mass > 0) | (self.tally.negative.mass > 0)
        return not (
            is_occupied[: self.setting.point].any() and is_occupied[self.setting.point :].any()
        )

    def cautions(self, prefix: str = "") -> list[Note]:
        """`prefix` starts the names of this side's fields."""
        notes, chance = [], self.measure.chance
        if self.threshold_used != self.threshold_asked:
            notes.append(moved_threshold(f"{prefix}threshold_used"))
        if self.measured and chance is not None and self.measured.value < chance:
            notes.append(note(BELOW_CHANCE, f"{prefix}estimate"))
        return notes


def needs_of(options: Measuring) -> Needs:
    if options.definition.reads == "follow_up":
        return Needs(frozenset({"rows"}), "follow_up", bytes_per_row=256)
    is_risk = options.definition.reads == "probabilities"
    return Needs(
        SCORED_FORMS | PREDICTED_FORMS, probabilities=is_risk, bytes_per_row=128 if is_risk else 96
    )


def check_measurable(data: Dataset, measure: Measure, threshold: float | None) -> None:
    """Refuse predictions where scores are needed, and scores with no threshold to cut them."""
    if measure.reads != "predictions" and data.is_predicted:
        others = (name for name, other in MEASURES.items() if other.reads == "predictions")
        raise Unusable(
            f"`{measure.name}` needs scores. To compare predictions, set `measure` to one of "
            f"{listed(others)}."
        )
    if measure.reads == "predictions" and not data.is_predicted and threshold is None:
        raise Unusable(f"`{measure.name}` from scores needs a `threshold`.")


def take_measure(
    data: Dataset, options: Measuring, sign: int, threshold: float | None, budget: Budget
) -> Measurement:
    """The measure that the options choose, with its interval, or the cause of its being null."""
    measure = options.definition
    threshold = threshold if measure.reads == "predictions" and not data.is_predicted else None
    tally, setting = _prepared(data, options, sign, threshold)
    taken = Measurement(data, tally, measure, setting)
    taken.threshold_asked, taken.threshold_used = threshold, setting.threshold
    if "prevalence" in measure.takes:
        taken.population = population = Population.of(data, tally, options)
        setting = replace(setting, prevalence=population.given)
        if population.given is not None:  # classes are reweighted, which needs both
            taken.cause = population.cause(tally)
    if not measure.is_defined_on(tally):
        taken.cause = ONE_CLASS
    if (
        setting.horizon is not None
        and isinstance(data.source, Cases)
        and data.source.lacks_stand_ins
    ):
        taken.cause = PAST_FOLLOW_UP
    if taken.cause:
        return taken
    measured = measure.compute(tally, setting)
    if not math.isfinite(measured.value):
        taken.estimate, taken.cause = Estimate(measured.value), ("undefined", measure.undefined)
        return taken
    taken.measured, taken.estimate = measured, infer(measured, options, budget)[0]
    if threshold is not None and threshold != setting.threshold:
        taken.moved_by = _moved_by(taken, setting, threshold)
    return taken


def _prepared(
    data: Dataset, options: Measuring, sign: int, threshold: float | None
) -> tuple[Tally, Setting]:
    """The tally that the measure reads, and all of its setting but the prevalence."""
    measure, setting = options.definition, Setting(region=options.region, target=options.target)
    if measure.reads == "follow_up":
        return data.follow_up_tally(sign), replace(setting, horizon=data.horizon)
    if measure.reads == "ranks":
        return data.tally(sign), setting
    if measure.reads == "probabilities":
        return probabilities(data).tally(1), replace(setting, sums=class_sums(data))
    # A baseline with a threshold of its own may be any marker, but its errors cost the same.
    is_cut_at_risk = "risk" in measure.takes and threshold == options.threshold
    tally, point, used = (probabilities(data) if is_cut_at_risk else data).cut(threshold, sign)
    risk = used if is_cut_at_risk and used is not None and 0 < used < 1 else options.threshold
    return tally, replace(setting, point=point, threshold=used, risk=risk)


def _moved_by(taken: Measurement, setting: Setting, asked: float) -> tuple[float, float]:
    """A threshold inside a bin gives a value between those at the bin's two edges."""
    assert setting.threshold is not None
    assert taken.measured is not None
    is_included = taken.tally.sign * setting.threshold < taken.tally.sign * asked
    other_edge = replace(setting, point=setting.point + (-1 if is_included else 1))
    change = taken.measure.compute(taken.tally, other_edge).value - taken.measured.value
    return max(0.0, -change), max(0.0, change)
