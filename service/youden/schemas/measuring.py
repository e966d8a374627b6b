"""The options that choose a measure, which every comparison takes."""

from typing import TYPE_CHECKING, Literal, Self, TypeAlias

from pydantic import model_validator

from youden.errors import Unusable
from youden.schemas.options import Directed, Inferred, Partial, Prevalent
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
    """Turns scores into predictions, for a measure of predictions such as sensitivity."""

    @property
    def definition(self) -> Measure:
        return MEASURES[self.measure]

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
        return self
