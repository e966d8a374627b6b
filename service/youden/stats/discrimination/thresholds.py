"""Choosing a threshold, and what the choice will give on new data."""

import math
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from youden.stats.arrays import Floats, Indices, blocks, dot
from youden.stats.core.curve import Curve
from youden.stats.core.tally import Tally
from youden.stats.discrimination.binormal import Binormal
from youden.stats.discrimination.precision_recall import precision_at
from youden.stats.inference.bootstrap import Resampler, Resampling

CriterionName: TypeAlias = Literal[
    "youden", "closest_top_left", "f1", "cost", "min_sensitivity", "min_specificity", "min_ppv"
]
ROUNDING = 1e-12
FEWEST_REPLICATES = 50
CELL_GROWTH = 1.3
"""Each cell is this much wider than the one nearer the chosen point."""
COARSE_CELLS = 24
"""Over the whole curve, so that a far rival is not missed."""


@dataclass(frozen=True, slots=True)
class Criterion:
    name: CriterionName
    prevalence: float
    target: float = math.nan
    cost_fp: float = 1.0
    cost_fn: float = 1.0
    assurance: float = 0.0
    """How many standard errors a constrained rate must clear its target by."""
    sizes: tuple[float, float] = (math.inf, math.inf)
    own_prevalence: bool = False

    @property
    def is_constrained(self) -> bool:
        return self.name.startswith("min_")

    def merit(self, fpr: Floats, tpr: Floats) -> Floats:
        """Higher is better, on a scale of about 1; -inf where the constraint fails."""
        share = self.prevalence
        match self.name:
            case "youden":  # Youden 1950, Cancer 3:32
                return tpr - fpr
            case "closest_top_left":
                return -np.sqrt(fpr * fpr + (1 - tpr) ** 2)
            case "f1":
                return 2 * share * tpr / (share * (1 + tpr) + (1 - share) * fpr)
            case "cost":
                missed, alarmed = self.cost_fn * share, self.cost_fp * (1 - share)
                return (missed * (tpr - 1) - alarmed * fpr) / (missed + alarmed)
            case "min_sensitivity":
                return np.where(self._clears(tpr, self.sizes[0]), -fpr, -np.inf)
            case "min_specificity":
                return np.where(self._clears(1 - fpr, self.sizes[1]), tpr, -np.inf)
            case "min_ppv":
                return np.where(self._ppv_clears(fpr, tpr), tpr, -np.inf)

    def gradient(self, fpr: Floats, tpr: Floats) -> tuple[Floats, Floats]:
        """With no target: how fast the merit rises with the TPR, and falls with the FPR."""
        share = self.prevalence
        match self.name:
            case "closest_top_left":
                distance = np.hypot(fpr, 1 - tpr)
                return (1 - tpr) / distance, fpr / distance
            case "f1":
                flagged = share * (1 + tpr) + (1 - share) * fpr
                f1 = 2 * share * tpr / flagged
                return share * (2 - f1) / flagged, (1 - share) * f1 / flagged
            case "cost":
                missed, alarmed = self.cost_fn * share, self.cost_fp * (1 - share)
                gain, loss = missed / (missed + alarmed), alarmed / (missed + alarmed)
                return np.full(len(tpr), gain), np.full(len(fpr), loss)
        return np.ones(len(tpr)), np.ones(len(fpr))

    def _clears(self, rate: Floats, size: float | Floats) -> Floats:
        """Whether Wilson's lower limit reaches the target: his test, solved for the rate."""
        with np.errstate(divide="ignore", invalid="ignore"):
            margin = np.sqrt(np.divide(self.target * (1 - self.target), size))
            return np.asarray(rate >= self.target + self.assurance * margin - ROUNDING)

    def _ppv_clears(self, fpr: Floats, tpr: Floats) -> Floats:
        ppv = precision_at(fpr, tpr, self.prevalence)
        if not self.assurance:
            return self._clears(ppv, 1.0)
        if self.own_prevalence:
            return self._clears(ppv, tpr * self.sizes[0] + fpr * self.sizes[1] + 1e-300)
        # Each rate's own margin, in quadrature; the caller confirms with the reported interval.
        needed = self.target * (1 - self.prevalence), (1 - self.target) * self.prevalence
        errors = (
            needed[0] ** 2 * fpr * (1 - fpr) / self.sizes[1]
            + needed[1] ** 2 * tpr * (1 - tpr) / self.sizes[0]
        )
        surplus = needed[1] * tpr - needed[0] * fpr
        return np.asarray((surplus > 0) & (surplus >= self.assurance / 2 * np.sqrt(errors)))

    def pick(self, merit: Floats) -> tuple[Indices, Indices]:
        """The first and the last optimum along the last axis. A constraint leaves only one."""
        first = merit.argmax(-1)
        last = merit.shape[-1] - 1 - merit[..., ::-1].argmax(-1)
        if not self.is_constrained:
            return first, last
        # Among thresholds that tie on the free rate, one is best on the other.
        return (last, last) if self.name == "min_sensitivity" else (first, first)


