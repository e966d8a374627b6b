"""The best threshold, and what to expect of it."""

import math
from bisect import bisect_left
from dataclasses import replace

import numpy as np

from youden.analyses.measures import table_of_model
from youden.analyses.shared.choice import Doubt, doubt_of
from youden.analyses.shared.each_group import for_each_group
from youden.analyses.shared.endpoint import ROWS, Analysis
from youden.analyses.shared.inference import bootstrap_cost, refuse_intervals_of_model, resampling
from youden.analyses.shared.notes import UNBOUNDED, Cause, explained, note
from youden.analyses.shared.population import Population
from youden.analyses.shared.provenance import provenance
from youden.data.budget import Budget, Cost
from youden.data.dataset import Dataset
from youden.data.submission import Needs
from youden.schemas.endpoints.thresholds import (
    OperatingPoint,
    OutOfSample,
    Targeted,
    ThresholdsOptions,
    ThresholdsResult,
)
from youden.schemas.options import Resampled
from youden.schemas.results import Note
from youden.stats.arrays import Floats, Indices
from youden.stats.confusion.measures import DiagnosticMeasures, Methods
from youden.stats.confusion.table import FP, TN, ConfusionTable
from youden.stats.core.curve import Curve
from youden.stats.core.tally import Tally
from youden.stats.discrimination.binormal import Binormal
from youden.stats.discrimination.thresholds import (
    FEWEST_REPLICATES,
    Criterion,
    best_of_model,
    best_points,
    expected_cells,
    expected_rates,
    ks_of_model,
    ks_statistic,
    merits,
)
from youden.stats.inference.intervals import Estimate, critical_value

MOST_TIES = 1000
MOST_TIE_ROWS = 1 << 24
"""With clusters or estimated weights, each optimum listed takes a pass over the rows. Fewer are
listed where those passes would read more rows than this, which takes about a second."""
FEWEST_TIES = 3
UNASKED_REPLICATES = 50_000
"""Shared among all groups. Even 100 leave a noise of only a sixth of a rate's standard error."""
BYTES_PER_OPTIMUM = 2560
"""Four estimates, and their JSON twice."""
UNATTAINABLE: Cause = "unattainable", "No threshold meets the target."
IS_EXACT: Cause = "not_applicable", "A binormal model is exact, and has no intervals."
_BY_PREVALENCE = "f1", "cost", "min_ppv"


