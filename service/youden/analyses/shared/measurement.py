"""Any measure of the list, taken on one dataset: the step that all comparisons share."""

import math
from dataclasses import dataclass, field, replace

from youden.analyses.shared.inference import infer
from youden.analyses.shared.notes import BELOW_CHANCE, ONE_CLASS, Cause, moved_threshold, note
from youden.analyses.shared.population import Population
from youden.data.budget import Budget
from youden.data.dataset import PREDICTED_FORMS, SCORED_FORMS, Dataset
from youden.data.submission import Needs
from youden.errors import Unusable, listed
from youden.schemas.measuring import Measuring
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

    def cautions(self, prefix: str = "") -> list[Note]:
        """`prefix` starts the names of this side's fields."""
        notes, chance = [], self.measure.chance
        if self.threshold_used != self.threshold_asked:
            notes.append(moved_threshold(f"{prefix}threshold_used"))
        if self.measured and chance is not None and self.measured.value < chance:
            notes.append(note(BELOW_CHANCE, f"{prefix}estimate"))
        return notes


def needs_of(options: Measuring) -> Needs:
    probabilities = options.definition.reads == "probabilities"
    return Needs(SCORED_FORMS | PREDICTED_FORMS, probabilities=probabilities, bytes_per_row=96)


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
    measure, setting = options.definition, Setting(region=options.region)
    if measure.reads == "predictions":
        threshold = None if data.is_predicted else threshold
        tally, point, used = data.cut(threshold, sign)
        setting = replace(setting, point=point, threshold=used)
    else:
        tally, threshold = data.tally(sign), None
    taken = Measurement(data, tally, measure)
    taken.threshold_asked, taken.threshold_used = threshold, setting.threshold
    if "prevalence" in measure.takes:
        taken.population = population = Population.of(data, tally, options)
        setting = replace(setting, prevalence=population.given)
        if population.given is not None:  # classes are reweighted, which needs both
            taken.cause = population.cause(tally)
    if not measure.is_defined_on(tally):
        taken.cause = ONE_CLASS
    if taken.cause:
        return taken
    taken.measured = measured = measure.compute(tally, setting)
    taken.estimate = infer(measured, options, budget)[0]
    if threshold is not None and threshold != setting.threshold:
        taken.moved_by = _moved_by(measure, measured, setting, threshold)
    return taken


def _moved_by(
    measure: Measure, measured: Measured, setting: Setting, asked: float
) -> tuple[float, float]:
    """A threshold inside a bin gives a value between those at the bin's two edges."""
    assert setting.threshold is not None
    is_included = measured.tally.sign * setting.threshold < measured.tally.sign * asked
    other_edge = replace(setting, point=setting.point + (-1 if is_included else 1))
    change = measure.compute(measured.tally, other_edge).value - measured.value
    return max(-change, 0.0), max(change, 0.0)
