"""The rows on which two predictions disagree, and McNemar's (1947) exact test of them."""

import numpy as np
from scipy.special import cython_special as special

from youden.stats.core.tally import Tally


def discordant(this: Tally, baseline: Tally, counted: tuple[float, ...]) -> tuple[int, int]:
    """How many rows only the one counts, and only the other, of two predictions of the same rows.

    `counted` is 1 for each of the cells TP, FP, FN and TN that a rate counts.
    """
    assert this.rows is not None
    assert baseline.rows is not None
    sample, is_counted = this.rows.sample, np.array(counted, bool)
    own, other = (
        is_counted[2 * rows.entry + ~sample.positive] for rows in (this.rows, baseline.rows)
    )
    only_this, only_baseline = (
        int(only.sum() if sample.frequencies is None else sample.frequencies[only].sum())
        for only in (own & ~other, other & ~own)
    )
    return only_this, only_baseline


def mcnemar_p_value(only_this: int, only_baseline: int) -> float:
    """Two-sided: twice the smaller tail of a fair coin's binomial."""
    fewer, more = sorted((only_this, only_baseline))
    if more - fewer <= 1:
        return 1.0
    return min(2 * special.betainc(float(more), fewer + 1.0, 0.5), 1.0)
