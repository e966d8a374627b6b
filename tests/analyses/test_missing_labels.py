"""Labels that are missing by design."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy.special import expit

from tests.support import binormal_rows, codes

# Liver scans, of which the positive ones were verified more often (Begg and Greenes 1983).
LIVER = {
    "labels": [1, 0, 1, 0, None, None],
    "predictions": [1, 1, 0, 0, 1, 0],
    "frequencies": [231, 32, 27, 54, 166, 140],
}


def partly_verified(rows, seed=0):
    """All the labels, and those left when high scores are verified more often."""
    labels, scores = binormal_rows(rows, seed, separation=1.5)
    is_verified = np.random.default_rng(seed + 1).random(rows) < np.where(scores > 1, 0.9, 0.2)
    return labels, np.where(is_verified, labels, np.nan), scores


def test_begg_and_greenes_estimates_and_errors(api):
    result = api.ok("measures", **LIVER, missing="adjust")
    for field, right, wrong, flagged, other_right, other_wrong, others in (
        ("sensitivity", 231, 32, 429, 27, 54, 221),
        ("specificity", 54, 27, 221, 32, 231, 429),
    ):
        own, other = (
            flagged * right / (right + wrong),
            others * other_right / (other_right + other_wrong),
        )
        value = own / (own + other)
        of_logit = (
            650 / (flagged * others)
            + wrong / (right * (right + wrong))
            + other_wrong / (other_right * (other_right + other_wrong))
        )
        assert result[field]["value"] == approx(value)
        error = value * (1 - value) * np.sqrt(of_logit)
        assert result[field]["standard_error"] == approx(error, rel=1e-3)
    assert [result[n]["value"] for n in ("sensitivity", "specificity")] == approx(
        [0.836, 0.738], abs=5e-4
    )
    assert result["ppv"]["value"] == approx(231 / 263)
    assert (result["n_dropped"], result["n_missing_label"], result["notes"]) == (0, 306, [])


def test_dropping_says_when_the_dropped_rows_differ(api):
    dropped = api.ok("measures", **LIVER, missing="drop")
    assert dropped["sensitivity"]["value"] == approx(231 / 258)
    assert codes(dropped) == {"selective_labels"}
    labels, verified, scores = partly_verified(2000)
    assert "selective_labels" in codes(
        api.ok("auc", labels=verified, scores=scores, missing="drop")
    )
    late = np.where(np.arange(2000) < 1500, labels, np.nan)
    assert api.ok("auc", labels=late, scores=scores, missing="drop")["notes"] == []


def test_the_refusal_names_a_remedy_for_each_cause(api):
    detail = api.refused("measures", **LIVER)
    assert all(remedy in detail for remedy in ("`drop`", "`horizon`", "`adjust`"))


@pytest.mark.parametrize(
    ("endpoint", "field", "options"),
    [
        ("auc", "auc", {}),
        ("measures", "sensitivity", {"threshold": expit(1)}),
        ("measures", "specificity", {"threshold": expit(1)}),
        ("precision-recall", "average_precision", {}),
        ("calibration", "brier", {}),
    ],
)
def test_adjusting_finds_what_all_labels_would(api, endpoint, field, options):
    labels, verified, scores = partly_verified(40_000)
    rows = {"scores": expit(scores), **options}
    whole = api.ok(endpoint, labels=labels, **rows)[field]
    adjusted, dropped = (
        api.ok(endpoint, labels=verified, missing=way, **rows)[field] for way in ("adjust", "drop")
    )
    assert adjusted["lower"] < whole["value"] < adjusted["upper"]
    assert adjusted["standard_error"] > whole["standard_error"]
    assert abs(dropped["value"] - whole["value"]) > 2 * abs(adjusted["value"] - whole["value"])


def test_each_rating_is_a_stratum(api):
    ratings = [1, 1, 1, 2, 2, 2, 3, 3, 3]
    counts = np.array([2, 18, 80, 10, 10, 20, 30, 3, 1])
    rows = {"labels": [1, 0, None] * 3, "scores": ratings, "frequencies": counts}
    weights = [10, 90, 20, 20, 30 * 34 / 33, 3 * 34 / 33]
    expected = api.ok("auc", labels=[1, 0] * 3, scores=[1, 1, 2, 2, 3, 3], weights=weights)
    assert api.ok("auc", **rows, missing="adjust")["auc"]["value"] == approx(
        expected["auc"]["value"]
    )


def test_a_pair_is_adjusted_by_both_scores(api):
    """Only the baseline decided which rows were verified."""
    labels, verified, baseline = partly_verified(20_000)
    scores = np.random.default_rng(5).normal(labels)
    rows = {"scores": scores, "baseline_scores": baseline}
    whole = api.ok("compare", labels=labels, **rows)["difference"]["value"]
    adjusted = api.ok("compare", labels=verified, **rows, missing="adjust")["difference"]
    assert adjusted["lower"] < whole < adjusted["upper"]
    assert adjusted["upper"] - adjusted["lower"] < 0.06


def test_scores_that_were_never_verified_cannot_be_stood_in_for(api):
    labels, scores = binormal_rows(400)
    rows = {"labels": np.where(scores > 0, labels, np.nan), "scores": scores, "missing": "adjust"}
    assert "at one end there are none" in api.refused("auc", **rows)
    flagged = {"labels": [1, 0, None], "predictions": [1, 1, 0], "missing": "adjust"}
    assert "at one end there are none" in api.refused("measures", **flagged)
    sites = np.arange(400) % 2
    rows["labels"] = np.where((scores > 0) | (sites == 0), labels, np.nan)
    whole, cut_off = (g["result"] for g in api.ok("auc", **rows, groups={"site": sites})["groups"])
    assert whole["notes"] == []
    assert (cut_off["auc"]["value"], "no_stand_ins" in codes(cut_off)) == (None, True)


def test_other_missing_values_are_dropped(api):
    result = api.ok("auc", labels=[0, 1, None, 1, 0], scores=[1, 3, 2, None, 2], missing="adjust")
    assert (result["n_dropped"], result["n_missing_label"], result["weight_negative"]) == (1, 1, 3)
