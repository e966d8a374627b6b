"""The power and the precision of a study of AUCs, by the service's own tests and intervals.

Each is given the variance that normal scores with the observed AUCs would be expected to show.
That fixes which results reject the null, and their chance comes from the AUCs' exact moments.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy.special import cython_special as special

from youden.stats.core.tally import ClassCounts, Tally, tally_confusion
from youden.stats.discrimination.auc import area_interval
from youden.stats.inference.difference import Mover, borrowed_variance
from youden.stats.inference.intervals import Interval, Wald, normal_tail
from youden.stats.inference.measured import AREA_STEP
from youden.stats.inference.score_difference import ScoreDifference, Term
from youden.stats.inference.variance import spread_of_classes
from youden.stats.planning import trials
from youden.stats.planning.binormal_moments import Pairs, ProbitNormal
from youden.stats.planning.search import NORMAL_NODES
from youden.stats.roots import root_near

FEWEST = 2
"""A class with fewer cases shows no variance."""
CONTINUITY = 0.5
"""The formula reckons with so many cases fewer in the smaller class, and in proportion in the
other: it leaves out the noise of the estimated variance, which costs about that."""
SUREST = 8.0
"""A power this many normal deviates from a half is 0 or 1 to every digit that is asked for."""

Finding: TypeAlias = Sequence[float]
"""An AUC or a difference of two, then the positives' and the negatives' parts of its variance."""


@dataclass(frozen=True, slots=True)
class AreaStudy:
    """It tests, at z normal deviates, whether an AUC or a difference of two is above `null`."""

    aucs: tuple[float, ...]
    """One; or two of the same cases, of which the second is subtracted."""
    correlation: float
    """Of two markers' scores, within each class."""
    null: float
    z: float
    is_wald: bool = False
    """Whether the test is DeLong's, and not the default."""

    def interval(self, positives: float, negatives: float) -> Interval:
        """That of a study which finds just the AUCs expected."""
        probits = [special.ndtri(auc) for auc in self.aucs]
        return self._expected_interval(probits, _classes(positives, negatives))

    def power(self, positives: float, negatives: float) -> float:
        """The chance that the test rejects, by the formula."""
        if min(positives, negatives) < FEWEST:
            return 0.0
        share = 1 - CONTINUITY / min(positives, negatives)
        sizes = share * positives, share * negatives
        classes, found = _classes(*sizes), [_sampled(auc, *sizes) for auc in self.aucs]
        # Two independent deviates move the AUCs together, and apart.
        tie, levels = -1.0, [(0.0, 1.0)]
        if len(found) == 2:
            covariance = Pairs.of(found[0].h, found[1].h, self.correlation).covariance(*sizes)
            tie, levels = found[0].correlation(found[1], covariance), list(NORMAL_NODES)
        together, apart = math.sqrt((1 + tie) / 2), math.sqrt((1 - tie) / 2)

        def power_at(level: float) -> float:
            def excess(gap: float) -> float:
                deviates = together * level + apart * gap, together * level - apart * gap
                probits = list(map(ProbitNormal.probit_at, found, deviates))
                return self._expected_interval(probits, classes).deviate(self.null) - self.z

            return normal_tail(root_near(excess, 0.0, 1.0, SUREST, 1e-4))

        return sum(weight * power_at(level) for level, weight in levels)

    def checked_power(
        self, positives: int, negatives: int, checkpoint: Callable[[], None]
    ) -> float:
        """By a seeded simulation where errors are too few for the formula."""
        sizes = trials.simulated_sizes(max(self.aucs), positives, negatives)
        if sizes is None or min(sizes) < FEWEST:
            return self.power(positives, negatives)
        classes, rejections = _classes(*sizes), 0
        for markers in trials.placements(self.aucs, self.correlation, *sizes):
            checkpoint()
            differences = [markers[0] - other for other in markers[1:]]
            studies = [trials.summarised(placed, sizes[0]) for placed in markers + differences]
            for findings in zip(*studies, strict=True):
                rejections += self._interval(findings, classes).deviate(self.null) > self.z
        return rejections / trials.TRIALS

    def _expected_interval(self, probits: list[float], classes: Tally) -> Interval:
        values, pairs = [special.ndtr(h) for h in probits], [Pairs.of(h, h) for h in probits]
        if len(probits) == 2:
            terms = zip(*pairs, Pairs.of(probits[0], probits[1], self.correlation), strict=True)
            pairs.append(Pairs(*(own + other - 2 * shared for own, other, shared in terms)))
            values.append(values[0] - values[1])
        sizes = classes.positive.total, classes.negative.total
        findings = [(x, *of.by_class(*sizes)) for x, of in zip(values, pairs, strict=True)]
        return self._interval(findings, classes)

    def _interval(self, findings: Sequence[Finding], classes: Tally) -> Interval:
        """From each marker's finding and then, if there are two, that of their difference."""
        sizes = classes.positive.total, classes.negative.total
        values = [finding[0] for finding in findings]
        spreads = [spread_of_classes(finding[1], finding[2], sizes) for finding in findings]
        value, variation = values[-1], spreads[-1]
        if self.is_wald:
            return Wald(value, variation.standard_error, bounds=(-1.0, 1.0))
        if len(findings) == 1:
            return area_interval(classes, value, variation)
        first, second = (
            Term(values[i], spreads[i].variance, AREA_STEP / min(sizes)) for i in (0, 1)
        )
        if not first.variance + second.variance or (value and not variation.variance):
            own, other = (area_interval(classes, values[i], spreads[i]) for i in (0, 1))
            return Mover(value, own, other)
        unseen = borrowed_variance(variation.by_class, sizes, max(first.value, second.value))
        return ScoreDifference(first, second, variation.variance, variation.df, max(unseen, 0.0))


def _classes(positives: float, negatives: float) -> Tally:
    """A tally that tells only the classes' sizes."""
    positive, negative = (ClassCounts.of_counts(np.array([n, 0.0])) for n in (positives, negatives))
    return tally_confusion(positive, negative)


def _sampled(auc: float, positives: float, negatives: float) -> ProbitNormal:
    h = special.ndtri(auc)
    return ProbitNormal.matching(h, Pairs.of(h, h).covariance(positives, negatives))
