"""One rate at a target for the other, bands, a chosen threshold's interval, and `poor_fit`.

The limits on the curve were tuned on "normal 1" and the rating scales, with no weights or clusters.
Their rule for ties, the paired test and a threshold's interval were then revised on this grid,
and the caution with clusters on its `FEW_SHAPES`.
"""

import math
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

import numpy as np
from scipy.special import ndtr

from benchmarks.coverage.populations import QUANTILES, Population, draw, population
from benchmarks.coverage.trials import (
    CLUSTERED,
    COMPLEX,
    PLAIN,
    WEIGHTED,
    Interval,
    Test,
    ask,
    judged,
    run,
    sampled,
)
from tests.support import dataset, reference_rows
from youden.analyses.roc import roc
from youden.analyses.shared.contrast import contrast
from youden.analyses.shared.measurement import take_measure
from youden.analyses.thresholds import thresholds
from youden.data.budget import Budget
from youden.data.cases import SCORE, Cases, FollowUp, TwoClasses
from youden.data.dataset import Dataset
from youden.stats.core.tally import ClassCounts, tally_bins
from youden.stats.discrimination.thresholds import Criterion
from youden.stats.summary.making import summarise

REAL = {
    "asah s100b": ("outcome", "Poor"),
    "wdbc mean_texture": ("malignant", "1"),
    "oasis FLAIR": ("GOLD_Lesions", "1"),
}
SHAPES = (
    ("normal 0.5", 0.75),
    ("normal 2", 0.9),
    ("exponential", 0.8),
    ("left-skewed", 0.95),
    ("hidden cases", 0.8),
    ("rounded 1.5", 0.85),
    ("ratings 2", 0.8),
    *((name, None) for name in REAL),
)
FEW_SHAPES = SHAPES[1], SHAPES[2], SHAPES[6], SHAPES[7]
OTHER_SHAPES = SHAPES[0], *SHAPES[3:6], SHAPES[8]
SIZES = (30, 30), (100, 100), (50, 1000), (1000, 200)
ERRORS = 0.01, 0.05, 0.1, 0.3
GRID_ERROR = 1 / len(QUANTILES)


@dataclass(frozen=True)
class Other(Population):
    """Scores rounded to a tenth of a standard deviation; or a study's own, drawn again."""

    def scores(self, deviates, positive):
        if self.shape not in REAL:
            latent = Population(self.shape.replace("rounded", "normal"), self.shift)
            return latent.scores(deviates, positive).round(1)
        drawn = [
            own[(ndtr(deviates) * len(own)).astype(int).clip(max=len(own) - 1)]
            for own in real_classes(self.shape)
        ]
        return np.where(positive, drawn[1], drawn[0])


@cache
def real_classes(shape):
    (study, marker), (label, positive) = shape.split(), REAL[shape]
    rows = reference_rows(f"{study}.csv")
    return [
        np.sort([float(row[marker]) for row in rows if (row[label] == positive) == side])
        for side in (False, True)
    ]


@cache
def people_of(shape, auc):
    if shape in REAL:
        return Other(shape, 0)
    if shape.startswith("rounded"):
        return Other(shape, population(shape.replace("rounded", "normal"), auc).shift)
    return population(shape, auc)


def data_of(generator, people, design, sizes):
    if design not in ("summary", "histogram", "censored", "verified"):
        return sampled(generator, people, design, sizes)
    sample = sampled(generator, people, "plain", sizes).sample
    if design in ("censored", "verified"):
        outcome = partly_known(generator, people, sample, design)
        return Dataset("rows", Cases(outcome, {SCORE: sample.scores}))
    if design == "summary":
        return Dataset("summaries", summarise(sample))
    edges = np.unique(
        cut_offs(people)[(np.linspace(0, 1, 41)[1:-1] * len(cut_offs(people))).astype(int)]
    )
    places = np.searchsorted(edges, sample.scores, side="right")
    sides = [
        ClassCounts.of_counts(np.bincount(places[member], minlength=len(edges) + 1))
        for member in (sample.positive, ~sample.positive)
    ]
    low, high = np.append(-1e9, edges), np.nextafter(np.append(edges, 1e9), -np.inf)
    return Dataset("histogram", tally_bins(low, high, *sides, 1))


