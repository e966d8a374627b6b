"""The difference between two statistics, and tests of it."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from youden.stats.arrays import Floats
from youden.stats.inference.intervals import Interval, Wald, doubt, normal_tail
from youden.stats.inference.measured import Analytic, Measured
from youden.stats.inference.score_difference import ScoreDifference, Term
from youden.stats.inference.variance import Spread, shared_covariance

Alternative: TypeAlias = Literal["two_sided", "less", "greater"]


@dataclass(slots=True)
class Mover(Interval):
    """A difference's interval from those of its terms (Zou and Donner 2008, Stat Med 27:1693)."""

    value: float
    first: Interval
    second: Interval
    correlation: float = 0.0

    def limits(self, z: float) -> tuple[float, float]:
        (low, high), (other_low, other_high) = self.first.limits(z), self.second.limits(z)
        down = self._reach(self.first.value - low, other_high - self.second.value)
        up = self._reach(high - self.first.value, self.second.value - other_low)
        return self.value - down, self.value + up

    def _reach(self, own: float, other: float) -> float:
        if math.isinf(own + other):
            return math.inf
        return math.hypot(
            own - other, math.sqrt(2 * (1 - self.correlation) * own) * math.sqrt(other)
        )


def difference_interval(
    first: Measured, second: Measured, method: Analytic, paired: Spread | None
) -> tuple[Interval, float]:
    """The interval of first minus second for sampling error, and the standard error.

    `paired` is the spread of the difference, when both are of the same rows.
    """
    value, apart = first.value - second.value, first.spread.variance + second.spread.variance
    variance, df = _unpaired(first, second) if paired is None else (paired.variance, paired.df)
    error = math.sqrt(variance)
    if method == "delong":
        df = _welch_df(first, second) if paired is None else math.inf
        return Wald(value, error, df, first.difference_bounds), error

    # A sample in which nothing varies shows no variance to work from.
    is_seen = apart > 0 and (variance > 0 or (variance == 0 and value == 0))
    is_recovered = paired is None and (
        first.recovered_from is not None or first.scale.name != "logit"
    )
    if method == "auto" and is_seen and not is_recovered:
        spreads = [first.spread, second.spread] if paired is None else [paired]
        return score_difference(
            term_of(first), term_of(second), first, variance, df, spreads
        ), error

    product = first.spread.standard_error * second.spread.standard_error
    correlation = min((apart - variance) / (2 * product), 1.0) if is_seen and product else 0.0
    own, other = (
        (side.recovered_from or side.default)
        if method == "auto"
        else side.sampling_interval(method)
        for side in (first, second)
    )
    return Mover(value, own, other, correlation), error


def term_of(measured: Measured) -> Term:
    """The few numbers that a score test needs."""
    return Term(measured.value, measured.spread.variance, measured.one_row)


def score_difference(
    first: Term, second: Term, like: Measured, variance: float, df: float, spreads: list[Spread]
) -> ScoreDifference:
    """Of two statistics of the kind of `like`. `spreads` are `variance`'s independent parts."""
    unseen, higher = 0.0, max(first.value, second.value)
    if like.is_pairwise:
        lent = sum([_of_a_row_of_the_larger(part.by_class, part.sizes) for part in spreads])
        for part in spreads:
            unseen += borrowed_variance(part.by_class, part.sizes, higher, lent / len(spreads))
    ceiling = like.bounds[1] if like.scale.name == "logit" else math.inf
    return ScoreDifference(first, second, variance, df, max(unseen, 0.0), ceiling)


def borrowed_variance(
    by_class: tuple[float, float], sizes: tuple[float, float], auc: float, lent: float | None = None
) -> float:
    """What a much smaller class would add to an AUC's variance if it varied as the larger does.

    Where ROC curves cross, one score's errors can lie in a few rows of the smaller class, which a
    sample often lacks. The loan fades as errors are seen, and as the classes near one size; the
    fourth power spares classes within 1:2. It is negative if the smaller class varies more.
    `lent` replaces the variance of one row of the larger class, as two samples share theirs.
    """
    (few, own), (many, _) = sorted([(sizes[0], by_class[0]), (sizes[1], by_class[1])])
    lent = _of_a_row_of_the_larger(by_class, sizes) if lent is None else lent
    return doubt(few * auc * (1 - auc)) * (1 - few / many) ** 4 * (lent / few - own)


def _of_a_row_of_the_larger(by_class: tuple[float, float], sizes: tuple[float, float]) -> float:
    return math.prod(max((sizes[0], by_class[0]), (sizes[1], by_class[1])))


def _unpaired(first: Measured, second: Measured) -> tuple[float, float]:
    """The variance of the difference, and its degrees of freedom (Satterthwaite 1946)."""
    sides = first.spread, second.spread
    apart, fewest = sides[0].variance + sides[1].variance, min(sides[0].df, sides[1].df)
    if not apart > 0:
        return apart, fewest
    if shared := shared_covariance(first.tally, first.influence, second.tally, second.influence):
        variance = apart - 2 * shared
        return variance if variance > 1e-12 * apart else 0.0, fewest
    return apart, 1 / sum((side.variance / apart) ** 2 / side.df for side in sides)


def _welch_df(first: Measured, second: Measured) -> float:
    """Welch's degrees of freedom on the two samples' sizes, as pROC's unpaired test has them."""
    total = first.spread.variance + second.spread.variance
    if not total > 0:
        return math.inf
    sides = first.spread, second.spread
    return 1 / sum((side.variance / total) ** 2 / max(sum(side.sizes) - 1, 1) for side in sides)


def significance(
    interval: Interval, alternative: Alternative, margin: float
) -> tuple[float, float]:
    """The normal deviate and the p-value of the test that agrees with the interval."""
    deviate = interval.deviate(-margin)
    if alternative == "two_sided":
        return deviate, 2 * normal_tail(abs(deviate))
    return deviate, normal_tail(deviate if alternative == "greater" else -deviate)


def holm(p_values: Floats) -> Floats:
    """Holm's (1979, Scand J Stat 6:65) adjustment. NaN is no test, and stays NaN."""
    tests = int(np.count_nonzero(~np.isnan(p_values)))
    order = np.argsort(p_values)[:tests]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(tests, 0, -1))
    return adjusted.clip(max=1.0)
