"""Inverse probability of censoring weights (Uno et al. 2007, JASA 102:527).

A case has its event by the horizon, and weight 1 / G(time-). A control is followed past the
horizon, and has weight 1 / G(horizon). G is the Kaplan-Meier curve of censoring.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from youden.stats.arrays import Flags, Floats, Indices, Numbers
from youden.stats.kernels.sorting import ranks


@dataclass(frozen=True, slots=True)
class CensoringCurve:
    """Times are given as steps: the distinct times, counted from the earliest."""

    censored: Numbers
    """The mass that is censored at each step."""
    later: Floats
    """The mass that is followed past it. At a tie, events leave before any row is censored."""

    @classmethod
    def of(cls, steps: Indices, event: Flags, mass: Numbers) -> "CensoringCurve":
        leaving = np.bincount(steps, mass)
        censored = np.bincount(steps, mass * ~event)
        later = np.append(leaving[:0:-1].cumsum()[::-1], 0)
        return cls(censored, later)

    @property
    def hazard(self) -> Floats:
        at_risk = self.censored + self.later
        return self.censored / np.where(at_risk > 0, at_risk, 1)

    def before(self) -> Floats:
        """G just before each step."""
        # Not 1 - hazard, which would round to 0 beside a far heavier row.
        later = self.later[:-1]
        return np.append(1, (later / (later + self.censored[:-1])).cumprod())


@dataclass(frozen=True, slots=True)
class CensoringWeights:
    follows_scores: ClassVar[bool] = False
    known: Indices
    factors: Floats
    steps: Indices
    """Each row's; all times past the horizon are the last step."""
    is_censored: Flags
    curve: CensoringCurve

    @classmethod
    def at(cls, times: Floats, event: Flags, mass: Numbers, horizon: float) -> "CensoringWeights":
        """Needs a row that is followed past the horizon."""
        is_past = times > horizon
        steps = ranks(np.where(is_past, np.inf, times))
        is_known = event | is_past
        curve, known = CensoringCurve.of(steps, is_known, mass), np.flatnonzero(is_known)
        return cls(known, 1 / curve.before()[steps[known]], steps, ~is_known, curve)

    def influences(self, own: Floats, mass: Numbers) -> Floats:
        """Adds what a row does to G, and so to the weights of all that outlast it.

        This is the derivative of Kaplan and Meier's product (Blanche, Dartigues and
        Jacqmin-Gadda 2013, Stat Med 32:5381, give its limit).
        """
        curve, steps = self.curve, self.steps
        direct = own * self.factors
        by_step = np.bincount(steps[self.known], direct * mass[self.known], len(curve.censored))
        outlasting = np.append(by_step[:0:-1].cumsum()[::-1], 0)
        if_censored = outlasting / np.where(curve.later > 0, curve.later, 1)
        expected = if_censored * curve.hazard
        while_at_risk = expected.cumsum() - expected
        influences = self.is_censored * (if_censored - expected)[steps] - while_at_risk[steps]
        influences[self.known] += direct
        return np.asarray(influences)
