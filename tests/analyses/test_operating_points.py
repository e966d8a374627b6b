"""Limits along the ROC curve, and those of a chosen threshold."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import roc_curve

from benchmarks.coverage.simulation import simulate
from benchmarks.coverage.studies import curves
from tests.support import binormal_rows, codes, dataset, reference
from youden.analyses import thresholds as search
from youden.data.budget import Budget
from youden.schemas.endpoints.thresholds import ThresholdsOptions
from youden.stats.core.sample import Sample

ASAH = {"label_column": "outcome", "positive_label": "Poor", "score_column": "s100b"}
LABELS, SCORES = binormal_rows(400, decimals=2)
ROWS = {"labels": LABELS, "scores": SCORES}
MODEL = {"binormal": {"positive": {"mean": 1, "sd": 2}, "negative": {"mean": 0, "sd": 1}}}


def test_asah_is_near_procs_bootstrap(api):
    # pROC: ci.se(roc(outcome, s100b), specificities = 0.9) gives 0.220 to 0.634.
    asked = {"criterion": "min_specificity", "target": 0.9}
    found = api.table("thresholds", reference("asah.csv"), **ASAH, **asked)["at_target"]
    assert found["value"] == pytest.approx(16 / 41)
    assert (found["lower"], found["upper"]) == pytest.approx((0.220, 0.634), abs=0.04)


def test_at_tpr_gives_the_best_point_that_reaches_it(api):
    fpr, tpr, _ = roc_curve(LABELS, SCORES, drop_intermediate=False)
    asked = [0, 0.33, 0.9, 1]
    found = api.ok("roc", **ROWS, at_tpr=asked)
    least = [fpr[tpr >= rate].min() for rate in asked]
    assert found["fpr"] == pytest.approx(least)
    assert found["tpr"] == pytest.approx([tpr[fpr == rate].max() for rate in least])
    assert "tpr_lower" not in found


@pytest.mark.parametrize(
    "design", [{}, {"weights": 1 + LABELS.cumsum() % 4}, {"clusters": np.arange(400) // 5}]
)
def test_roc_and_thresholds_give_one_interval(api, design):
    def at_target(criterion):
        found = api.ok("thresholds", **ROWS, **design, criterion=criterion, target=0.9)["at_target"]
        return [found["value"], found["lower"], found["upper"]]

    found = api.ok("roc", **ROWS, **design, at_fpr=[0.1])
    assert at_target("min_specificity") == pytest.approx(
        [found[n][0] for n in ("tpr", "tpr_lower", "tpr_upper")]
    )
    found = api.ok("roc", **ROWS, **design, at_tpr=[0.9])
    assert at_target("min_sensitivity") == pytest.approx(
        [1 - found[n][0] for n in ("fpr", "fpr_upper", "fpr_lower")]
    )


@pytest.mark.parametrize("method", ["empirical", "binormal"])
def test_a_simultaneous_band_holds_the_pointwise_one(api, method):
    each, whole = (
        api.ok("roc", **ROWS, method=method, band=b) for b in ("pointwise", "simultaneous")
    )
    lower, upper = (np.subtract(whole[name], each[name]) for name in ("tpr_lower", "tpr_upper"))
    assert lower.max() <= 0 <= upper.min()
    assert np.median(upper - lower) > 0.005
    assert "tpr_lower" not in api.ok("roc", **ROWS, method=method)


def test_copies_of_a_row_in_one_cluster_tell_no_more(api):
    copied = {name: np.repeat(column, 6) for name, column in ROWS.items()}
    once = api.ok("roc", **ROWS, at_fpr=[0.3])
    again = api.ok("roc", **copied, clusters=np.arange(2400) // 6, at_fpr=[0.3])
    for name in ("tpr_lower", "tpr_upper"):
        assert again[name] == pytest.approx(once[name], abs=0.02)


def test_limits_from_bins_hold_the_unbinned_value(api):
    labels, scores = binormal_rows(50_000)
    edges = np.arange(-6.0, 8)
    counts = [{"counts": np.histogram(scores[labels == side], edges)[0]} for side in (1, 0)]
    histogram = {"edges": edges, "positive": counts[0], "negative": counts[1]}
    for option, rate in (("at_fpr", "tpr"), ("at_tpr", "fpr")):
        exact = api.ok("roc", labels=labels, scores=scores, **{option: [0.1, 0.7]})[rate]
        found = api.ok("roc", histogram=histogram, **{option: [0.1, 0.7]})
        assert (
            np.less(found[f"{rate}_lower"], exact) & np.less(exact, found[f"{rate}_upper"])
        ).all()


def test_a_quantiles_limits_are_its_order_statistics(api):
    labels, scores = binormal_rows(2000)
    negatives = np.sort(scores[labels == 0])[::-1]
    low, high = stats.binom.interval(0.95, len(negatives), 0.05)
    found = api.ok(
        "thresholds", labels=labels, scores=scores, criterion="min_specificity", target=0.95
    )
    lower, upper = found["threshold_interval"].values()
    assert list(negatives).index(lower) == pytest.approx(high, abs=1)
    # The strict end is the next positive's score, which finds as many with fewer alarms.
    positives = scores[labels == 1]
    assert upper in [positives[positives > negatives[int(low) - k]].min() for k in (1, 2)]


def test_too_few_negatives_leave_the_threshold_unbounded(api):
    found = api.ok("thresholds", **ROWS, criterion="min_specificity", target=0.999)
    assert (found["threshold_interval"]["upper"], found["at_target"]["lower"]) == (None, 0)
    assert codes(found, "threshold_interval.upper") == {"infinite"}


@pytest.mark.parametrize("criterion", ["min_specificity", "min_sensitivity", "min_ppv"])
def test_fractional_counts_have_values_and_no_limits(api, criterion):
    sides = {"positive": {"counts": [0.1, 0.9]}, "negative": {"counts": [0.9, 0.1]}}
    data = {"histogram": {"edges": [0, 1, 2], **sides}, "prevalence": 0.5}
    found = api.ok("thresholds", **data, criterion=criterion, target=0.8)
    assert found["at_target"]["value"] == pytest.approx(0.9)
    assert (found["at_target"]["lower"], found["threshold_interval"]) == (None, None)


def test_a_model_has_values_and_no_limits(api):
    found = api.ok("thresholds", **MODEL, criterion="min_specificity", target=0.9)
    assert found["at_target"]["value"] == pytest.approx(stats.norm.sf(stats.norm.isf(0.1), 1, 2))
    assert (found["at_target"]["lower"], found["threshold_interval"]) == (None, None)
    assert api.ok("roc", **MODEL, at_tpr=[0.5])["fpr"] == pytest.approx([stats.norm.sf(1)])
    assert "`band`" in api.refused("roc", **MODEL, band="pointwise")
    assert "`band`" in api.refused("roc", **ROWS, band="pointwise", ci_method="none")
    assert "`at_tpr`" in api.refused("roc", **ROWS, at_fpr=[0.1], at_tpr=[0.9])


@pytest.mark.parametrize(
    ("trial", "cell", "least"),
    [
        (curves.operating_points, (("normal 1", 0.85), "plain", (100, 100), (0.05,)), 0.93),
        (curves.operating_points, (("screening ratings", 0.85), "plain", (200, 200), (0.2,)), 0.92),
        (curves.bands, (("exponential", 0.8), "plain", (200, 200)), 0.92),
    ],
)
def test_coverage(trial, cell, least):
    for rates in simulate(trial, cell, 300).values():
        assert rates.default >= least
        assert not rates.width > 1.25


def test_tied_optima_of_many_clustered_rows_are_few_and_can_be_stopped(monkeypatch):
    rows = 20_000
    monkeypatch.setattr(search, "MOST_TIE_ROWS", 10 * rows)
    data = dataset(
        Sample(np.arange(rows) % 2 == 1, np.arange(float(rows)), clusters=np.arange(rows) // 3)
    )
    checks = []
    budget = Budget(checkpoint=lambda: checks.append(True))
    found = search.thresholds(data, ThresholdsOptions(expected=False), budget)
    assert len(found["best"]) == 10 <= len(checks)
    assert found["notes"][0].code == "truncated"


RATES = st.sampled_from([0, 1e-300, 0.001, 0.3, 0.5, 0.9, 1])
SOME_SCORE = st.sampled_from([-math.inf, -1e308, 0, 5e-324, 0.5, 1, 2, 3, 1e15, 1e308, math.inf])


@st.composite
def any_rows(draw):
    size = draw(st.integers(1, 12))

    def column(values):
        return draw(st.lists(values, min_size=size, max_size=size))

    rows = {"labels": column(st.integers(0, 1)), "scores": column(SOME_SCORE | st.integers(0, 9))}
    designs = {
        "weights": st.sampled_from([1e-30, 0.5, 1, 1e30]),
        "frequencies": st.sampled_from([1, 7, 10**14]),
        "clusters": st.integers(0, 3),
    }
    for name in draw(st.sets(st.sampled_from(sorted(designs)))):
        rows[name] = column(designs[name])
    rows["confidence_level"] = draw(st.sampled_from([1e-12, 0.3, 0.95, 1 - 1e-12]))
    return rows | {"direction": draw(st.sampled_from(["higher", "lower"])), "positive_label": 1}


@settings(max_examples=150)
@given(
    any_rows(),
    st.sampled_from(
        [{}, {"method": "binormal"}, {"method": "binormal", "binormal_fit": "ordinal"}]
    ),
    st.sampled_from(["pointwise", "simultaneous"]),
    st.sampled_from(["at_fpr", "at_tpr", None]),
    st.lists(RATES, min_size=1, max_size=3),
)
def test_every_limit_of_a_curve_holds_its_value(api, rows, method, band, option, rates):
    found = api.ok("roc", **rows, **method, band=band, **({option: rates} if option else {}))
    rate = "fpr" if option == "at_tpr" else "tpr"
    for lower, value, upper in zip(
        *(found[rate + end] for end in ("_lower", "", "_upper")), strict=True
    ):
        assert None in (lower, upper) or 0 <= lower <= value <= upper <= 1
        assert lower is not None or codes(found, f"{rate}_lower")


@settings(max_examples=150)
@given(any_rows(), st.sampled_from(curves.CRITERIA), RATES, st.booleans())
def test_every_limit_of_a_choice_holds_its_value(api, rows, asked, target, assured):
    if "target" in asked:
        asked = asked | {"target": target, "assured": assured}
    found = api.ok("thresholds", **rows, **asked, expected=False)
    for best in found["best"]:
        lower, upper = found["threshold_interval"].values()
        assert lower is None or lower <= best["threshold"]
        assert upper is None or best["threshold"] <= upper
    if (estimate := found.get("at_target")) and estimate["value"] is not None:
        assert 0 <= estimate["lower"] <= estimate["value"] <= estimate["upper"] <= 1
