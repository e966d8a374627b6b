"""Weights for labels that are missing by design (Begg and Greenes 1983, Biometrics 39:207).

Labelled rows with the same scores form a stratum. An unlabelled row joins the stratum that is
nearest in rank, which is its own score's if there is one.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from youden.stats.arrays import Flags, Floats, Indices, Numbers, changes
from youden.stats.kernels.sorting import ranks

MOST_UNREACHED = 0.05
"""The share of all rows that may lie past the last labelled one, whatever the sampling."""
LONGEST_GAP = 12
"""A larger share may, if it is no more than this many of the gaps between the labelled rows
nearby. At a steady rate of labelling, about one sample in a thousand has a longer one."""
NEARBY = 10
"""So many labelled rows tell that rate, and make the smallest pool for a mean influence."""


@dataclass(frozen=True, slots=True)
class VerificationWeights:
    follows_scores: ClassVar[bool] = True
    known: Indices
    factors: Floats
    pools: Indices
    """Each row's run of strata, with enough labelled rows to have a mean influence."""

    @classmethod
    def of(
        cls, scores: Sequence[Numbers], is_known: Flags, mass: Numbers, counts: Numbers
    ) -> "VerificationWeights | None":
        """None if some rows have no labelled ones of like score."""
        known = np.flatnonzero(is_known)
        if not len(known):
            return None
        entries = [ranks(values) for values in scores]
        if not all(_is_in_reach(entry, is_known, counts) for entry in entries):
            return None
        strata = _nearest_strata([_mid_ranks(entry, counts) for entry in entries], known)
        own = strata[known]
        factors = np.bincount(strata, mass) / np.bincount(own, mass[known])
        return cls(known, factors[own], _pools(np.bincount(own, counts[known]))[strata])

    def influences(self, own: Floats, mass: Numbers) -> Floats:
        """Every row counts at its pool's mean, and a labelled one also for how far it is from it.

        This is the variance of two-phase sampling (Alonzo and Pepe 2005, Appl Stat 54:173).
        """
        pools, weights = self.pools[self.known], self.factors * mass[self.known]
        means = np.bincount(pools, own * weights) / np.bincount(pools, weights)
        influences = means[self.pools]
        influences[self.known] += self.factors * (own - means[pools])
        return np.asarray(influences)


def _mid_ranks(entry: Indices, counts: Numbers) -> Floats:
    tied = np.bincount(entry, counts)
    return np.asarray((tied.cumsum() - tied / 2)[entry])


def _is_in_reach(entry: Indices, is_known: Flags, counts: Numbers) -> bool:
    """Whether labelled rows come near enough to both ends of the scores."""
    rows, labelled = np.bincount(entry, counts), np.bincount(entry, counts * is_known)
    if len(rows) <= 2:  # one prediction says nothing of the other
        return bool(labelled.all())
    for step in (1, -1):
        seen, passed = labelled[::step].cumsum(), np.append(0, rows[::step].cumsum())
        first, nearby = np.searchsorted(seen, [0.5, min(NEARBY, seen[-1])])
        gap = (passed[nearby + 1] - passed[first]) / seen[nearby]
        if passed[first] > max(MOST_UNREACHED * passed[-1], LONGEST_GAP * gap):
            return False
    return True


def _nearest_strata(places: list[Floats], known: Indices) -> Indices:
    """Strata are numbered in the order of the first score."""
    if len(places) == 1:
        labelled = np.unique(places[0][known])
        return np.searchsorted((labelled[1:] + labelled[:-1]) / 2, places[0])
    from scipy.spatial import KDTree  # slow to import, and seldom needed

    points = np.column_stack(places)
    return np.asarray(KDTree(np.unique(points[known], axis=0)).query(points)[1])


def _pools(labelled: Numbers) -> Indices:
    """Each stratum's pool. A stratum with enough rows is a pool of its own."""
    size = max(NEARBY, math.sqrt(labelled.sum()))
    is_enough = labelled >= NEARBY
    starts = changes((labelled.cumsum() - labelled) // size) | is_enough | changes(is_enough)
    return np.asarray(starts.cumsum() - 1)