def partly_known(generator, people, sample, design):
    """About a third of the rows are lost before the horizon; or low scores are seldom verified."""
    rows = len(sample)
    if design == "verified":
        chance = np.where(sample.scores >= people.scores(np.array(0.5), False), 0.9, 0.4)
        return TwoClasses(sample.positive, generator.random(rows) < chance, is_adjusted=True)
    onset, lost = generator.random(rows) + ~sample.positive, generator.exponential(2, rows)
    return FollowUp(onset <= lost, np.minimum(onset, lost), 1.0)


@cache
def cut_offs(people):
    """The threshold of each point of the population's curve but the first."""
    return np.unique([people.scores(QUANTILES, side) for side in (False, True)])[::-1]


def true_tpr(people, fpr):
    return people.curve[1][np.searchsorted(people.curve[0], np.add(fpr, GRID_ERROR), "right") - 1]


def true_fpr(people, tpr):
    return people.curve[0][np.searchsorted(people.curve[1], np.subtract(tpr, GRID_ERROR))]


def kind_of(design):
    kinds = {"plain": "", "weights": ", weighted"}
    kinds |= {"summary": ", from a summary", "histogram": ", from 40 bins"}
    kinds |= dict.fromkeys(("censored", "verified"), ", censored or adjusted")
    return kinds.get(design.split()[0], ", clustered")


def operating_points(generator, shape, design, sizes, errors):
    people, found = people_of(*shape), {}
    data = data_of(generator, people, design, sizes)
    reached = [1 - error for error in errors]
    for name, rate, option, asked, truths in (
        ("Sensitivity at a specificity", "tpr", "at_fpr", errors, true_tpr(people, errors)),
        ("Specificity at a sensitivity", "fpr", "at_tpr", reached, true_fpr(people, reached)),
    ):
        result = run(roc, data, "roc", **{option: tuple(asked)})
        columns = (result[rate + end] for end in ("", "_lower", "_upper"))
        for error, *row in zip(errors, truths, *columns, strict=True):
            found[name + kind_of(design), error] = Interval(*row)
    return found


def bands(generator, shape, design, sizes):
    people = people_of(*shape)
    data = data_of(generator, people, design, sizes)
    whole = run(roc, data, "roc", band="simultaneous", max_points=100)
    inner = (whole["fpr"] > 0) & (whole["fpr"] < 1)
    line = np.interp(whole["fpr"], *people.curve)
    excess = np.maximum(whole["tpr_lower"] - line, line - whole["tpr_upper"])[inner].max(initial=0)
    found = {"Simultaneous band" + kind_of(design): Interval(0, 0, excess - 2 * GRID_ERROR, 0)}
    cuts = cut_offs(people)[np.searchsorted(people.curve[0][1:], ERRORS[1:])]
    each = run(roc, data, "roc", band="pointwise", at_thresholds=tuple(cuts))
    truths = np.interp(each["fpr"], *people.curve)
    columns = (each[name] for name in ("fpr", "tpr", "tpr_lower", "tpr_upper"))
    for error, truth, fpr, *row in zip(ERRORS[1:], truths, *columns, strict=True):
        found["Pointwise band" + kind_of(design), error] = (
            Interval(truth, *row) if 0 < fpr < 1 else None
        )
    return found


@cache
def true_best(people, criterion):
    """The population's best threshold, and the rate that is free there."""
    fpr, tpr = people.curve
    last = criterion.pick(criterion.merit(fpr, tpr))[0]
    return cut_offs(people)[last - 1] if last else math.inf, tpr[last]


CRITERIA = (
    {"criterion": "youden"},
    {"criterion": "closest_top_left"},
    {"criterion": "f1"},
    {"criterion": "cost", "cost_fn": 3},
    {"criterion": "min_specificity", "target": 0.9},
    {"criterion": "min_sensitivity", "target": 0.9},
    {"criterion": "min_ppv", "target": 0.7},
)


