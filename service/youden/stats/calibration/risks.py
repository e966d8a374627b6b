"""A tally of probabilities as shares of a population, and its coarser copies."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
from scipy.special import expit, logit

from youden.caching import cached_property
from youden.stats.arrays import Floats, Indices, blocks, dot, ratio
from youden.stats.calibration.losses import ClassSums
from youden.stats.core.tally import Tally
from youden.stats.inference.mixture import Mixture
from youden.stats.kernels.parallel import on_each
from youden.stats.summary.sums import Sums


class Risks:
    """Needs a row, and both classes if a prevalence is given. A bin stands at its middle."""

    def __init__(self, tally: Tally, prevalence: float | None) -> None:
        self.tally, self.mixture = tally, Mixture(tally, prevalence)
        self.scores = tally.centres() if tally.peaks is None else tally.centres().clip(0, 1)
        self.is_plain = prevalence is None and tally.is_plain
        first, last = 0, len(tally)
        if self.scores[0] == 1 or self.scores[-1] == 0:
            first, last = (
                int(np.count_nonzero(self.scores == 1)),
                int(np.count_nonzero(self.scores)),
            )
        self.uncertain = slice(first, last)
        """The entries strictly between 0 and 1, which alone have a logit."""

    def __len__(self) -> int:
        return len(self.scores)

    @property
    def is_certain_and_wrong(self) -> bool:
        """Whether a positive has a score of 0, or a negative one of 1."""
        tally, inner = self.tally, self.uncertain
        wrong = tally.negative.mass[: inner.start], tally.positive.mass[inner.stop :]
        return any(len(mass) and mass.any() for mass in wrong)

    @cached_property
    def mass(self) -> Floats:
        """Each entry's share of the population."""
        mass, (positive, negative) = np.empty(len(self)), self.mixture.scales
        for block in blocks(len(self)):
            np.multiply(self.tally.positive.mass[block], positive, out=mass[block])
            mass[block] += self.tally.negative.mass[block] * negative
        return mass

    @cached_property
    def shares(self) -> tuple[Floats, Floats]:
        """The positives' and the negatives' part of it, at the uncertain entries."""
        tally, inner, scales = self.tally, self.uncertain, self.mixture.scales
        return tally.positive.mass[inner] * scales[0], tally.negative.mass[inner] * scales[1]

    @cached_property
    def logits(self) -> Floats:
        """Of the uncertain entries."""
        return self._logits_and_losses[0]

    @property
    def row_shares(self) -> tuple[float, float]:
        """The share of the population that a typical positive row is, and a negative one."""
        shares, tally = self.mixture.class_shares, self.tally
        return ratio(shares[0], tally.positive.size), ratio(shares[1], tally.negative.size)

    @cached_property
    def expected(self) -> Floats:
        """Each entry's share times its score."""
        return self.mass * self.scores

    def sums(self) -> ClassSums:
        """What keeps the losses of a coarser copy exact."""
        found, sides = [], (self.tally.positive, self.tally.negative)
        for side, loss in zip(sides, self._logits_and_losses[1], strict=True):
            first = second = 0.0
            for block in blocks(len(self)):
                weighted = side.mass[block] * self.scores[block]
                first, second = first + weighted.sum(), second + dot(weighted, self.scores[block])
            found.append(Sums(*map(Fraction, (side.total, first, second, loss))))
        return found[0], found[1]

    def condensed(self, most: int) -> "Risks":
        """At most about so many runs of entries, each at its mean score.

        Runs are short in ranks and in logits, so that rare extreme scores stay apart.
        """
        inner = self.uncertain
        if inner.stop - inner.start <= most:
            return self
        top, bottom = logit(self.scores[[inner.start, inner.stop - 1]]).tolist()
        by_logit = self._entries_above(expit(np.linspace(top, bottom, most // 3)[1:-1]))
        by_rank = np.linspace(inner.start, inner.stop, most - most // 3).astype(np.intp)
        starts = np.unique(np.concatenate(([0], by_rank, by_logit)))
        starts = starts[starts < len(self)]
        means = np.add.reduceat(self.expected, starts) / np.add.reduceat(self.mass, starts)
        # Rounding must not make a run certain, or change the order.
        means = means.clip(self.scores[np.append(starts[1:], len(self)) - 1], self.scores[starts])
        merged = replace(self.tally.merged(starts), scores=means.__getitem__, peaks=None)
        return Risks(merged, self.mixture.prevalence)

    def _entries_above(self, scores: Floats) -> Indices:
        """By bisection: numpy's would first copy the entries into increasing order."""
        if len(self) < 100 * len(scores):
            return len(self) - self.scores[::-1].searchsorted(scores, "right")
        counts = np.zeros(len(scores), np.intp)
        for bit in reversed(range(len(self).bit_length())):
            tried = np.minimum(counts + (1 << bit), len(self))
            counts = np.where(self.scores[tried - 1] > scores, tried, counts)
        return counts

    @cached_property
    def _logits_and_losses(self) -> tuple[Floats, list[float]]:
        """Each class's log loss comes from the same logarithms."""
        inner, tally = self.uncertain, self.tally
        scores, hits, misses = (
            values[inner] for values in (self.scores, tally.positive.mass, tally.negative.mass)
        )
        logits = np.empty(len(scores))

        def of_block(block: slice) -> tuple[float, float]:
            of_event, of_none = np.log(scores[block]), np.log1p(-scores[block])
            np.subtract(of_event, of_none, out=logits[block])
            return -dot(hits[block], of_event), -dot(misses[block], of_none)

        losses = on_each(of_block, blocks(len(scores)), len(scores))
        return logits, [sum([pair[side] for pair in losses]) for side in (0, 1)]
