"""Concordance of scores with censored times.

Of the pairs in which one row is seen to have its event first, C is the share in which that row has
the more positive-looking score; a tie in scores counts half (Harrell et al. 1982, JAMA 247:2543).
Uno et al. (2011, Stat Med 30:1105) count the events up to a horizon, each weighted by 1 / G^2, so
that C does not depend on how the study was censored.
"""

import math

import numpy as np

from youden.stats.arrays import Floats, Indices, Numbers, dot, dot_squares, ratio
from youden.stats.core.tally import Tally
from youden.stats.inference.intervals import Wilson, effective_size
from youden.stats.inference.measured import AREA_STEP, Measured
from youden.stats.inference.variance import Influence, Spread, spread
from youden.stats.kernels.pairs import mass_outranked
from youden.stats.kernels.parallel import gathered, on_both
from youden.stats.kernels.sorting import order_rows, ranks
from youden.stats.reweighting.censoring import CensoringCurve

CAUTION = 2.5
"""As for the AUC, with the events as one class and all rows as the other."""


def measure_concordance(tally: Tally, horizons: list[float | None]) -> list[Measured]:
    """Harrell's C for None, and Uno's for a horizon; NaN where no pair can be ordered.

    The tally is `tally_follow_up`'s, with an entry for each row.
    """
    assert tally.rows is not None
    sample = tally.rows.sample
    assert sample.times is not None
    if not tally.positive.total:
        return [_undefined(tally)] * len(horizons)
    times = sample.times
    (order, is_new_time), risks = order_rows(times, -1), ranks(sample.scores)
    # At one time events come first, since a row that is censored then is known to outlast them.
    steps = is_new_time.cumsum() - 1
    levels = 2 * steps + ~gathered(sample.positive, order)
    within = levels.argsort(kind="stable")  # nearly sorted, and so nearly linear
    order, levels = order[within], levels[within]
    event, mass = levels % 2 == 0, gathered(sample.mass(), order) / tally.positive.total
    top = int(risks.max())
    risks = gathered(risks, order) if tally.sign == 1 else top - gathered(risks, order)

    # An event's pairs all have its weight.
    weights = np.empty((len(order), len(horizons)))
    for column, horizon in enumerate(horizons):
        weights[:, column] = event
        if horizon is not None:
            weights[:, column] *= gathered(times, order) <= horizon
            uncensored = CensoringCurve.of(steps, event, mass).before()[steps]
            # Relative to the last event's, since only ratios matter and 1 / G^2 could overflow.
            least = uncensored.min(where=weights[:, column] > 0, initial=1)
            weights[:, column] *= np.square(least / np.maximum(uncensored, least))
    squared = gathered(sample.squared_mass(), order) / tally.positive.total / tally.positive.total
    as_earlier = weights * mass[:, np.newaxis]
    backward: list[Numbers] = [
        np.ascontiguousarray(x[::-1]) for x in (levels, risks, mass[:, np.newaxis])
    ]
    forward: list[Numbers] = [levels, top - risks, as_earlier]
    outranked, outranking = on_both(
        lambda rows: mass_outranked(rows[0], rows[1], rows[2], top + 1),
        backward,
        forward,
        len(order),
    )
    later = _before_level(backward[0], backward[2][:, 0])[::-1]
    return [
        _measured(
            tally,
            order,
            mass,
            concordant=weights[:, column] * outranked[::-1, 0] + outranking[:, column],
            pairs=weights[:, column] * later + _before_level(levels, as_earlier[:, column]),
            events=ratio(
                dot(mass, weights[:, column]) ** 2, dot_squares(squared, weights[:, column])
            ),
        )
        for column in range(len(horizons))
    ]


def _before_level(levels: Indices, mass: Numbers) -> Floats:
    """For each row, the mass of the rows before its level's first."""
    before = np.append(0, mass[:-1].cumsum())
    before[1:][levels[1:] == levels[:-1]] = 0
    return np.maximum.accumulate(before)


def _measured(
    tally: Tally, order: Indices, mass: Floats, *, concordant: Floats, pairs: Floats, events: float
) -> Measured:
    """From what each row's pairs add up to, in either of its roles.

    The variance is the infinitesimal jackknife's, with G taken as known.
    """
    total = dot(mass, pairs)
    if not total:
        return _undefined(tally)
    value = min(dot(mass, concordant) / total, 1.0)
    by_row = np.empty(len(order))
    by_row[order] = (concordant - value * pairs) * (2 / total / tally.positive.total)
    influence = Influence(by_row, by_row, pooled=True)
    variation = spread(tally, influence)
    cases = events * variation.sizes[0] / tally.positive.size
    cautious = CAUTION * cases * sum(variation.sizes) / (cases + sum(variation.sizes) + 1)
    errors = events * value * (1 - value) / variation.design_effect
    size = effective_size(value, variation.variance, cautious, errors)
    interval = Wilson(value, size, variation.df)
    return Measured(
        tally, value, influence, variation, interval, _not_resampled, AREA_STEP / events
    )


def _undefined(tally: Tally) -> Measured:
    nothing, unknown = np.zeros(len(tally)), Spread(math.nan, math.nan, (math.nan, math.nan))
    interval = Wilson(math.nan, math.nan)
    return Measured(
        tally, math.nan, Influence(nothing, nothing), unknown, interval, _not_resampled, math.nan
    )


def _not_resampled(positive: Floats, negative: Floats) -> Floats:
    """Cells of like scores do not keep their rows' times."""
    return np.full(positive.shape[:-1], math.nan)
