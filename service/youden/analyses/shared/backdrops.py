"""What figures draw that their replies lack: the data's own curve, bands, and a score axis."""

import math
from typing import Any

import numpy as np

from youden.analyses.shared.bands import empirical_limits, holding
from youden.analyses.shared.curves import DRAWN_POINTS
from youden.data.budget import Budget
from youden.data.dataset import Dataset
from youden.data.submission import Submission
from youden.schemas.endpoints.report import Distributions, ReportOptions
from youden.schemas.endpoints.roc import Band
from youden.schemas.results import Reply
from youden.stats.core.curve import Curve
from youden.stats.core.tally import Tally
from youden.stats.discrimination.distributions import Histograms, histograms
from youden.stats.discrimination.score_axis import ScoreAxis, readable_axis
from youden.stats.discrimination.tradeoff import Tradeoff

MOST_BANDED = 3
"""The bands of more groups would hide one another, and are not drawn."""
FEWEST_BARS = 12
"""Enough for a scale of 0 to 10 to have one for each rating."""
MOST_DISTRIBUTED = 12
"""More groups are not each given a chart of their scores."""


def area_backdrop(reply: Reply, options: Any, submission: Submission) -> Reply:
    """The empirical curve with its band; for a few groups, each one's under `groups`."""
    if submission.overall.form == "binormal":
        return {}
    if submission.groups is None:
        return banded_curve(submission.overall, options)
    if len(reply["groups"]) > MOST_BANDED:
        return {}
    return {"groups": [banded_curve(data, options) for _, data in submission.groups]}


def report_backdrop(reply: Reply, options: ReportOptions, submission: Submission) -> Reply:
    """Also the `axis` that suits the scores, and on it the `distributions` of all and of groups."""
    backdrop = area_backdrop(reply, options, submission)
    if submission.overall.form == "binormal":
        return backdrop
    axis = backdrop["axis"] = readable_axis(submission.overall.tally(options.sign))
    has_few = len(reply.get("groups", ())) <= MOST_DISTRIBUTED
    backdrop["distributions"] = [
        _drawn_distributions(data.tally(options.sign), options, axis)
        for data in (submission.datasets() if has_few else [submission.overall])
    ]
    return backdrop


def _drawn_distributions(
    tally: Tally, options: ReportOptions, axis: ScoreAxis
) -> Distributions | None:
    if not len(tally):
        return None
    bins = options.bins
    if "bins" not in options.given() and tally.has_variance:
        # The square-root rule, so that a small study's bars do not each hold a case or two.
        rows = tally.positive.size + tally.negative.size
        bins = min(max(math.ceil(1.5 * math.sqrt(rows)), FEWEST_BARS), bins)
    return distributions(histograms(tally, bins, axis))


def distributions(found: Histograms) -> Distributions:
    """As a reply holds them."""
    edges, positive, negative = found
    return {
        "edges": edges,
        "positive": {"counts": positive[1:-1], "underflow": positive[0], "overflow": positive[-1]},
        "negative": {"counts": negative[1:-1], "underflow": negative[0], "overflow": negative[-1]},
    }


def banded_curve(data: Dataset, options: Any) -> Reply:
    """The fields of `roc` that draw a curve, with its band wherever the options give intervals."""
    tally = data.tally(options.sign)
    curve = Curve.of(tally)
    fpr, tpr = curve.rates(curve.thinned(DRAWN_POINTS))
    if options.ci_method == "none" or not (tally.has_variance and tally.has_both_classes):
        return {"fpr": fpr, "tpr": tpr}
    # Between the points too, since the limits bend where the curve runs straight.
    grid = np.union1d(fpr, np.linspace(0, 1, 201))
    band: Band = "simultaneous" if getattr(options, "band", "") == "simultaneous" else "pointwise"
    tradeoff = Tradeoff.of(tally, curve, mirrored=False)
    limits = empirical_limits(tradeoff, grid, options.confidence_level, band, Budget(), joined=True)
    lower, upper = holding(np.interp(grid, fpr, tpr), limits)
    return {"fpr": fpr, "tpr": tpr, "shaded": {"fpr": grid, "lower": lower, "upper": upper}}
