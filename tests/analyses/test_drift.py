"""`drift`: distances between distributions of scores, and what is estimated before labels."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013
from scipy.special import kolmogorov
from scipy.stats import ks_2samp

from benchmarks.coverage.studies.drift import CUT, RISKS, score_of, truths
from tests.support import ARROW, codes, to_arrow, to_json


def drawn(seed, size, shift=0.0, risk="with a floor"):
    generator = np.random.default_rng(seed)
    inputs = generator.normal(shift, 1, size)
    return {"labels": generator.random(size) < RISKS[risk](inputs), "scores": score_of(inputs)}


def test_distances_match_numpy_and_scipy(api):
    scores, before = drawn(0, 700, 0.2)["scores"], drawn(1, 1000)["scores"]
    reply = api.ok("drift", scores=scores, baseline={"scores": before})
    cuts = np.quantile(before, np.arange(1, 10) / 10, method="inverted_cdf")
    shares = np.bincount(np.digitize(scores, cuts, right=True)) / 700
    assert reply["psi"] == approx((shares - 0.1) @ np.log(shares / 0.1))
    assert reply["ks"] == approx(ks_2samp(scores, before).statistic)
    assert reply["p_value"] == approx(kolmogorov(reply["ks"] * np.sqrt(700 * 1000 / 1700)))
    assert (reply["n_rows"], reply["baseline"]["n_rows"], reply["n_dropped"]) == (700, 1000, 0)
    assert "estimated" not in reply


SCORES = st.lists(st.integers(-3, 6).map(float), min_size=1, max_size=30)


@settings(max_examples=60, deadline=None)
@given(SCORES, SCORES)
def test_tied_scores_give_the_same_reply_as_rows_frequencies_and_summaries(api, scores, before):
    baseline = {"scores": before, "labels": np.arange(len(before)) % 2}
    reply = api.ok("drift", scores=scores, baseline=baseline, threshold=2)
    gaps = [np.mean(np.less(scores, x)) - np.mean(np.less(before, x)) for x in range(-3, 7)]
    assert reply["ks"] == approx(np.abs(gaps).max())
    assert reply["psi"] >= 0
    distinct, counts = np.unique(scores, return_counts=True)
    assert (
        api.ok("drift", scores=distinct, frequencies=counts, baseline=baseline, threshold=2)
        == reply
    )
    now, then = (
        api.ok("summaries", **side)["summaries"] for side in ({"scores": scores}, baseline)
    )
    assert api.ok("drift", summaries=now, baseline={"summaries": then}, threshold=2) == reply


@pytest.mark.parametrize("before", [[1] * 100, [1] * 95 + [0.5] * 5, [0] * 95 + [0.5] * 5])
def test_psi_sees_a_move_from_a_baseline_that_is_nearly_one_score(api, before):
    assert api.ok("drift", scores=[0.4] * 100, baseline={"scores": before})["psi"] > 1
    assert api.ok("drift", scores=before, baseline={"scores": before})["psi"] == 0


def test_bins_alone_are_no_drift(api):
    scores = drawn(2, 200_000)["scores"]
    entries = api.ok("summaries", scores=scores)["summaries"]
    counts, edges = np.histogram(scores, 10, (0, 1))
    histogram = {"edges": edges, "positive": {"counts": 0 * counts}, "negative": {"counts": counts}}
    for baseline in ({"scores": scores}, {"histogram": histogram}):
        assert api.ok("drift", summaries=entries, baseline=baseline)["ks"] < 1e-12
    assert api.ok("drift", summaries=entries, baseline={"scores": scores})["psi"] < 1e-6


def test_float32_scores_are_no_drift_from_their_decimals(api):
    scores = np.array([0.1, 0.7, 0.3] * 50)
    entries = api.table("summaries", to_arrow({"score": scores.astype(np.float32)}), ARROW)
    reply = api.ok("drift", summaries=entries["summaries"], baseline={"scores": scores})
    assert (reply["ks"], reply["psi"], reply["p_value"]) == (0, 0, 1)


def test_copies_in_a_cluster_are_no_more_evidence(api):
    scores, before = drawn(3, 300, 0.15)["scores"], drawn(4, 300)["scores"]
    once = api.ok("drift", scores=scores, baseline={"scores": before})
    copies = {"scores": scores.repeat(9), "baseline": {"scores": before}}
    clustered = api.ok("drift", **copies, clusters=np.arange(300).repeat(9))
    assert clustered["p_value"] == approx(once["p_value"], rel=0.15)
    assert api.ok("drift", **copies)["p_value"] < once["p_value"] / 2


@pytest.mark.parametrize("risk", RISKS)
def test_a_miscalibrated_model_is_estimated_within_a_hundredth(api, risk):
    request = {"scores": drawn(5, 50_000, 0.5)["scores"], "baseline": drawn(6, 50_000, risk=risk)}
    reply = api.ok("drift", **request, threshold=score_of(CUT))
    for name, truth in truths("plain", risk, 0.5).items():
        assert reply["estimated"][name]["value"] == approx(truth, abs=0.01)
    assert codes(reply) == {"assumes_calibration"}


def test_without_drift_the_estimates_are_the_baselines_own(api):
    rows = drawn(7, 3000)
    rows["scores"] = rows["scores"].round(1)
    found = api.ok("drift", scores=rows["scores"], baseline=rows, threshold=0.9)["estimated"]
    own = api.ok("measures", **rows, threshold=0.9) | api.ok("auc", **rows)
    for name in ("auc", "sensitivity", "specificity", "ppv"):
        assert found[name]["value"] == approx(own[name]["value"])
        # The baseline's error, and as much again for the new rows.
        assert found[name]["standard_error"] == approx(
            2**0.5 * own[name]["standard_error"], rel=0.2
        )
    mirrored = {"scores": -rows["scores"], "baseline": rows | {"scores": -rows["scores"]}}
    lower = api.ok("drift", **mirrored, threshold=-0.9, direction="lower")["estimated"]
    assert lower == {name: approx(estimate) for name, estimate in found.items()}


def test_scores_past_the_baseline_are_noted_and_widen_the_intervals(api):
    rows = drawn(8, 20_000, risk="logistic")
    below = rows["scores"] < score_of(0.5)
    baseline = {name: values[below] for name, values in rows.items()}
    reply = api.ok("drift", scores=rows["scores"], baseline=baseline)
    assert "outside_baseline" in codes(reply, "estimated")
    assert reply["share_unsupported"] == approx(1 - below.mean())
    for name in ("auc", "prevalence"):
        found = reply["estimated"][name]
        assert found["lower"] < truths("plain", "logistic", 0)[name] < found["upper"]


def test_a_case_control_baseline_estimates_nothing_unless_told(api):
    baseline = {"positive_scores": [2, 3, 4], "negative_scores": [1, 2, 3]}
    reply = api.ok("drift", scores=[1, 2, 4], baseline=baseline)
    assert codes(reply, "estimated.auc") == {"needs_prevalence"}
    told = api.ok("drift", scores=[1, 2, 4], baseline=baseline, sampling="cross_sectional")
    assert 0.5 < told["estimated"]["auc"]["value"] <= 1


def test_a_table_is_split_and_its_groups_and_windows_matched(api):
    rows, index = drawn(9, 1200), np.arange(1200)
    is_old = index < 600
    table = {
        "label": np.where(is_old, rows["labels"], None),
        "score": rows["scores"],
        "period": np.where(is_old, "old", "new"),
        "c": np.where(index % 2, "a", np.where(is_old, "gone", "fresh")),
        "timestamp": np.where(index < 900, "2026-03-02", "2026-03-03"),
    }
    options = {"split_column": "period", "baseline_value": "old", "group_by": "c", "window": "day"}
    groups = api.table("drift", to_arrow(table), ARROW, **options)["groups"]
    assert [group["key"]["c"] for group in groups] == ["a", "a", "fresh", "fresh", "gone"]
    alone = api.ok(
        "drift",
        scores=rows["scores"][901::2],
        baseline={name: values[1:600:2] for name, values in rows.items()},
    )
    for field in ("psi", "ks", "p_value", "estimated"):
        assert groups[1]["result"][field] == alone[field]
    assert groups[1]["result"]["p_value_adjusted"] >= alone["p_value"]
    for group in groups[2:]:
        assert (
            codes(group["result"], "psi")
            == codes(group["result"], "estimated.auc")
            == {"unmatched"}
        )
    drawing = api.send("drift", to_arrow(table), ARROW, {"accept": "image/svg+xml"}, **options)
    assert "Estimated AUC" in drawing.text


def test_a_baseline_that_was_verified_by_score_is_not_misread(api):
    rows = drawn(11, 20_000)
    is_verified = (rows["scores"] > 0.9) | (np.arange(20_000) % 5 == 0)
    baseline = rows | {"labels": np.where(is_verified, rows["labels"], None)}
    for missing in ("error", "adjust"):
        reply = api.ok("drift", scores=rows["scores"], baseline=baseline, missing=missing)
        assert reply["ks"] == 0
        assert reply["estimated"]["prevalence"]["value"] == approx(rows["labels"].mean(), abs=0.01)


def test_what_cannot_be_compared_gets_a_message(api):
    assert "`baseline`" in api.refused("drift", scores=[1, 2])
    assert "no labels" in api.refused("drift", scores=[1], baseline={"scores": [2]}, threshold=1)


ANY = st.lists(
    st.sampled_from([-np.inf, -1e308, 0, 5e-324, 0.5, 1e308, np.inf]), min_size=1, max_size=6
)


@settings(max_examples=80, deadline=None)
@given(ANY, ANY, st.sampled_from([None, 1e-150, 1e100]), st.booleans())
def test_extreme_scores_and_weights_are_no_error(api, scores, before, weight, is_clustered):
    def side(values):
        weights = weight and np.resize([weight, 1, 1], len(values))
        clusters = np.arange(len(values)) // 3 if is_clustered else None
        return {"scores": values, "weights": weights, "clusters": clusters}

    baseline = side(before) | {"labels": np.arange(len(before)) % 2}
    body = {**side(scores), "baseline": baseline, "threshold": 0.5}
    assert 0 <= api.ok("drift", **body)["ks"] <= 1


def test_the_figure_gives_the_distances(api):
    body = to_json({"scores": [0.2, 0.9, np.inf], "baseline": drawn(10, 100)})
    assert "KS 0." in api.send("drift", body, headers={"accept": "image/svg+xml"}).text
