"""Many classes: values against scikit-learn, and errors against numerical derivatives."""

import numpy as np
import pyarrow as pa
import pytest
from pytest import approx  # noqa: PT013
from scipy.special import softmax
from sklearn import metrics
from sklearn.datasets import load_digits
from sklearn.naive_bayes import MultinomialNB

from tests.support import ARROW, codes, detail_of, to_arrow, to_json

MEANS = "balanced_accuracy", "macro_f1", "cohen_kappa", "mcc", "log_loss"
MEANS += "auc_macro", "auc_weighted", "auc_hand_till"


def rows(count=90, classes=3, seed=0):
    generator = np.random.default_rng(seed)
    labels = generator.choice(classes, count, p=softmax(np.arange(classes) / 2))
    logits = generator.normal(size=(count, classes)) + 1.2 * np.eye(classes)[labels]
    return labels, softmax(logits.round(1), axis=1)


def body(labels, scores):
    return {"labels": labels, "class_scores": {str(i): own for i, own in enumerate(scores.T)}}


def digits():
    images, labels = load_digits(return_X_y=True)
    model = MultinomialNB().fit(images[::2] / 40, labels[::2])
    return labels[1::2], model.predict_proba(images[1::2] / 40)


def tied():
    labels, scores = rows(200, 4)
    votes = np.array([np.random.default_rng(i).multinomial(4, p) for i, p in enumerate(scores)])
    return labels, (votes + 1) / 8


@pytest.mark.parametrize("data", [rows, digits, tied, lambda: rows(4000, 5)])
@pytest.mark.parametrize("weighted", [False, True])
def test_values_are_scikit_learns(api, data, weighted):
    labels, scores = data()
    weights = 1 + np.arange(len(labels)) % 3 if weighted else None
    result = api.ok("multiclass", **body(labels, scores), weights=weights)
    predicted, options = scores.argmax(1), {"sample_weight": weights}
    repeats = np.ones(len(labels), int) if weights is None else weights
    expected = {
        "accuracy": metrics.accuracy_score(labels, predicted, **options),
        "balanced_accuracy": metrics.balanced_accuracy_score(labels, predicted, **options),
        "top_k_accuracy": metrics.top_k_accuracy_score(labels, scores, **options),
        "macro_f1": metrics.f1_score(labels, predicted, average="macro", **options),
        "cohen_kappa": metrics.cohen_kappa_score(labels, predicted, **options),
        "mcc": metrics.matthews_corrcoef(labels, predicted, **options),
        "log_loss": metrics.log_loss(labels, scores, **options),
        "auc_macro": metrics.roc_auc_score(labels, scores, multi_class="ovr", **options),
        "auc_weighted": metrics.roc_auc_score(
            labels, scores, multi_class="ovr", average="weighted", **options
        ),
        "auc_hand_till": metrics.roc_auc_score(
            labels.repeat(repeats), scores.repeat(repeats, 0), multi_class="ovo"
        ),
    }
    assert {name: result[name]["value"] for name in expected} == approx(expected, abs=1e-12)
    assert (
        result["confusion_matrix"]
        == metrics.confusion_matrix(labels, predicted, **options).tolist()
    )
    assert result["notes"] == []


