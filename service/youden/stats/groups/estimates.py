"""One measure's estimates in many groups, as arrays."""

from dataclasses import dataclass, fields, replace
from typing import Any, cast

import numpy as np

from youden.stats.arrays import Floats, Indices
from youden.stats.confusion.table import FN, FP, TN, TP, Cells
from youden.stats.discrimination.auc import CAUTION
from youden.stats.inference.intervals import doubt
from youden.stats.inference.scales import UNIT, Bounds

SHARES: dict[str, tuple[Cells, Cells]] = {
    "sensitivity": ((TP,), (FN,)),
    "specificity": ((TN,), (FP,)),
    "ppv": ((TP,), (FP,)),
    "npv": ((TN,), (FN,)),
    "accuracy": ((TP, TN), (FP, FN)),
    "predicted_prevalence": ((TP, FP), (FN, TN)),
}
"""The measures that are a share of rows: the cells that count for each, and those against."""


@dataclass(frozen=True, slots=True)
class GroupEstimates:
    """Each array has a value for each group."""

    values: Floats
    variances: Floats
    """NaN where a group is too small to show one."""
    trials: Floats
    """How many independent rows an estimate is worth, by the design alone."""
    dfs: Floats
    """The variances' degrees of freedom, by the design alone."""
    bases: Floats
    """The mass that an estimate is of. For a share, that of its denominator."""
    slack: Floats | None = None
    """Two rows: how far below and above each value that of unbinned scores can lie."""
    shared: Any = None
    """A sparse matrix of each cluster's influence on each group, if any is in two groups."""
    bounds: Bounds = UNIT

    def __len__(self) -> int:
        return len(self.values)

    def take(self, chosen: Indices) -> "GroupEstimates":
        arrays: dict[str, Any] = {
            field.name: column[..., chosen]
            for field in fields(self)
            if isinstance(column := getattr(self, field.name), np.ndarray)
        }
        return replace(self, **arrays, shared=None if self.shared is None else self.shared[chosen])

    def from_others(self, weights: Floats) -> Floats:
        """Each estimate's covariance with the weighted sum of the others."""
        if self.shared is None:
            return np.zeros(len(self))
        own = self.shared.power(2).sum(axis=1)
        return np.asarray(self.shared @ (self.shared.T @ weights) - own * weights)

    def variance_per_trial(self) -> tuple[float, float]:
        """Pooled over the groups that show a variance; and its degrees of freedom."""
        dfs = np.where(np.isnan(self.variances), 0.0, self.dfs)
        total = float(dfs.sum())
        return float(np.nansum(dfs * self.trials * self.variances)) / (total or 1.0), total

    def cautious_variances(self) -> Floats:
        """Variances that are not fooled by a small group that happens to have seen no error.

        As its events grow, a group's own variance replaces the larger of the pooled one and Price
        and Bonett's (2004, Comput Stat Data Anal 45:449), which adds 2 hits and misses in all.
        """
        prior, events = np.full(len(self), self.variance_per_trial()[0]), self.trials / 4
        low, high = self.bounds
        if low == 0 and high < np.inf:
            shares, added = self.values / high, 2 / len(self)
            adjusted = (shares * self.trials + added) / (self.trials + 2 * added)
            prior = np.maximum(prior, adjusted * (1 - adjusted) * high * high)
            events = self.trials * shares * (1 - shares)
        own, prior = self.variances, prior / self.trials
        unseen = np.maximum(prior, np.square(self.values - self.values.mean()))
        blended = own + doubt(cast(float, events)) * np.maximum(prior - own, 0)
        return np.asarray(np.where(np.isnan(own), unseen, blended))


def of_shares(name: str, masses: Floats, squared: Floats) -> GroupEstimates:
    """From the cells of independent rows, with a column for each group."""
    (hit, miss), (hit_squared, miss_squared) = (
        [cells[list(side)].sum(0) for side in SHARES[name]] for cells in (masses, squared)
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        total = hit + miss
        values, trials = hit / total, total * (total / (hit_squared + miss_squared))
        spread = (hit_squared * (1 - values) ** 2 + miss_squared * values**2) / total / total
        variances = np.where(trials > 1 + 1e-9, spread * trials / (trials - 1), np.nan)
    return GroupEstimates(values, variances, trials, trials - 1, total)


def of_pairs(values: Floats, variances: Floats, sizes: Floats, masses: Floats) -> GroupEstimates:
    """For a measure that needs both classes, whose effective sizes and masses are two rows."""
    with np.errstate(divide="ignore", invalid="ignore"):
        trials = CAUTION * sizes[0] * sizes[1] / (sizes.sum(0) + 1)
        bases = 1 / (1 / masses).sum(0)
    return GroupEstimates(values, variances, trials, sizes.min(0) - 1, bases)
