"""What `report` takes and returns."""

from typing import Annotated, Literal

from pydantic import Field

from youden.schemas.endpoints.auc import AucResult
from youden.schemas.endpoints.calibration import CalibrationResult
from youden.schemas.endpoints.decision_curve import DecisionCurveResult
from youden.schemas.endpoints.measures import MeasuresResult
from youden.schemas.endpoints.precision_recall import PrecisionRecallResult
from youden.schemas.endpoints.roc import RocResult
from youden.schemas.endpoints.thresholds import ThresholdsResult
from youden.schemas.options import CiMethod, Confident, Directed, Prevalent, Resampled, Thinned
from youden.schemas.results import Array, Part, Result


class ReportOptions(Directed, Confident, Prevalent, Resampled, Thinned):
    ci_method: CiMethod = "auto"
    """For the AUC and the average precision. `delong` is Wald's interval, as in pROC."""
    binormal_fit: Literal["auto", "moments", "ordinal"] = "auto"
    """`auto` is the fit by `moments`, or the `ordinal` one where the first misses the data."""
    threshold: float | None = None
    """Where to take the measures; by default at the first threshold that is best by Youden's J."""
    bins: Annotated[int, Field(ge=1, le=1000)] = 40
    """The most bins in the score distributions."""


class ClassDistribution(Part):
    counts: Array
    """The class's mass in each bin."""
    underflow: float
    overflow: float


class Distributions(Part):
    edges: Array
    positive: ClassDistribution
    negative: ClassDistribution


class ReportResult(Result):
    """Each part is what its own endpoint returns; one that does not apply is null."""

    distributions: Distributions | None
    auc: AucResult
    roc: RocResult
    binormal_roc: RocResult | None
    thresholds: ThresholdsResult
    measures: MeasuresResult | None
    precision_recall: PrecisionRecallResult | None
    calibration: CalibrationResult | None
    decision_curve: DecisionCurveResult | None
    methods: str
    """A paragraph for a paper, which names what was used for each number."""
    references: list[str]
    """The works that it cites."""
