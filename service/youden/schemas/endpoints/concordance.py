"""What `concordance` takes and returns."""

from typing import Literal, NotRequired

from youden.schemas.options import Confident, Directed
from youden.schemas.results import Part, Result
from youden.stats.inference.intervals import Estimate


class ConcordanceOptions(Directed, Confident):
    ci_method: Literal["auto", "delong", "logit", "none"] = "auto"
    """`auto` holds its coverage with few events; `delong` is Wald's interval, as in R."""


class Concordances(Part):
    harrell: Estimate
    """Of the pairs in which one row is seen to have its event first, the share that the scores
    put in that order."""
    uno: NotRequired[Estimate]
    """With a `horizon`: C of the events up to it, weighted so that censoring does not move it."""


class ConcordanceResult(Result, Concordances):
    """`n_positive` counts the events, and `n_negative` the censored rows, at any time."""

    ci_method: str
    confidence_level: float
