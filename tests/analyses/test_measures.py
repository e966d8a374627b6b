"""The measures of a confusion matrix."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from tests.analyses.matrices import (
    INNER,
    PROPORTION_METHODS,
    RATIO_METHODS,
    assert_intervals_hold_their_values,
    drawn,
    limits,
)
from tests.support import binormal_rows, codes
from youden.stats.confusion.by_prediction import measures_by_prediction
from youden.stats.confusion.measures import DiagnosticMeasures, Methods
from youden.stats.confusion.table import ConfusionTable
from youden.stats.inference.intervals import critical_value

COUNTS = st.one_of(
    st.integers(0, 6),
    st.sampled_from([999, 1000, 2 * 10**8, 10**10, 2**53 - 1, 2**53]),
    st.floats(0, 53).map(lambda bits: round(2**bits)),
)


@settings(max_examples=600)
@given(
    st.lists(COUNTS.map(float), min_size=4, max_size=4),
    st.builds(
        Methods, INNER.map(critical_value) | st.floats(0, 37), PROPORTION_METHODS, RATIO_METHODS
    ),
    st.one_of(st.none(), INNER),
    st.booleans(),
)
def test_every_interval_holds_its_value(cells, methods, share, is_by_prediction):
    table = ConfusionTable(cells, cells)
    if is_by_prediction:
        found = measures_by_prediction(table, share or math.nan, methods)
    else:
        found = DiagnosticMeasures(table, share, methods).all_measures()
    assert_intervals_hold_their_values(found)


@pytest.mark.parametrize(
    ("fp", "tn", "expected"),
    [(1000, 2 * 10**8, [4.6948423e-6, 5.3197332e-6]), (999, 10**10, [9.3800393e-8, 1.062921e-7])],
)
def test_exact_limits_of_rare_false_alarms(api, fp, tn, expected):
    """R: qbeta(0.025, fp, tn + 1), qbeta(0.975, fp + 1, tn)"""
    cells = {"tp": 50, "fn": 5, "fp": fp, "tn": tn}
    result = api.ok("measures", confusion_matrix=cells, proportion_ci="exact")
    assert limits(result["false_positive_rate"]) == pytest.approx(expected, rel=1e-7)
    assert [1 - x for x in limits(result["specificity"])] == pytest.approx(expected[::-1], rel=1e-7)


@pytest.mark.parametrize("ratio_ci", ["score", "log"])
def test_the_largest_counts_keep_their_precision(api, ratio_ci):
    def lowest_odds_ratio(tp, fn):
        cells = {"tp": tp, "fp": 5, "fn": fn, "tn": 5}
        found = api.ok("measures", confusion_matrix=cells, ratio_ci=ratio_ci)
        return found["diagnostic_odds_ratio"]["lower"]

    for fn in (0, 3):
        assert lowest_odds_ratio(2**53 - 1, fn) == pytest.approx(
            2**20 * lowest_odds_ratio(2**33, fn)
        )


@pytest.mark.parametrize("is_weighted", [False, True])
def test_kappa_and_lift_are_scikit_learns(api, is_weighted):
    labels, scores = binormal_rows(200)
    weights = np.linspace(0.5, 3, 200) if is_weighted else None
    result = api.ok("measures", labels=labels, scores=scores, threshold=0.8, weights=weights)
    flagged = (scores >= 0.8).astype(int)
    kappa = metrics.cohen_kappa_score(labels, flagged, sample_weight=weights)
    precision = metrics.precision_score(labels, flagged, sample_weight=weights)
    assert result["cohen_kappa"]["value"] == pytest.approx(kappa, rel=1e-12)
    assert result["lift"]["value"] == pytest.approx(precision / np.average(labels, weights=weights))


def test_lift_allows_for_weights_that_depend_on_the_prediction(api):
    counts, weights = np.array([6000, 3000, 500, 4000]), np.array([1, 1, 20, 20])
    rows = {"labels": [1, 0, 1, 0], "predictions": [1, 1, 0, 0]}
    lower, upper = limits(api.ok("measures", **rows, frequencies=counts, weights=weights)["lift"])
    tp, fp, fn, tn = (np.random.default_rng(0).poisson(counts, (20_000, 4)) * weights).T
    lifts = tp / (tp + fp) / ((tp + fn) / (tp + fp + fn + tn))
    assert upper - lower == pytest.approx(2 * 1.96 * lifts.std(), rel=0.03)


def test_two_clusters_do_not_cancel_an_interval(api):
    rows = {"labels": [1, 0, 1, 0], "predictions": [1, 1, 0, 0], "clusters": [1, 1, 2, 2]}
    lower, upper = limits(api.ok("measures", **rows)["youden_j"])
    assert upper - lower > 0.5


@pytest.mark.parametrize(("direction", "sign"), [("higher", 1), ("lower", -1)])
def test_top_k_flags_the_most_positive_looking_rows(api, direction, sign):
    labels, scores = binormal_rows(200)
    rows = {"labels": labels, "scores": sign * scores, "direction": direction}
    result, top = api.ok("measures", **rows, top_k=30), np.argsort(-scores)[:30]
    assert result["ppv"]["value"] == pytest.approx(labels[top].mean())
    assert result["threshold_used"] == sign * scores[top[-1]]
    assert result == api.ok("measures", **rows, threshold=result["threshold_used"])


@pytest.mark.parametrize(("top_k", "flagged"), [(1, 1), (2, 4), (4, 4), (6, 6), (10**15, 6)])
@pytest.mark.parametrize("form", ["frequencies", "weights", "summaries"])
def test_top_k_takes_ties_together_and_says_so(api, top_k, flagged, form):
    data = {"labels": [1, 1, 0, 0], "scores": [9, 5, 5, 1]}
    data["weights" if form == "weights" else "frequencies"] = [1, 1, 2, 2]
    if form == "summaries":
        data = {"summaries": [{"summary": api.ok("summaries", **data)["summary"]}]}
    result = api.ok("measures", **data, top_k=top_k)
    assert result["confusion_matrix"]["tp"] + result["confusion_matrix"]["fp"] == flagged
    assert ("top_k_inexact" in codes(result)) == (top_k != flagged)


def test_each_group_has_its_own_top_rows(api):
    rows = {"labels": [1, 0, 1, 0], "scores": [9, 8, 2, 1], "groups": {"site": list("aabb")}}
    result = api.ok("measures", **rows, top_k=1)
    assert result["threshold_used"] == 9
    assert [group["result"]["threshold_used"] for group in result["groups"]] == [9, 2]


def test_top_k_needs_scores_to_rank(api):
    model = {"positive": {"mean": 1, "sd": 1}, "negative": {"mean": 0, "sd": 1}}
    for data in (
        {"labels": [0, 1], "scores": [0, 1], "threshold": 1},
        {"labels": [0, 1], "predictions": [0, 1]},
        {"binormal": model},
    ):
        assert "`top_k` cannot apply" in api.refused("measures", **data, top_k=1)


@pytest.mark.parametrize(
    ("more", "shown"),
    [
        ({"threshold": 0.5, "prevalence": 0.1}, "At a prevalence of 10.0%"),
        ({"top_k": 9, "groups": {"site": ["a", "b"] * 20}}, "PPV"),
        ({"threshold": 0.5, "groups": {"day": [*range(40)]}}, "SPECIFICITY"),
        ({"threshold": 0.5, "labels": [1] * 40}, "one class only"),
    ],
)
def test_the_figure_shows_the_measures(api, more, shown):
    labels, scores = binormal_rows(40)
    assert shown in drawn(api, "measures", {"labels": labels, "scores": scores} | more)
