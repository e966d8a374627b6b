"""Limits for one rate of the ROC curve while the other is held to a target.

The threshold that meets the target is itself an estimate. A value is inside the limits if some
threshold agrees both with it and with the target: if the two classes' binomial score statistics
there, added in quadrature, stay within z. That is the score form of the empirical likelihood
interval (Claeskens, Jing, Peng and Zhou 2003, Can J Stat 31:173), and it needs no density.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from scipy.special import stdtrit

from youden.stats.arrays import Flags, Floats, Indices
from youden.stats.confusion.table import FN, FP, LONE_TRUST, TN, TP, ConfusionTable
from youden.stats.core.curve import Curve
from youden.stats.core.tally import Tally
from youden.stats.inference.intervals import normal_tail
from youden.stats.roots import root_between

Side: TypeAlias = Literal[-1, 1]
"""That of the lower limit, or of the upper."""

ROUNDING = 1e-12
"""A rate this near its target meets it: 1 - 0.9 is a little under 10 / 100."""
MOST_KNOTS = 24
"""A design is measured at so many points, each a pass over the rows, and interpolated between."""
CLUSTER_TRUST = 1.0
"""Limits that draw on two rates hold with less caution in each than a lone rate needs."""
_SHARES = np.sin(np.linspace(0, math.pi / 2, 5))[:, np.newaxis]
"""The ways of sharing z between the classes that are tried. The best of five is within 2% of the
best of all on a smooth curve, and trying more only picks up the steps of a rough one."""
_CHORDS = np.array([1.0, 2.0])
"""In standard errors. With a longer first, paired tests of ratings reject too often."""


class Sizes(NamedTuple):
    """What the sampling design leaves of each rate's class, at each of some points."""

    free: Floats
    held: Floats
    correlation: Floats
    df: Floats | None = None
    """The degrees of freedom of the free rate and of the held one; None without clusters."""

    def at(self, part: slice) -> "Sizes":
        df = None if self.df is None else self.df[:, part]
        return Sizes(self.free[part], self.held[part], self.correlation[part], df)

    def after_df(self, z: float) -> "Sizes":
        """Few degrees of freedom cost a proportion some of its size (Korn and Graubard 1998)."""
        if self.df is None or not z:
            return self
        kept = (z / np.minimum(abs(stdtrit(self.df, normal_tail(z))), 1e50)) ** 2
        return Sizes(self.free * kept[0], self.held * kept[1], self.correlation)