@pytest.mark.parametrize(
    "design", [{}, {"clusters": np.arange(90) // 3, "weights": 1 + np.arange(90) % 2}]
)
def test_each_class_is_its_binary_analysis(api, design):
    labels, scores = rows()
    for code, own in enumerate(api.ok("multiclass", **body(labels, scores), **design)["per_class"]):
        binary = {"labels": labels == code, **design}
        expected = api.ok("measures", **binary, predictions=scores.argmax(1) == code)
        expected |= api.ok("auc", **binary, scores=scores[:, code])
        expected |= api.ok("precision-recall", **binary, scores=scores[:, code])
        assert (own.pop("class"), own.pop("n_rows")) == (str(code), np.sum(labels == code))
        # The areas merge the negatives between two positives, and so add in another order.
        areas = {name: approx(expected[name], rel=1e-14) for name in ("auc", "average_precision")}
        assert own == {name: expected[name] for name in own} | areas


@pytest.mark.parametrize("cluster_size", [1, 3])
def test_errors_allow_for_the_classes_sharing_rows(api, cluster_size):
    data, units = body(*rows(45)), np.arange(45) // cluster_size
    found = api.ok("multiclass", **data, clusters=units if cluster_size > 1 else None)
    moved = [
        api.ok("multiclass", **data, weights=1 + 1e-6 * (units == u)) for u in np.unique(units)
    ]
    for name in MEANS:
        slopes = [(one[name]["value"] - found[name]["value"]) / 1e-6 for one in moved]
        expected = np.sqrt(np.sum(np.square(slopes)) * len(slopes) / (len(slopes) - 1))
        assert found[name]["standard_error"] == approx(expected, rel=1e-4), name


def test_frequencies_repeat_rows(api):
    labels, scores = rows()
    counts = 1 + np.arange(90) % 4
    found = api.ok("multiclass", **body(labels, scores), frequencies=counts)
    repeated = api.ok("multiclass", **body(labels.repeat(counts), scores.repeat(counts, 0)))
    for name in MEANS:
        assert found[name] == approx(repeated[name]), name


def test_every_form_of_table(api):
    labels, scores = rows()
    expected, names = api.ok("multiclass", **body(labels, scores)), ["p0", "p1", "p2"]
    wide = to_arrow({"label": labels, **dict(zip(names, scores.T, strict=True))})
    assert api.table("multiclass", wide, ARROW, score_columns=names, classes=[0, 1, 2]) == expected
    lists = to_arrow({"label": labels * 1.0, "probability": pa.array(scores.tolist())})
    assert api.table("multiclass", lists, ARROW, score_column="probability") == expected
    words = to_arrow({"label": np.array(["z", "b", "a"])[labels], "score": scores.tolist()})
    assert "`classes`" in detail_of(api.send("multiclass", words, ARROW), 422)
    named = api.table("multiclass", words, ARROW, classes=["Z", "B", "A"])
    assert named["auc_hand_till"] == expected["auc_hand_till"]
    assert "has no score" in detail_of(
        api.send("multiclass", wide, ARROW, score_columns=names), 422
    )


def test_predictions(api):
    result = api.ok(
        "multiclass",
        labels=["none", "Mild", "severe", "mild", "NA"],
        predictions=["None", "mild", "mild", "other", "mild"],
        missing="drop",
    )
    assert result["classes"] == ["Mild", "None", "other", "severe"]
    assert result["confusion_matrix"] == [[1, 0, 1, 0], [0, 1, 0, 0], [0] * 4, [1, 0, 0, 0]]
    assert (result["macro_f1"]["value"], result["balanced_accuracy"]["value"]) == (0.375, 0.5)
    assert (result["n_missing_label"], codes(result, "auc_macro")) == (1, {"not_applicable"})


def test_a_class_with_no_rows_is_left_out_of_the_means(api):
    labels, scores = rows(classes=4)
    kept = labels > 0
    result = api.ok("multiclass", **body(labels[kept], scores[kept]))
    assert codes(result, "per_class[0].auc") == {"one_class"}
    areas = [own["auc"]["value"] for own in result["per_class"]]
    assert areas[0] is None
    assert result["auc_macro"]["value"] == approx(np.mean(areas[1:]))


def test_logits_have_no_log_loss(api):
    labels, scores = rows()
    result = api.ok("multiclass", **body(labels, np.log(scores)))
    assert (result["log_loss"]["value"], codes(result)) == (None, {"not_applicable"})
    assert result["mcc"] == api.ok("multiclass", **body(labels, scores))["mcc"]


@pytest.mark.parametrize(
    ("change", "status", "named"),
    [
        ({"labels": [0, 1, 7]}, 422, "'7' at row 3, which has no score"),
        ({"class_scores": {"0": [1, 2, 3]}}, 422, "at least two"),
        ({"class_scores": {"1": [1, 2, 3], "1.0": [1, 2, 3]}}, 422, "spelt twice"),
        ({"classes": ["0", "1"]}, 422, "`classes` names 2"),
        ({"scores": [1, 2, 3]}, 422, "`scores` cannot apply"),
        ({"positive_label": 1}, 422, "`positive_label` cannot apply"),
        ({"class_scores": {str(i): [1, 2, 3] for i in range(1001)}}, 413, "1,000"),
    ],
)
def test_a_refusal_names_its_cause(api, change, status, named):
    assert named in api.refused("multiclass", status, **body([0, 1, 2], np.eye(3)) | change)


@pytest.mark.parametrize(
    ("data", "shown"),
    [
        (body(*rows()), "AUC 0."),
        (body(*rows(900, 14)), "AUC of each class"),
        ({"labels": np.arange(99) % 50, "predictions": np.arange(99) % 49}, "40 worst"),
        (body(*rows()) | {"groups": {"g": np.arange(90) % 2}}, "Macro AUC by group"),
    ],
)
def test_the_figure(api, data, shown):
    assert shown in api.send("multiclass", to_json(data), headers={"accept": "image/svg+xml"}).text
