import numpy as np
import pyarrow as pa
import pytest

import youden
from tests.support import to_json

SCORES = [1, 2, 3, 4]


@pytest.mark.parametrize(
    "labels",
    [
        [0, 0, 1, 1],
        [-1, -1, 1, 1],
        [0.0, 0, 1.0, 1],
        [False, False, True, True],
        ["No", " no", "YES", "yes "],
        ["Negative", "negative", "POSITIVE", "positive"],
        ["0", 0, "+1", "1.0"],
        ["0.000000000000000000e+00", "-0.0", "1.000000000000000000e+00", "1.0E0"],
        [".00", ",00", "1.00", "1,00"],
        ["-1.000e+00", "-1", "1e+00", "1."],
    ],
)
def test_conventional_labels_need_no_help(api, labels):
    assert api.ok("auc", labels=labels, scores=SCORES)["auc"]["value"] == 1


@pytest.mark.parametrize("positive_label", [None, "sick"])
def test_other_labels_need_the_positive_one(api, positive_label):
    body = {"labels": ["healthy"] * 2 + ["cancer"] * 2, "scores": SCORES}
    problem = api.send("auc", to_json(body | {"positive_label": positive_label})).json()
    assert (problem["status"], problem["labels"]) == (422, ["healthy", "cancer"])
    assert "positive_label" in problem["detail"]
    result = api.ok("auc", **body, positive_label=" Cancer")
    assert (result["auc"]["value"], result["positive_label"]) == (1, "Cancer")


@pytest.mark.parametrize("words", [("no", "yes", None), (False, True, None), ("a,b", "c]", "NA")])
def test_long_arrays_of_words(api, words):
    codes = [0, 1, 1, 2] * 20_001
    labels = [words[code] for code in codes]
    result = api.ok("auc", labels=labels, scores=codes, positive_label=words[1], missing="drop")
    assert (result["n_negative"], result["n_positive"], result["n_dropped"]) == (
        20_001,
        40_002,
        20_001,
    )
    assert result["auc"]["value"] == 1


def test_one_and_two_are_not_guessed(api):
    assert "positive_label" in api.refused("auc", labels=[1, 1, 2, 2], scores=SCORES)
    assert api.ok("auc", labels=[1, 1, 2, 2], scores=SCORES, positive_label=2)["auc"]["value"] == 1


def test_a_third_label_is_refused_with_the_values(api):
    detail = api.refused("auc", labels=["a", "b", "a", "c"], scores=SCORES, positive_label="a")
    assert "'a', 'b', 'c'" in detail
    assert "row 4" in detail


def test_none_is_a_grade_beside_one_other_and_missing_beside_two(api):
    options = {"scores": SCORES, "missing": "drop"}
    graded = api.ok(
        "auc", labels=["None", "None", "Severe", "Severe"], positive_label="severe", **options
    )
    assert (graded["n_negative"], graded["n_dropped"]) == (2, 0)
    assert api.ok("auc", labels=["None", "0", "1", "NA"], **options)["n_missing_label"] == 2


def test_predictions_follow_the_labels_or_a_convention(api):
    expected = {"tp": 1, "fp": 0, "fn": 1, "tn": 2}
    named = {"labels": ["ill", "ill", "well", "well"], "positive_label": "ill"}
    for body in (
        {"labels": [1, 1, 0, 0], "predictions": [True, False, False, False]},
        {"labels": [0, 0, 1, 1], "predictions": [0, 1, 1, 1], "positive_label": 0},
        named | {"predictions": ["ILL", "well", "well", "well"]},
    ):
        assert api.ok("measures", **body)["confusion_matrix"] == expected
    # Here 1 might mean "positive", or the second class in the alphabet.
    assert "like the labels" in api.refused("measures", **named, predictions=[1, 0, 0, 0])
    assert "like the labels" in api.refused("measures", labels=[1, 1], predictions=["x", "x"])


def test_a_long_column_whose_parts_show_their_labels_in_other_orders():
    counts = [300_000, 300_000, 200_000, 100_000]
    labels = pa.array(["no", None, "Yes", "no"]).take(np.arange(4).repeat(counts))
    scores = np.array([0.0, 9.0, 1.0, 2.0]).repeat(counts)
    result = youden.auc(labels=labels, scores=scores, missing="drop")
    assert (result["n_positive"], result["n_negative"]) == (200_000, 400_000)
    assert (result["n_missing_label"], result["auc"]["value"]) == (300_000, 0.75)