@dataclass(frozen=True, slots=True)
class Tradeoff:
    """The ROC curve, turned so that `held` is an error rate to keep down and `free` one to raise.

    Those are the FPR and the TPR; or, mirrored, 1 - TPR and 1 - FPR from the curve's other end.
    """

    tally: Tally
    curve: Curve
    held: Floats
    free: Floats
    mirrored: bool

    @classmethod
    def of(cls, tally: Tally, curve: Curve, *, mirrored: bool) -> "Tradeoff":
        """Needs both classes."""
        fpr, tpr = curve.rates()
        held, free = (1 - tpr[::-1], 1 - fpr[::-1]) if mirrored else (fpr, tpr)
        return cls(tally, curve, held, free, mirrored)

    def on_curve(self, points: Indices) -> Indices:
        """These points, as the curve that is not turned numbers them; and the reverse."""
        return len(self.tally) - points if self.mirrored else points

    def last_within(self, errors: Floats) -> Indices:
        """For each error rate, the last point that does not pass it."""
        return np.maximum(np.searchsorted(self.held, errors + ROUNDING, side="right") - 1, 0)

    def binning_slack(self, points: Indices) -> Floats:
        """What a threshold inside the next bin could add to the free rate."""
        following = np.minimum(points + 1, len(self.tally))
        entries = np.minimum(self.on_curve(points), self.on_curve(following))
        is_bin = np.append(self.tally.unresolved(), False)[entries]
        return np.where(is_bin, self._step(points)[1], 0.0)

    def sizes(self, points: Indices, checkpoint: Callable[[], None] = lambda: None) -> Sizes:
        """Weights and clusters tell differently on each part of the curve."""
        if self.tally.is_plain:
            totals = self.tally.positive.total, self.tally.negative.total, 0.0
            columns = [np.broadcast_to(total, len(points)) for total in totals]
        else:
            points = self.on_curve(points)
            knots = np.unique(points)
            if len(knots) > MOST_KNOTS:
                knots = self.curve.thinned(MOST_KNOTS)
            at_knots = []
            for knot in knots.tolist():
                checkpoint()
                at_knots.append(_design_at(self.tally, knot))
            columns = [np.interp(points, knots, values) for values in np.transpose(at_knots)]
        order = -1 if self.mirrored else 1
        free, held = columns[:2][::order]
        df = np.array(columns[3:][::order]) if self.tally.is_clustered else None
        return Sizes(free, held, columns[2], df)

    def farthest(self, errors: Floats, sizes: Sizes, z: float, side: Side) -> Indices:
        """The farthest point on one side that may be the last within each error rate."""
        size = sizes.after_df(z).held
        # With half a row more, these are close to the exact binomial limits of an order statistic.
        return self._reached(_observed(errors, size, np.array(side * z)) + side * 0.5 / size, side)

    def limit(
        self, errors: Floats, sizes: Sizes, z: float, side: Side, *, joined: bool = False
    ) -> Floats:
        """A limit of the best free rate that a threshold gives within each error rate.

        `joined` makes it that of the line through the curve's points, which differs across ties.
        """
        sizes = sizes.after_df(z)
        correlation = sizes.correlation
        least = -correlation * z  # here the free rate has all of z to itself
        of_held = least + (z - least) * _SHARES
        moved = _observed(errors, sizes.held, side * of_held)
        rates = self._between_rows(moved, joined=joined)
        if not joined:
            # Tied scores pass a threshold together, so the curve jumps. Whether it has jumped is
            # one question and its height another: only the way to the tie takes a share of z.
            points = self._reached(moved, side)
            is_tie, before_tie = self._tie_before(points, side)
            error = np.sqrt(errors * (1 - errors) / sizes.held) + ROUNDING
            needed = np.clip(side * (before_tie - errors) / error, least, of_held)
            rates = np.where(is_tie, self.free[points], rates)
            of_held = np.where(is_tie, needed, of_held)
        limits = score_limit(rates, sizes.free, side * remainder(z, of_held, -correlation))
        return np.asarray(limits.max(0) if side > 0 else limits.min(0))

    def slope(self, error: float, size: float) -> float:
        """How fast the free rate rises with the held one, on the scale of the held one's error.

        It is the chord across that rate's interval (Woodruff 1952, JASA 47:635), and so 0 where
        ties leave no doubt of the threshold. But a tie within reach makes the free rate jump, and
        the steeper chord to that tie keeps a jump of one score alone from seeming a difference.
        """
        unit = math.sqrt(error * (1 - error) / size) + 0.5 / size
        own = self.free[self.last_within(np.array(error))]
        rise, run, steepest = 0.0, 0.0, 0.0
        side: Side
        for side in (-1, 1):
            moved = (error + side * unit * _CHORDS).clip(0, 1)
            points = self._reached(moved, side)
            rises = abs(self.free[points] - own)
            rise, run = rise + rises[-1], run + abs(moved[-1] - error)
            to_ties = (rises / (unit * _CHORDS))[self._tie_before(points, side)[0]]
            steepest = to_ties.max(initial=steepest)
        return float(max(rise / run, steepest))

    def _reached(self, errors: Floats, side: Side) -> Indices:
        if side > 0:
            return self.last_within(errors)
        # The next point must be able to fail, and one that just meets a rate might.
        return np.maximum(np.searchsorted(self.held, errors - ROUNDING, side="left") - 1, 0)

    def _tie_before(self, points: Indices, side: Side) -> tuple[Flags, Floats]:
        """Whether the step of the held rate that decides each point is a tie; and the held rate
        on the tie's other side, which is nearer the target."""
        last = len(self.tally) - 1
        if side > 0:
            entries = np.maximum(np.searchsorted(self.held, self.held[points]) - 1, 0)
            nearer = self.held[entries]
        else:
            entries = np.minimum(points, last)
            beyond = np.searchsorted(self.held, self.held[entries + 1], side="right")
            nearer = self.held[np.minimum(beyond, last + 1)]
        entries = last - entries if self.mirrored else entries
        positives, negatives = self.tally.positive.count, self.tally.negative.count
        if positives is None or negatives is None:  # bins of weights
            return np.ones(entries.shape, bool), nearer
        return positives[entries] + negatives[entries] > 1, nearer

    def _step(self, points: Indices) -> tuple[Floats, Floats]:
        """What the next point adds to the held rate, and to the free one."""
        following = np.minimum(points + 1, len(self.tally))
        return self.held[following] - self.held[points], self.free[following] - self.free[points]

    def _between_rows(self, errors: Floats, *, joined: bool) -> Floats:
        """The free rate at an order statistic of fractional rank (Hutson 1999)."""
        rows = (self.tally.positive if self.mirrored else self.tally.negative).size
        rank = np.floor(errors * rows - 0.5)
        ends = np.array([rank + 0.5, rank + 1.5]).clip(0, rows) / rows
        points = self.last_within(ends)
        rates = self.free[points]
        if joined:
            run, rise = self._step(points)
            rates += rise * ((ends - self.held[points]) / np.maximum(run, ROUNDING)).clip(0, 1)
        rates[0, ends[0] == 0] = 0  # no row tells what lies past the most extreme
        along = (errors - ends[0]) / np.maximum(ends[1] - ends[0], 1e-300)
        return np.asarray(rates[0] + (rates[1] - rates[0]) * along.clip(0, 1))


