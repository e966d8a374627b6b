"""Measures as functions of a confusion matrix's four cells, which may be counts or shares."""

import math
from collections.abc import Callable
from typing import TypeAlias

from youden.stats.arrays import ratio

Formula: TypeAlias = Callable[[float, float, float, float], float]
"""A function of the cells TP, FP, FN and TN."""


def f1(tp: float, fp: float, fn: float, tn: float) -> float:
    """The harmonic mean of sensitivity and PPV."""
    return ratio(2 * tp, 2 * tp + fp + fn)


def mcc(tp: float, fp: float, fn: float, tn: float) -> float:
    """The correlation of label and prediction (Matthews 1975)."""
    scale = math.sqrt((tp + fp) * (fn + tn)) * math.sqrt((tp + fn) * (fp + tn))
    return (tp * tn - fp * fn) / scale if scale else math.nan


def cohen_kappa(tp: float, fp: float, fn: float, tn: float) -> float:
    """The share of chance's disagreements that are avoided (Cohen 1960)."""
    by_chance = (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)
    return 2 * (tp * tn - fp * fn) / by_chance if by_chance else math.nan


def youden_j(tp: float, fp: float, fn: float, tn: float) -> float:
    """Sensitivity plus specificity, less 1 (Youden 1950)."""
    return ratio(tp, tp + fn) - ratio(fp, fp + tn)


def lift(tp: float, fp: float, fn: float, tn: float) -> float:
    """PPV over the prevalence."""
    return ratio(ratio(tp, tp + fp), ratio(tp + fn, tp + fp + fn + tn))