def merits(curve: Curve, criterion: Criterion) -> Floats:
    """The merit of every point; the first predicts no row positive, and is no observed score."""
    merit = np.empty(len(curve))
    for block in blocks(len(curve)):
        merit[block] = criterion.merit(*curve.rates(block))
    merit[0] = -np.inf
    return merit


def best_points(merit: Floats, criterion: Criterion, *, weighted: bool) -> Indices:
    """Every optimum; those that differ only by rounding are tied."""
    top = merit.max()
    if not top > -np.inf:
        return np.array([], np.intp)
    if criterion.is_constrained:
        return np.array([criterion.pick(merit)[0]])
    return np.flatnonzero(merit >= top - (ROUNDING if weighted else 1e-15))


def ks_statistic(curve: Curve) -> float:
    """The largest gap between the classes' distribution functions, in either direction."""
    gaps = (np.subtract(*curve.rates(block)) for block in blocks(len(curve)))
    return max(float(np.abs(gap).max()) for gap in gaps)


def best_of_model(model: Binormal, criterion: Criterion) -> float | None:
    """The model's optimum, by a grid that closes in on it."""
    grid = model.grid(2002)[1:-1]
    for _ in range(8):
        merit = criterion.merit(*model.rates(grid))
        if not merit.max() > -np.inf:
            return None
        first, last = criterion.pick(merit)
        index = int(first + last) // 2 if merit[(first + last) // 2] == merit.max() else int(first)
        best = float(grid[index])
        grid = np.linspace(grid[max(index - 1, 0)], grid[min(index + 1, len(grid) - 1)], 101)
    return best


def ks_of_model(model: Binormal) -> float:
    gaps = []
    for directed in (model, replace(model, sign=-model.sign)):
        fpr, tpr = directed.rates(np.array([best_of_model(directed, Criterion("youden", 0.5))]))
        gaps.append(float(tpr[0] - fpr[0]))
    return max(gaps)


def expected_cells(entries: int) -> int:
    """At most so many cells are resampled by `expected_rates`."""
    return min(entries, 2 * int(math.log(entries + 1, CELL_GROWTH)) + COARSE_CELLS)


def _cell_edges(curve: Curve, chosen: int) -> Indices:
    """Rivals of the chosen point lie near it, so cells are fine there and coarse far away."""
    if expected_cells(len(curve) - 1) == len(curve) - 1:
        return np.arange(len(curve))
    steps = math.ceil(math.log(len(curve), CELL_GROWTH)) + 1
    return curve.near_and_far(chosen, steps, COARSE_CELLS)


def expected_rates(
    tally: Tally,
    curve: Curve,
    chosen: int,
    criterion: Criterion,
    plan: Resampling,
    most_work: float,
) -> tuple[float, float, int]:
    """Sensitivity and specificity on rows that the choice did not see, and the replicates used.

    Each replicate chooses anew and is judged on the rows that it left out (Efron 1983, JASA
    78:316). Fewer replicates are drawn than planned if they would pass `most_work`.
    """
    resampler = Resampler([tally], [_cell_edges(curve, chosen)], pooled=False)
    affordable = max(most_work / resampler.work_per_replicate, FEWEST_REPLICATES)
    if affordable < plan.replicates:
        plan = replace(plan, replicates=int(affordable))

    flagged, unseen = [0.0, 0.0], [0.0, 0.0]
    for drawn in resampler.draws(plan):
        positive, negative = resampler.masses(drawn)
        hits, alarms = positive.cumsum(-1), negative.cumsum(-1)
        merit = criterion.merit(alarms / alarms[:, -1:], hits / hits[:, -1:])
        # A cell that missed the draw ties with the one before it, but is no observed score.
        merit = np.where(positive + negative > 0, merit, -np.inf)
        first, last = criterion.pick(merit)
        cells, is_attained = np.arange(merit.shape[1])[:, np.newaxis], merit.max(-1) > -np.inf
        # Each cell's share that is flagged, over the first and the last of the optima.
        shares = np.add(cells <= first, cells <= last, dtype=float) * (is_attained / 2)
        for index, mass in enumerate(resampler.masses(resampler.left_out(drawn))):
            flagged[index] += dot(shares.ravel(), mass.T.ravel())
            unseen[index] += dot(is_attained, mass.sum(-1))
    # A class of one row is never left out.
    tpr, fpr = (
        own / left if left > 1e-20 * side.total else math.nan
        for own, left, side in zip(flagged, unseen, (tally.positive, tally.negative), strict=True)
    )
    return tpr, 1 - fpr, plan.replicates
