"""A likelihood ratio for each band of scores."""

import math
from functools import partial

import numpy as np

from youden.analyses.shared.each_group import for_each_group
from youden.analyses.shared.endpoint import ROWS, Analysis
from youden.analyses.shared.inference import zero_width
from youden.analyses.shared.notes import Cause, explained, moved_threshold, note
from youden.analyses.shared.population import Population
from youden.analyses.shared.provenance import provenance
from youden.data.budget import Budget, Cost
from youden.data.dataset import SCORED_FORMS, Dataset
from youden.data.submission import Needs, Submission
from youden.schemas.endpoints.likelihood_ratios import (
    LikelihoodRatiosOptions,
    LikelihoodRatiosResult,
    ScoreBand,
)
from youden.schemas.results import Note, Reply
from youden.stats.arrays import LARGEST, Floats
from youden.stats.confusion.bands import MOST_RATINGS, default_cuts, in_bands
from youden.stats.confusion.measures import DiagnosticMeasures
from youden.stats.confusion.table import FP, TP, ConfusionTable
from youden.stats.core.tally import ClassCounts

OPEN_END: Cause = "infinite", "The band has no end on this side."
EMPTY_BAND: Cause = "undefined", "No score lies in this band."
POINTS_PER_BAND = 10
"""A band takes about as much of a reply, and of memory, as so many points of a curve."""


def likelihood_ratios(
    submission: Submission, options: LikelihoodRatiosOptions, budget: Budget
) -> Reply:
    """Every group gets the whole's bands, so that their ratios can be set side by side."""
    sign = options.sign
    first, last = sign * math.inf, -sign * math.inf
    if options.cuts:
        cuts = np.sort(options.cuts)[::-sign]
    else:
        tally = submission.overall.tally(sign)
        cuts = default_cuts(tally)
        # The last band, too, is named by the score that it starts at, if that is finite.
        if len(tally) and abs(start := float(tally.scores(slice(-1, None))[0])) < LARGEST:
            last = start
    analyse = partial(_of_bands, edges=np.concatenate(([first], cuts, [last])))
    return for_each_group(analyse)(submission, options, budget)


def _of_bands(
    data: Dataset, options: LikelihoodRatiosOptions, budget: Budget, edges: Floats
) -> LikelihoodRatiosResult:
    """`edges` run as the tally does, from the most positive-looking."""
    tally, sign, methods = data.tally(options.sign), options.sign, options.methods
    population = Population.of(data, tally, options)
    points, used = tally.locate(edges[1:-1])
    notes = [moved_threshold("intervals")] if (used != edges[1:-1]).any() else []
    ends = np.concatenate((edges[:1], used, edges[-1:]))[::-sign].tolist()
    merged, places = in_bands(tally, points)
    bands = []
    for index, place in enumerate(places[::-sign]):
        budget.checkpoint()
        # A band's ratio is LR+, and its probability the PPV, of the test "falls in this band".
        table = ConfusionTable.at(merged, place.stop, place.start)
        diagnosis = DiagnosticMeasures(table, population.given, methods)
        band: ScoreBand = {
            "low": ends[index],
            "high": ends[index + 1],
            "n_positive": _rows(merged.positive, place),
            "n_negative": _rows(merged.negative, place),
            "likelihood_ratio": diagnosis.likelihood_ratio(of_positive=True),
            "post_test_probability": diagnosis.predictive_value(of_positive=True),
        }
        if tally.positive.weighted or tally.negative.weighted:
            band["weight_positive"], band["weight_negative"] = table.mass[TP], table.mass[FP]
        bands.append(band)
        notes += _notes(band, f"intervals[{index}].", options, is_empty=place.start == place.stop)
    result: LikelihoodRatiosResult = {
        "intervals": bands,
        **population.design(),
        **options.intervals(),
        **provenance(data, tally, options, "empirical", notes),
    }
    return explained(result, population.cause(tally))


def _rows(side: ClassCounts, place: slice) -> int | None:
    return None if side.count is None else int(side.count[place].sum())


def _notes(
    band: ScoreBand, prefix: str, options: LikelihoodRatiosOptions, *, is_empty: bool
) -> list[Note]:
    ends = ("low", band["low"]), ("high", band["high"])
    notes = [note(OPEN_END, prefix + name) for name, end in ends if math.isinf(end or 0)]
    if is_empty:
        names = "likelihood_ratio", "post_test_probability"
        notes += [note(EMPTY_BAND, prefix + name) for name in names]
    elif options.ratio_ci == "log":
        notes += zero_width(band["likelihood_ratio"], prefix + "likelihood_ratio")
    return notes


def _cost(data: Dataset, options: LikelihoodRatiosOptions) -> Cost:
    bands = len(options.cuts) + 1 if options.cuts else MOST_RATINGS
    return Cost(points=POINTS_PER_BAND * bands)


ENDPOINT = Analysis(
    name="likelihood-ratios",
    summary="A likelihood ratio for each band of scores",
    example=ROWS | {"cuts": [0.3, 0.6], "prevalence": 0.1},
    options=LikelihoodRatiosOptions,
    result=LikelihoodRatiosResult,
    analyse=likelihood_ratios,
    needs=lambda options: Needs(SCORED_FORMS),
    cost=_cost,
)