class _Search:
    def __init__(self, data: Dataset, options: ThresholdsOptions, budget: Budget) -> None:
        self.options, self.budget = options, budget
        self.model = data.model(options.sign)
        self.tally = tally = None if self.model else data.tally(options.sign)
        self.population = Population.of(data, tally, options)
        self.methods = Methods(critical_value(options.confidence_level))
        self.criterion = Criterion(
            options.criterion,
            self.population.prevalence,
            math.nan if options.target is None else options.target,
            options.cost_fp,
            options.cost_fn,
            self.methods.z * options.assured,
            (tally.positive.size, tally.negative.size) if tally else (math.inf, math.inf),
            own_prevalence=tally is not None and tally.is_plain and self.population.given is None,
        )
        self.cause = self.population.cause(tally)
        self.is_possible = (tally is None or tally.has_both_classes) and not (
            self.population.is_unknown and options.criterion in _BY_PREVALENCE
        )
        unsampled: OutOfSample = {"expected": None}
        targeted: Targeted = {} if options.target is None else {"at_target": Estimate(math.nan)}
        self.result: ThresholdsResult = {
            "best": [],
            "threshold_interval": None,
            **targeted,
            "ks": math.nan,
            **unsampled,
            "criterion": options.criterion,
            **self.population.design(),
            "confidence_level": options.confidence_level,
            **provenance(data, tally, options, "binormal" if self.model else "empirical", []),
        }

    def point(self, threshold: float, table: ConfusionTable) -> OperatingPoint:
        diagnosis = DiagnosticMeasures(table, self.population.given, self.methods)
        return {
            "threshold": threshold,
            "sensitivity": diagnosis.proportion(diagnosis.hit_rate),
            "specificity": diagnosis.share_of((TN,), (FP,)),
            "ppv": diagnosis.predictive_value(of_positive=True),
            "npv": diagnosis.predictive_value(of_positive=False),
        }

    def of_model(self, model: Binormal) -> None:
        refuse_intervals_of_model(self.options)
        self.result["ks"] = ks_of_model(model)
        threshold = best_of_model(model, self.criterion) if self.is_possible else None
        if threshold is not None:
            best = self.point(threshold, table_of_model(model, threshold))
            self.result["best"] = [best]
            self.result["expected"] = {
                "sensitivity": best["sensitivity"].value,
                "specificity": best["specificity"].value,
            }
            if self.criterion.is_constrained:
                is_mirrored = self.options.criterion == "min_sensitivity"
                free = best["specificity"] if is_mirrored else best["sensitivity"]
                self.result["at_target"] = Estimate(free.value)
        self.result["notes"].append(note(IS_EXACT, "threshold_interval"))

    def of_tally(self, tally: Tally) -> None:
        if not tally.has_variance:
            self.options.refuse("assured", because="fractional counts have no intervals")
        curve, result = Curve.of(tally), self.result
        result["ks"] = ks_statistic(curve)
        if not self.is_possible:
            return
        merit = merits(curve, self.criterion)
        points = best_points(merit, self.criterion, weighted=tally.positive.weighted)
        if self.options.assured and len(points):
            points = self._confirmed(tally, merit)
        if self.options.criterion == "cost" and merit[points[0]] < self._merit_of_none():
            message = "Predicting no row positive costs less than any observed threshold."
            result["notes"].append(Note("none_is_cheaper", "best", message))
        del merit
        self._add_doubt(doubt_of(tally, curve, self.criterion, points, self.methods.z))
        if len(points):
            result["best"] = self._operating_points(tally, points)
            if self.options.expected and tally.has_variance:
                self._add_expected(tally, curve, int(points[len(points) // 2]))

    def _add_doubt(self, doubt: Doubt) -> None:
        if doubt.at_target is not None:
            self.result["at_target"] = doubt.at_target
        if doubt.thresholds is not None:
            lower, upper = doubt.thresholds
            self.result["threshold_interval"] = {"lower": lower, "upper": upper}
            for end, limit in (("lower", lower), ("upper", upper)):
                if math.isinf(limit):
                    self.result["notes"].append(note(UNBOUNDED, f"threshold_interval.{end}"))

    def _operating_points(self, tally: Tally, points: Indices) -> list[OperatingPoint]:
        most = MOST_TIES
        if tally.rows is not None:
            most = min(max(MOST_TIE_ROWS // len(tally.rows.entry), FEWEST_TIES), most)
        if len(points) > most:
            message = f"{len(points):,} thresholds tie; {most:,} spread over them are listed."
            self.result["notes"].append(Note("truncated", "best", message))
            points = points[np.linspace(0, len(points) - 1, most).astype(np.intp)]
        self.budget.reserve(len(points) * BYTES_PER_OPTIMUM)
        thresholds = tally.thresholds(points).tolist()
        if len(points) > 2:
            # The same matrices from a tally cut only at the optima, so that each costs little.
            starts = np.unique(np.append(0, points[points < len(tally)]))
            tally, points = tally.merged(starts), np.searchsorted(starts, points)
        found = []
        for point, threshold in zip(points.tolist(), thresholds, strict=True):
            self.budget.checkpoint()
            found.append(self.point(threshold, ConfusionTable.at(tally, point)))
        return sorted(found, key=lambda best: best["threshold"])

    def _add_expected(self, tally: Tally, curve: Curve, chosen: int) -> None:
        plan = resampling(self.options, self.budget)
        most_work = math.inf
        if "replicates" not in self.options.given():
            most_work, share = (
                self.budget.unasked_resampling,
                UNASKED_REPLICATES // self.budget.datasets,
            )
            plan = replace(plan, replicates=min(plan.replicates, max(share, FEWEST_REPLICATES)))
        sensitivity, specificity, self.result["replicates"] = expected_rates(
            tally, curve, chosen, self.criterion, plan, most_work
        )
        self.result["seed"] = self.options.seed
        self.result["expected"] = {"sensitivity": sensitivity, "specificity": specificity}

    def _merit_of_none(self) -> float:
        return float(self.criterion.merit(np.zeros(1), np.zeros(1))[0])

    def _confirmed(self, tally: Tally, merit: Floats) -> Indices:
        """The best candidate whose reported lower limit meets the target.

        Candidates were screened by a closed form, which is that limit for plain rows. For other
        designs it may be too kind, so gallop toward stricter candidates and bisect back.
        """
        name, target = self.options.criterion.removeprefix("min_"), self.criterion.target
        candidates = np.flatnonzero(merit > -np.inf)[:: 1 if name == "sensitivity" else -1]

        def holds(index: int) -> bool:
            self.budget.checkpoint()
            point = self.point(0.0, ConfusionTable.at(tally, int(candidates[index])))
            return bool((point[name].lower or 0.0) >= target - 1e-12)  # type: ignore[literal-required]

        failed, index = -1, 0
        while not holds(index):
            if index == len(candidates) - 1:
                return candidates[:0]
            failed, index = index, min(index + index // 4 + 1, len(candidates) - 1)
        index = failed + 1 + bisect_left(range(failed + 1, index), True, key=holds)
        merit[candidates[:index]] = -np.inf
        best = best_points(merit, self.criterion, weighted=False)
        is_confirmed = holds(int(np.flatnonzero(candidates == best[0])[0]))
        return best if is_confirmed else candidates[index : index + 1]


def thresholds(data: Dataset, options: ThresholdsOptions, budget: Budget) -> ThresholdsResult:
    search = _Search(data, options, budget)
    if search.model:
        search.of_model(search.model)
    elif search.tally is not None and search.tally.has_both_classes:
        search.of_tally(search.tally)
    result = search.result
    if not result["best"]:
        cause = UNATTAINABLE if search.is_possible else search.cause
        assert cause is not None
        result["notes"] += [
            note(cause, field) for field in ("best", "threshold_interval", "expected")
        ]
    return explained(result, search.cause)


def _cost(data: Dataset, options: ThresholdsOptions) -> Cost:
    return expected_cost(data, options, options.sign) if options.expected else Cost()


def expected_cost(data: Dataset, options: Resampled, sign: int) -> Cost:
    """Replicates that were not asked for shrink to fit, so only the fewest are owed."""
    if data.form == "binormal":
        return Cost()
    cells = expected_cells(data.n_entries(sign))
    replicates = options.replicates if "replicates" in options.given() else FEWEST_REPLICATES
    # Replicates are added up as they come, so none is kept in memory.
    return Cost(resampling=bootstrap_cost(data, [cells], replicates).resampling)


ENDPOINT = Analysis(
    name="thresholds",
    summary="The best threshold, and what to expect of it",
    example=ROWS,
    options=ThresholdsOptions,
    result=ThresholdsResult,
    analyse=for_each_group(thresholds),
    needs=lambda options: Needs(bytes_per_row=64 if options.target is None else 96),
    cost=_cost,
)
