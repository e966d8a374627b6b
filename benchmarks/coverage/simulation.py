"""Running one cell, and what its trials add up to."""

import zlib
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from benchmarks.coverage.trials import Test

DOUBTFUL = 0.064
"""Two standard errors past 5%, in 1,000 trials."""
ROUNDING = 1e-9


class Rates(NamedTuple):
    kind: str
    """`coverage`, `size` or `power`."""
    default: float
    textbook: float
    width: float = np.nan
    """The median width, over the range that holds the middle 95% of the estimates."""

    @property
    def error_rate(self):
        return {"coverage": 1 - self.default, "size": self.default, "power": 0}[self.kind]


def measure(task):
    """The worst of many noisy cells is mostly noise, so a doubtful one gets a long fresh run."""
    trial, cell, trials = task
    results = simulate(trial, cell, trials)
    if any(rates.error_rate > DOUBTFUL for rates in results.values()):
        results = simulate(trial, cell, 8 * trials)
    return cell, results


def simulate(trial, cell, trials):
    """The `Rates` of each quantity."""
    generator = np.random.default_rng(zlib.crc32(repr((trial.__name__, cell, trials)).encode()))
    outcomes = defaultdict(list)
    for _ in range(trials):
        for name, outcome in trial(generator, *cell).items():
            if outcome is not None:
                outcomes[name].append(outcome)
    return {
        name: _of_tests(rows) if isinstance(rows[0], Test) else _of_intervals(rows)
        for name, rows in outcomes.items()
        if len(rows) >= trials / 4  # with fewer, the estimate itself is mostly undefined
    }


def _of_tests(rows):
    default, textbook, _ = np.array(rows, float).T
    rates = (np.nan if np.isnan(p).all() else (p < 0.05).mean() for p in (default, textbook))
    return Rates("size" if rows[0].is_null_true else "power", *rates)


def _of_intervals(rows):
    truth, value, lower, upper, *textbook = np.array(rows, float).T

    def coverage(lower, upper):
        """A missing interval holds nothing."""
        if np.isnan(lower).all():
            return np.nan
        return ((lower - ROUNDING <= truth) & (truth <= upper + ROUNDING)).mean()

    with np.errstate(invalid="ignore"):  # an estimate or a limit may be infinite
        low, high = np.quantile(value - truth, [0.025, 0.975], method="inverted_cdf")
        widths = (upper - lower)[~np.isnan(upper - lower)]
        is_spread = len(widths) and ROUNDING < high - low < np.inf
    width = np.median(widths) / (high - low) if is_spread else np.nan
    return Rates("coverage", np.nan_to_num(coverage(lower, upper)), coverage(*textbook), width)