def remainder(z: float, taken: Floats, correlation: Floats) -> Floats:
    """The most that one deviate can be, if it and a correlated one are together within z."""
    free = np.sqrt((1 - correlation**2) * np.maximum(z * z - taken**2, 0))
    return np.asarray(correlation * taken + free)


def _observed(rates: Floats, sizes: Floats, deviates: Floats) -> Floats:
    """The observed rate that lies so many normal deviates above a true one.

    A rare count has a long tail, which gets Cornish and Fisher's (1937) term for skewness.
    """
    error, skew = np.sqrt(rates * (1 - rates) / sizes), (1 - 2 * rates) / (6 * sizes)
    moved = rates + deviates * error + (deviates * deviates - 1) * skew
    # The parabola turns back only after it has passed the end of the scale.
    has_turned = 2 * skew * deviates + error < 0
    return np.where(has_turned, deviates > 0, moved.clip(0, 1))


def score_limit(rates: Floats, sizes: Floats, deviates: Floats) -> Floats:
    """Wilson's (1927) limit, the upper for positive deviates, with the same term for skewness."""
    pull = deviates * deviates / sizes
    side = np.sign(deviates)
    start = (rates + side * np.maximum(side * (2 * rates - 1), 0) * pull / 6).clip(0, 1)
    reach = deviates * np.sqrt((start * (1 - start) + pull / 4) / sizes)
    return np.asarray(((start + pull / 2 + reach) / (1 + pull)).clip(0, 1))


def simultaneous_deviate(z: float, tally: Tally) -> float:
    """The deviate at which limits hold along the whole curve as often as one pair does at z.

    A standardised empirical process passes it with the probability that Miller and Siegmund
    (1982, Biometrics 38:1011) give, which depends on the span of its rates on the logit scale.
    """
    span = 2 * math.log(1 + min(tally.positive.size, tally.negative.size))

    def excess(deviate: float) -> float:
        density = math.exp(-deviate * deviate / 2) / math.sqrt(2 * math.pi)
        passing = density * (span * (deviate - 1 / deviate) + 4 / deviate)
        return passing - 2 * normal_tail(z)

    start = max(z, 1.0)
    return root_between(excess, start, z + 6) if excess(start) > 0 else start


def _design_at(tally: Tally, point: int) -> tuple[float, ...]:
    table = ConfusionTable.at(tally, point)
    trust = CLUSTER_TRUST if tally.is_clustered else LONE_TRUST
    tpr, fpr = table.proportion((TP,), (FN,), trust), table.proportion((FP,), (TN,), trust)
    return tpr.size, fpr.size, min(max(tpr.correlation(fpr), -1.0), 1.0), tpr.df, fpr.df
