"""What `likelihood-ratios` takes and returns."""

from itertools import pairwise
from typing import Annotated, NotRequired, Self

from pydantic import model_validator

from youden.errors import Unusable
from youden.schemas.fields import IsList
from youden.schemas.matrix import MatrixIntervals, MatrixMethods
from youden.schemas.options import Directed, Prevalent
from youden.schemas.results import Design, Number, Part, Result
from youden.stats.inference.intervals import Estimate

MOST_CUTS = 100


class LikelihoodRatiosOptions(Directed, MatrixMethods, Prevalent):
    cuts: Annotated[list[float], IsList] = []
    """Up to 100 scores that part the bands. By default each rating is a band, if there are at
    most 12 distinct scores, and otherwise each fifth of all rows. Groups share the cuts."""

    @model_validator(mode="after")
    def _cuts_part_bands(self) -> Self:
        if len(self.cuts) > MOST_CUTS:
            raise Unusable(
                f"`cuts` has more than {MOST_CUTS} values. Send fewer, or use `roc` for them all."
            )
        for cut, following in pairwise(sorted(self.cuts)):
            if cut == following:
                raise Unusable(f"`cuts` holds {cut!r} twice. Give each cut once.")
        return self


class ScoreBand(Part):
    """The scores from `low` to `high`. One at a cut lies in the more positive-looking band."""

    low: Number
    """Null where the band has no lower end."""
    high: Number
    """Null where the band has no upper end."""
    n_positive: int | None
    """Rows, with frequencies counted; null where the data does not tell."""
    n_negative: int | None
    weight_positive: NotRequired[float]
    weight_negative: NotRequired[float]
    likelihood_ratio: Estimate
    """The share of positives in this band, over the share of negatives in it."""
    post_test_probability: Estimate
    """The chance that a case in this band is positive, at the `prevalence`."""


class LikelihoodRatiosResult(Result, MatrixIntervals, Design):
    intervals: list[ScoreBand]
    """From the lowest scores to the highest."""
