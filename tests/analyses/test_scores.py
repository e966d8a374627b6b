"""Scores as models really give them: in single precision, infinite, or a hair past 1."""

import math

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from tests.support import ARROW, binormal_rows, codes, to_arrow


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("threshold", [0.7, 0.1, float(np.float32(0.1)), 0.3, 1e39, -1e39])
def test_a_threshold_meets_float32_scores_as_in_numpy(api, direction, threshold):
    scores = np.array([0.1, 0.3, 0.7], np.float32)
    table = to_arrow({"label": [1, 1, 1], "score": scores})
    reaches = np.greater_equal if direction == "higher" else np.less_equal
    with np.errstate(over="ignore"):
        expected = reaches(scores, threshold).mean()
    measures = api.table("measures", table, ARROW, threshold=threshold, direction=direction)
    assert measures["sensitivity"]["value"] == expected
    point = api.table("roc", table, ARROW, at_thresholds=threshold, direction=direction)
    assert point["tpr"] == [expected]


@pytest.mark.parametrize("rows", [20, 2000])
def test_every_threshold_of_float32_scores_reproduces_its_point(api, rows):
    labels, scores = binormal_rows(rows, decimals=1)
    table = to_arrow({"label": labels, "score": scores.astype(np.float32)})
    curve = api.table("roc", table, ARROW)
    again = api.table("roc", table, ARROW, at_thresholds=curve["thresholds"])
    assert (again["fpr"], again["tpr"]) == (curve["fpr"], curve["tpr"])


def test_infinite_scores_rank_at_the_ends(api):
    result = api.table("auc", "label,score\n0,-inf\n1,0\n")
    assert (result["auc"]["value"], codes(result, "scores")) == (1, {"infinite_scores"})


@pytest.mark.parametrize("rows", [40, 4000])
@pytest.mark.parametrize("weighted", [False, True])
def test_infinite_scores_give_what_far_finite_ones_do(api, rows, weighted):
    labels, scores = binormal_rows(rows)
    far = np.where(abs(scores) > 1.5, np.sign(scores) * 99, scores)
    infinite = np.where(abs(scores) > 1.5, np.sign(scores) * math.inf, scores)
    design = {"labels": labels, "weights": 1 + np.arange(rows) % 3 if weighted else None}
    found, expected = (api.ok("report", **design, scores=s) for s in (infinite, far))
    assert found["auc"] == expected["auc"]
    assert found["roc"]["tpr"] == expected["roc"]["tpr"]
    assert found["measures"] == expected["measures"]
    assert found["binormal_roc"]["auc"]["value"] is None
    assert max(map(abs, found["distributions"]["edges"])) < 2
    stored = [{"summary": api.ok("summaries", **design, scores=infinite)["summary"]}]
    assert api.ok("auc", summaries=stored)["auc"]["value"] == approx(found["auc"]["auc"]["value"])


def test_infinity_is_not_tied_with_the_largest_double(api):
    assert "row 1" in api.refused("auc", labels=[0, 1], scores=[np.finfo(float).max, math.inf])


def test_a_probability_a_hair_past_one_is_one(api):
    rows = {"labels": [0, 1], "scores": [0.2, 1.00001]}
    assert api.ok("calibration", **rows)["brier"]["value"] == approx(0.02)
    assert api.ok("report", **rows)["calibration"]["brier"]["value"] == approx(0.02)
    assert api.ok("decision-curve", **rows, at_thresholds=[0.5])["net_benefit"] == [0.5]
    assert "is 1.0002 at row 2" in api.refused("calibration", labels=[0, 1], scores=[0.2, 1.0002])
