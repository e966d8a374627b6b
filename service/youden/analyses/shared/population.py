"""The prevalence that a dataset's results are for."""

import math
from dataclasses import dataclass

from youden.analyses.shared.notes import NEEDS_PREVALENCE, ONE_CLASS, Cause
from youden.data.dataset import Dataset
from youden.errors import Unusable
from youden.schemas.options import Prevalent
from youden.schemas.results import Design
from youden.stats.core.tally import Tally


@dataclass(slots=True)
class Population:
    sampling: str
    given: float | None
    """None for the data's own; NaN when it is unknown."""
    own: float

    @classmethod
    def of(cls, data: Dataset, tally: Tally | None, options: Prevalent) -> "Population":
        default = "case_control" if data.is_case_control else "cross_sectional"
        sampling, given = options.sampling or default, options.prevalence
        if tally is None and sampling != "case_control":
            raise Unusable(
                "`sampling` cannot apply: a model has no class sizes. Give `prevalence`."
            )
        if given is None and sampling == "case_control":
            given = math.nan
        return cls(sampling, given, math.nan if tally is None else tally.prevalence)

    @property
    def prevalence(self) -> float:
        return self.own if self.given is None else self.given

    @property
    def is_unknown(self) -> bool:
        return self.given is not None and math.isnan(self.given)

    def design(self) -> Design:
        return {"sampling": self.sampling, "prevalence": self.prevalence}

    def cause(self, tally: Tally | None) -> Cause | None:
        """Why values that need both classes and a prevalence are null."""
        if tally is not None and not tally.has_both_classes:
            return ONE_CLASS
        return NEEDS_PREVALENCE if self.is_unknown else None
