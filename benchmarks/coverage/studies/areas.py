"""The AUC, a part of it, and average precision."""

from itertools import product

from benchmarks.coverage.populations import CONTINUOUS, RATINGS, population
from benchmarks.coverage.trials import (
    CLUSTERED,
    COMPLEX,
    FEW_SHAPES,
    FROM_10,
    FROM_20,
    LARGE,
    PLAIN,
    WEIGHTED,
    Test,
    Z,
    analyse_auc,
    cached,
    judged,
    run,
    sampled,
)
from youden.analyses.precision_recall import precision_recall

ELSEWHERE = ("given", 0.02), ("given", 0.3), ("weighted", 0.02)


def area(generator, shape, target, design, sizes):
    people = population(shape, target)
    result = run(analyse_auc, sampled(generator, people, design, sizes), "auc")
    kind = "AUC" + {"plain": "", "weights": ", weighted"}.get(design.split()[0], ", clustered")
    found = {kind: judged(result["auc"], people.auc)}
    if min(sizes) >= 400 and target <= 0.9 and design == "plain":
        found["AUC from 400 + 400, up to 0.9"] = found[kind]
    if target == 0.5 and design == "plain":
        found["Test: AUC = 0.5 (textbook: Wilcoxon)"] = Test(
            result["p_value"], result["rank_sum_p_value"]
        )
    elif target == 0.5:
        wald = abs(result["auc"].value - 0.5) > Z * result["auc"].standard_error
        found["Test: AUC = 0.5, weighted or clustered"] = Test(result["p_value"], 1 - wald)
    return found


def partial_area(generator, shape, target, max_fpr, design, sizes):
    people = population(shape, target)
    result = run(analyse_auc, sampled(generator, people, design, sizes), "auc", max_fpr=max_fpr)
    truth = cached(people.partial_auc, max_fpr) / max_fpr
    return {"Partial AUC": judged(result["partial_auc"]["normalized"], truth)}


def average_precision(generator, shape, target, prevalence, design, sizes):
    """`prevalence` is None for the sample's own; it is given, or else restored by weights."""
    people, (how, share) = population(shape, target), prevalence or ("own", sizes[0] / sum(sizes))
    data = sampled(generator, people, design, sizes, None if how == "given" else share)
    result = run(
        precision_recall,
        data,
        "precision-recall",
        max_points=2,
        prevalence=share if how == "given" else None,
    )
    name = "Average precision" + ", at another prevalence" * (how != "own")
    return {name: judged(result["average_precision"], cached(people.average_precision, share))}


STUDIES = {
    "auc": (
        area,
        product(CONTINUOUS + RATINGS, (0.5, 0.7, 0.8, 0.9, 0.95, 0.99), PLAIN, FROM_10 + LARGE),
    ),
    "designs": (area, product(FEW_SHAPES, (0.5, 0.8, 0.95), WEIGHTED + CLUSTERED, FROM_20)),
    "partial": (
        partial_area,
        product(FEW_SHAPES, (0.6, 0.8, 0.95), (0.1, 0.3), PLAIN + COMPLEX[:2], FROM_20),
    ),
    "precision": (
        average_precision,
        product(
            FEW_SHAPES, (0.5, 0.7, 0.9, 0.99), (None, *ELSEWHERE), PLAIN + COMPLEX[:2], FROM_20
        ),
    ),
}
