"""An estimate's interval by the method that was asked for, and what that method costs."""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from youden.data.budget import Budget, Cost
from youden.data.cases import Cases
from youden.data.dataset import Dataset
from youden.schemas.fields import Request
from youden.schemas.options import CiMethod, Inferred, Resampled
from youden.schemas.results import Binned, Intervals, Note
from youden.stats.arrays import Floats
from youden.stats.core.tally import Tally
from youden.stats.inference.bootstrap import Resampling, bootstrap, work_per_replicate
from youden.stats.inference.intervals import Estimate, Interval, Percentile, critical_value
from youden.stats.inference.measured import MOST_CELLS, Measured

BYTES_PER_REPLICATE = 64
"""Each is kept, and copied as the batches are joined, shifted, filtered and sorted."""


class HasIntervals(Protocol):
    """Options that choose an interval's method. A report's do, and resample for other parts too."""

    ci_method: CiMethod
    replicates: int


def interval_options(options: Inferred, tally: Tally | None) -> Intervals:
    method = options.ci_method if tally is not None and tally.has_variance else "none"
    result: Intervals = {"ci_method": method, "confidence_level": options.confidence_level}
    if method == "bootstrap":
        result["replicates"], result["seed"] = options.replicates, options.seed
    return result


def refuse_intervals_of_model(options: Request) -> None:
    names = ["confidence_level", "proportion_ci", "ratio_ci", "assured", "replicates", "seed"]
    if getattr(options, "ci_method", None) != "none":
        names.append("ci_method")
    options.refuse(*names, because="a binormal model is exact, and has no intervals")


def infer(
    measured: Measured, options: Inferred, budget: Budget
) -> tuple[Estimate, Interval | None]:
    """The estimate by the method that was asked for, and its interval if it has one."""
    method = options.ci_method
    if method == "none" or not measured.tally.has_variance:
        return Estimate(measured.value), None
    if method == "bootstrap":
        replicates = bootstrap([measured], resampling(options, budget))[0]
        interval, error = percentile(measured.value, replicates)
    else:
        interval, error = measured.sampling_interval(method), measured.spread.standard_error
    interval = measured.with_binning(interval)
    return interval.estimate(critical_value(options.confidence_level), error), interval


def resampling(options: Resampled, budget: Budget, stream: int = 0) -> Resampling:
    """Each `stream` of one seed is independent of the others."""
    return Resampling(options.replicates, (options.seed, stream), budget.checkpoint)


def percentile(value: float, replicates: Floats) -> tuple[Interval, float]:
    """The bootstrap's interval and standard error, from the replicates that kept both classes."""
    kept = replicates[~np.isnan(replicates)]
    return Percentile(value, kept), float(kept.std(ddof=1)) if len(kept) > 1 else math.nan


def interval_cost(data: Dataset, options: HasIntervals, sign: int) -> Cost:
    """Of one call of `infer` on a statistic of the whole curve."""
    if options.ci_method != "bootstrap" or data.form == "binormal":
        return Cost()
    return bootstrap_cost(data, [data.n_entries(sign)], options.replicates)


def bootstrap_cost(data: Dataset, entries: Sequence[int], replicates: int) -> Cost:
    """Of resampling the data for tallies of these lengths, all at once."""
    cases = data.source if isinstance(data.source, Cases) else None
    work = work_per_replicate(
        [min(length, MOST_CELLS) for length in entries],
        math.inf if cases is None else len(cases),
        clustered=cases is not None and cases.clusters is not None,
    )
    memory = BYTES_PER_REPLICATE * replicates * len(entries)
    return Cost(resampling=work * replicates, memory=memory)


def binned(measured: Measured | None) -> Binned:
    if measured is None or measured.binning_bounds is None:
        return {}
    lower, upper = measured.binning_bounds
    return {"binning_bounds": {"lower": lower, "upper": upper}}


def zero_width(estimate: Estimate, field: str) -> list[Note]:
    if estimate.lower is None or estimate.lower != estimate.upper:
        return []
    message = "This method gives an interval of no width here, which is too sure. Use the default."
    return [Note("zero_width", field, message)]
