"""The options that choose a measure, which every comparison takes."""

from typing import TYPE_CHECKING, Literal, NotRequired, Self, TypeAlias

from pydantic import model_validator

from youden.errors import Unusable
from youden.schemas.fields import InnerProbability
from youden.schemas.options import Directed, Inferred, Partial, Prevalent
from youden.schemas.results import Number, Part
from youden.stats.measures import MEASURES
from youden.stats.measures.definition import Measure

if TYPE_CHECKING:
    MeasureName: TypeAlias = str
else:
    MeasureName = Literal[tuple(MEASURES)]


class Measuring(Directed, Inferred, Partial, Prevalent):
    measure: MeasureName = "auc"
    """What is compared."""
    threshold: float | None = None
    """Turns scores into predictions, for a measure of predictions such as sensitivity. For
    `net_benefit` it is also the risk whose odds a false positive costs."""
    target: InnerProbability | None = None
    """The specificity for `sensitivity_at_specificity`, or the sensitivity for the reverse."""

    @property
    def definition(self) -> Measure:
        return MEASURES[self.measure]

    def refuse_direction(self, name: str) -> None:
        """Probabilities have one direction."""
        measure = self.definition
        is_of_risks = measure.reads == "probabilities" or (
            "risk" in measure.takes and name != "baseline_direction"
        )
        if is_of_risks and getattr(self, name) != "higher":
            self.refuse(name, because=f"`{self.measure}` needs probabilities of the positive class")

    @model_validator(mode="after")
    def _measure_options_apply(self) -> Self:
        measure, because = self.definition, f"`measure` is `{self.measure}`"
        if "region" not in measure.takes:
            self.refuse("max_fpr", "min_tpr", because=because)
        elif self.region is None:
            raise Unusable(f"`{self.measure}` needs a range. Give `max_fpr` or `min_tpr`.")
        if "prevalence" not in measure.takes:
            self.refuse("sampling", "prevalence", because=because)
        if measure.reads != "predictions":
            self.refuse("threshold", because=because)
        if "target" not in measure.takes:
            self.refuse("target", because=because)
        elif self.target is None:
            raise Unusable(f"`{self.measure}` needs a `target`, such as 0.9.")
        if "risk" in measure.takes and not 0 < (self.threshold or 0) < 1:
            raise Unusable(
                f"`{self.measure}` needs a `threshold` between 0 and 1: the risk at which "
                "acting is just worth it. Give it with predictions too."
            )
        if measure.reads == "follow_up" and self.ci_method == "bootstrap":
            self.refuse("ci_method", because=f"`{self.measure}` has no bootstrap")
        self.refuse_direction("direction")
        return self


class MeasuredAt(Part):
    """Those of them that the measure depends on."""

    threshold_used: NotRequired[float]
    sampling: NotRequired[str]
    prevalence: NotRequired[Number]
