"""Whether the rows whose class is not known can be stood in for, or safely left out."""

import math

from youden.data.cases import Cases, FollowUp, TwoClasses
from youden.data.dataset import Dataset
from youden.errors import Unusable
from youden.schemas.results import Note
from youden.stats.core.counting import tally_rows
from youden.stats.core.curve import Curve
from youden.stats.core.sample import Sample
from youden.stats.discrimination.thresholds import ks_statistic
from youden.stats.summary.summary import Summary

MOST_ADJUSTED_SCORES = 8
"""With more, no row is like another in all of them."""
KOLMOGOROV_ONE_PERCENT = 1.63
NEGLIGIBLE_GAP = 0.01
"""Between two distribution functions, however sure it is."""


def check_stand_ins(cases: Cases) -> None:
    """Refuse the whole for what in a group is only a null."""
    outcome = cases.outcome
    if isinstance(outcome, FollowUp):
        longest = float(outcome.times.max(initial=0))
        if len(cases) and outcome.horizon is not None and longest <= outcome.horizon:
            raise Unusable(
                f"`horizon` is {outcome.horizon:.15g}, but no row is followed past it: the longest "
                f"time is {longest:.15g}. Give a shorter horizon, in the unit of the times."
            )
    elif cases.is_reweighted and len(cases.scores) > MOST_ADJUSTED_SCORES:
        raise Unusable(
            f"`missing` `adjust` takes at most {MOST_ADJUSTED_SCORES} scores, since it looks for "
            "rows that are alike in all of them. Send fewer at a time."
        )
    elif cases.lacks_stand_ins:
        raise Unusable(
            "`missing` `adjust` needs labelled rows at all scores, or with each prediction, but at "
            "one end there are none. Verify a sample of those rows."
        )


def selective_labels(data: Dataset) -> list[Note]:
    """A note if the rows that were dropped for their label have other scores than the rest."""
    source = data.source
    outcome = source.outcome if isinstance(source, Cases) else None
    if isinstance(source, Summary) and data.n_missing_label:
        tally = source.labelling()
    elif isinstance(outcome, TwoClasses) and outcome.known is not None and not outcome.is_adjusted:
        assert isinstance(source, Cases)
        tally = tally_rows(Sample(outcome.known, source.first_scores, None, source.frequencies), 1)
    else:
        return []
    if not tally.has_both_classes:
        return []
    noise = math.sqrt(1 / tally.positive.total + 1 / tally.negative.total)
    if ks_statistic(Curve.of(tally)) <= max(KOLMOGOROV_ONE_PERCENT * noise, NEGLIGIBLE_GAP):
        return []
    message = (
        "The rows without a label have other scores than the rest, so leaving them out biases "
        "these results. If the score decided which were verified, send the rows with "
        "`missing` `adjust`."
    )
    return [Note("selective_labels", "n_missing_label", message)]