def chosen_threshold(generator, shape, design, sizes):
    people, found, prevalence = people_of(*shape), {}, 0.3
    data = data_of(generator, people, design, sizes)
    for chosen in CRITERIA:
        name = chosen["criterion"]
        result = run(
            thresholds, data, "thresholds", expected=False, prevalence=prevalence, **chosen
        )
        target, cost_fn = chosen.get("target", 0), chosen.get("cost_fn", 1)
        threshold, tpr = true_best(people, Criterion(name, prevalence, target, cost_fn=cost_fn))
        if limits := result["threshold_interval"]:
            value = result["best"][0]["threshold"]
            found["A chosen threshold" + kind_of(design), name] = Interval(
                threshold, value, limits["lower"], limits["upper"]
            )
        if name == "min_ppv":
            found["Sensitivity at a PPV"] = judged(result["at_target"], tpr)
    return found


def paired(generator, shape, correlation, design, sizes, lead=0):
    """With a `lead`, the first score's positives lie that many standard deviations higher."""
    people = people_of(*shape)
    sample, other = draw(generator, design, *sizes)
    other = correlation * sample.scores + math.sqrt(1 - correlation**2) * other
    own = sample.scores + lead * sample.positive
    scores = [people.scores(deviates, sample.positive) for deviates in (own, other)]
    views = dataset(replace(sample, scores=scores[0]), scores[1]).pair
    options = ask("compare", measure="sensitivity_at_specificity", target=0.9)
    sides = [take_measure(view, options, 1, None, Budget()) for view in views]
    found = contrast(*sides, options, Budget(), paired=True)
    wald = 2 * ndtr(-abs(found.difference.value) / (found.difference.standard_error or math.nan))
    return {"Test: paired sensitivities at a specificity": Test(found.p_value, wald, not lead)}


def fitted_curve(generator, fit, shape, design, sizes):
    people = people_of(*shape)
    data = data_of(generator, people, design, sizes)
    options = {"method": "binormal", "binormal_fit": fit, "at_fpr": ERRORS}
    result = run(roc, data, "roc", **options)
    if result["binormal"] is None:
        return {}
    is_binormal = shape[0].startswith("normal")
    is_poor = any(note.code == "poor_fit" for note in result["notes"])
    found = {f"poor_fit, {fit}": Test(1 - is_poor, is_null_true=is_binormal)}
    if is_binormal:
        columns = (result["tpr" + end] for end in ("", "_lower", "_upper"))
        for error, *row in zip(ERRORS, true_tpr(people, ERRORS), *columns, strict=True):
            found[f"Binormal TPR, {fit}", error] = Interval(*row)
    return found


DESIGNS = (*WEIGHTED, *CLUSTERED, "histogram")
RARE = [
    (shape, design, (1000, 20_000), (0.001,))
    for shape in SHAPES[:3]
    for design in ("plain", "summary")
]
STUDIES = {
    "operating": (
        operating_points,
        [
            *product(SHAPES, PLAIN, SIZES, [ERRORS]),
            *product(FEW_SHAPES, DESIGNS, [(30, 30), (200, 500)], [ERRORS]),
            *product(FEW_SHAPES, ["summary"], [(30, 30), (200, 500), (2000, 5000)], [ERRORS]),
            *product(OTHER_SHAPES, CLUSTERED, [(20, 20), (60, 60), (25, 200)], [ERRORS]),
            *RARE,
        ],
    ),
    "operating-unknown": (
        operating_points,
        product(FEW_SHAPES, ("censored", "verified"), [(60, 60), (200, 500)], [ERRORS]),
    ),
    "roc-bands": (
        bands,
        [*product(SHAPES, PLAIN, SIZES), *product(FEW_SHAPES, (*COMPLEX, "histogram"), SIZES[1:2])],
    ),
    "thresholds": (
        chosen_threshold,
        [*product(SHAPES, PLAIN, SIZES), *product(FEW_SHAPES, COMPLEX, SIZES[1:2])],
    ),
    "paired-targets": (
        paired,
        [
            *product(FEW_SHAPES, (0.5, 0.9), PLAIN, SIZES),
            *product(FEW_SHAPES[:2], [0.7], COMPLEX, SIZES[1:2]),
            *product(FEW_SHAPES, [0.7], PLAIN, SIZES[1:3], [0.4]),
        ],
    ),
    "fits": (
        fitted_curve,
        [
            *product(("moments", "ordinal"), SHAPES[:2], PLAIN, SIZES),
            *product(["moments"], SHAPES[1:2], COMPLEX, SIZES[1:2]),
            *product(["moments"], (SHAPES[2], SHAPES[7]), PLAIN, SIZES[1:2]),
        ],
    ),
}
