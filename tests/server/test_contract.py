"""The rules that every endpoint keeps."""

import gzip
import json

import numpy as np
import pyarrow as pa
import pytest

from tests.support import ARROW, ROOT, Api, binormal_rows, detail_of, to_arrow, to_json
from youden.analyses.shared.endpoint import ROWS
from youden.engine import run
from youden.engine.catalogue import endpoints
from youden.server.openapi import document
from youden.server.query import query_fields

HISTOGRAM = {"edges": [0, 0.5, 1], "positive": {"counts": [1, 4]}, "negative": {"counts": [3, 2]}}
MODEL = {"positive": {"mean": 1, "sd": 1}, "negative": {"mean": 0, "sd": 1}}
CSV = "label,score\n" + "".join(f"{y},{s}\n" for y, s in zip(*ROWS.values(), strict=True))
REFUSED_FORMS = {
    "measures": [],
    "roc": [],
    "auc": [],
    "thresholds": [],
    "precision-recall": [],
    "report": [],
    "compare": ["binormal"],
    "decision-curve": ["binormal"],
    "summaries": ["binormal", "histogram"],
    "calibration": ["binormal", "histogram"],
}


def test_the_committed_document_is_current():
    committed = json.loads((ROOT / "openapi" / "openapi.json").read_text())
    assert committed == document(), "Run: youden openapi > openapi/openapi.json"


def every(has=lambda endpoint: True):
    chosen = [endpoint for endpoint in endpoints() if has(endpoint)]
    return pytest.mark.parametrize("endpoint", chosen, ids=lambda endpoint: endpoint.name)


def example_call(endpoint):
    """A body and its type. With no JSON body, the example holds a table's columns."""
    if endpoint.body_model is None:
        return to_arrow(endpoint.example), ARROW
    return to_json(endpoint.example), "application/json"


@every()
def test_each_example_gives_the_same_bytes_on_a_real_server(api, server, endpoint):
    body, content_type = example_call(endpoint)
    path, headers = f"/v1/{endpoint.name}", {"content-type": content_type}
    first, second = (server.client.post(path, content=body, headers=headers) for _ in range(2))
    assert first.content == second.content
    assert first.json() == api.table(endpoint.name, body, content_type)


@every(lambda endpoint: endpoint.body_model)
def test_nulls_and_defaults_count_as_absent(api, endpoint):
    fields = endpoint.body_model.model_fields
    defaults = {name: field.default for name, field in fields.items() if not field.is_required()}
    plain = api.ok(endpoint.name, **endpoint.example)
    assert api.ok(endpoint.name, **defaults | endpoint.example) == plain
    assert api.ok(endpoint.name, **dict.fromkeys(fields) | endpoint.example) == plain


@every()
def test_defaults_in_the_query_count_as_absent(api, endpoint):
    body, content_type = example_call(endpoint)
    defaults = {name: field.default for name, field in query_fields(endpoint).model_fields.items()}
    plain = api.table(endpoint.name, body, content_type)
    assert api.table(endpoint.name, body, content_type, **defaults) == plain


@every(lambda endpoint: endpoint.body_model)
def test_options_beside_a_json_body_count_as_its_own(api, endpoint):
    known = query_fields(endpoint).model_fields
    query = {name: value for name, value in endpoint.example.items() if name in known}
    body = {name: value for name, value in endpoint.example.items() if name not in known}
    moved = api.table(endpoint.name, to_json(body), "application/json", **query)
    assert moved == api.ok(endpoint.name, **endpoint.example)


@pytest.mark.parametrize("endpoint", REFUSED_FORMS)
@pytest.mark.parametrize("form", ["rows", "two samples", "histogram", "binormal", "summaries"])
@pytest.mark.parametrize("design", [{}, {"prevalence": 0.1}])
def test_every_endpoint_with_every_form(api, endpoint, form, design):
    data = {
        "rows": ROWS,
        "two samples": {"positive_scores": [0.4, 0.8, 0.9], "negative_scores": [0.1, 0.5]},
        "histogram": {"histogram": HISTOGRAM},
        "binormal": {"binormal": MODEL},
        "summaries": {"summaries": [{"summary": api.ok("summaries", **ROWS)["summary"]}]},
    }[form]
    options = {
        "measures": {"threshold": 0.5},
        "compare": {"baseline": data, "measure": "average_precision"},
    }
    body = (
        data
        | options.get(endpoint, {})
        | ({} if endpoint in ("roc", "auc", "summaries") else design)
    )
    if form in REFUSED_FORMS[endpoint]:
        assert f"cannot use `{form}`" in api.refused(endpoint, **body)
        return
    result = api.ok(endpoint, **body)
    assert (result["n_positive"] is None) == (form == "binormal")
    if "sampling" in result:
        is_cross_sectional = form in ("rows", "summaries")
        assert result["sampling"] == ("cross_sectional" if is_cross_sectional else "case_control")
        needs = any(note["code"] == "needs_prevalence" for note in result["notes"])
        assert needs == (not is_cross_sectional and not design)


@pytest.mark.parametrize(
    ("endpoint", "body", "named"),
    [
        ("auc", ROWS | {"confidence_levl": 0.9}, "Did you mean `confidence_level`"),
        ("auc", ROWS | {"bogus": None}, "`bogus`"),
        ("auc", ROWS | {"prevalence": 0.1}, "`prevalence`"),
        ("auc", ROWS | {"seed": 1}, "`seed` cannot apply"),
        ("auc", ROWS | {"binormal_fit": "ordinal"}, "`binormal_fit` cannot apply"),
        ("auc", ROWS | {"max_fpr": 0.1, "min_tpr": 0.9}, "`min_tpr` cannot apply"),
        ("auc", ROWS | {"timezone": "Europe/Paris"}, "`timezone` cannot apply"),
        ("auc", ROWS | {"window": "day"}, "`timestamps`"),
        ("auc", ROWS | {"window": "day", "timestamps": [None] * 10, "timezone": "../x"}, "IANA"),
        ("auc", ROWS | {"group_by": ["site"]}, "'site'"),
        ("auc", ROWS | {"confidence_level": 95}, "send 0.95"),
        ("auc", ROWS | {"confidence_level": "0.9"}, "`confidence_level` should be a valid number"),
        ("auc", ROWS | {"confidence_level": float("nan")}, "`confidence_level`"),
        ("auc", ROWS | {"histogram": HISTOGRAM}, "exactly one form"),
        ("auc", ROWS | {"weights": [1, 2]}, "`weights` has 2 values"),
        ("auc", ROWS | {"weights": [0] * 10}, "no rows"),
        ("auc", ROWS | {"frequencies": [1] * 9 + [1.5]}, "row 10"),
        ("auc", {"labels": [0, 1], "scores": [0.1, "0.5"]}, "a string at row 2"),
        ("auc", {"labels": [0, 1], "scores": [True, 0.5]}, "a boolean at row 1"),
        ("auc", ROWS | {"weights": [1] * 9 + [float("inf")], "missing": "drop"}, "row 10"),
        ("auc", {"labels": [0, 1], "scores": "0.1,0.5"}, "flat array"),
        ("auc", {"labels": [0, 1], "scores": [{}, {}]}, "flat array"),
        ("auc", {"labels": [], "scores": []}, "no rows"),
        ("auc", {"labels": [0, 1]}, "`scores` is missing"),
        ("auc", {}, "holds no data"),
        ("auc", {"histogram": HISTOGRAM, "weights": [1, 2]}, "`weights` cannot apply"),
        ("auc", {"histogram": HISTOGRAM, "positive_label": "a"}, "`positive_label` cannot apply"),
        ("auc", {"binormal": MODEL, "ci_method": "delong"}, "`ci_method` cannot apply"),
        ("auc", {"binormal": MODEL | {"positive": {"mean": 1, "sd": 0}}}, "`binormal.positive.sd`"),
        ("roc", ROWS | {"at_fpr": [0.1], "max_points": 5}, "`max_points` cannot apply"),
        ("measures", ROWS, "`threshold`"),
        ("measures", ROWS | {"threshold": 0.5, "predicted_prevalence": 0.1}, "by_prediction"),
        ("measures", {"labels": [0], "predictions": [1], "threshold": 0.5}, "cannot apply"),
        ("measures", {"confusion_matrix": {"tp": 1, "fp": 1, "fn": -1, "tn": 1}}, ".fn`"),
        ("compare", ROWS, "nothing to compare"),
        ("compare", ROWS | {"baseline": ROWS, "margin": 0.1}, "`margin` cannot apply"),
        ("compare", {"histogram": HISTOGRAM, "baseline_scores": [1]}, "`baseline_scores` cannot"),
        ("thresholds", ROWS | {"criterion": "min_ppv"}, "`target`"),
        ("thresholds", ROWS | {"cost_fp": 2}, "`cost_fp` cannot apply"),
        ("calibration", ROWS | {"direction": "lower"}, "`direction` cannot apply"),
        ("decision-curve", {"histogram": HISTOGRAM | {"edges": [0, 1, 50]}}, "probabilities"),
        ("sample-size", {"auc": 0.8, "power": 0.01}, "`power`"),
        ("sample-size", {"auc": 0.8, "sensitivity": 0.9}, "`sensitivity` cannot apply"),
        ("predictive-values", {"sensitivity": 0.9, "specificity": 0.9}, "`prevalence`"),
    ],
)
def test_a_refusal_names_its_cause(api, endpoint, body, named):
    assert named in api.refused(endpoint, **body)


def test_a_table_gives_what_json_gives(api):
    expected = api.ok("roc", **ROWS, at_fpr=[0.1, 0.5], confidence_level=0.9)
    options = {"at_fpr": [0.1, 0.5], "confidence_level": 0.9}
    assert api.table("roc", CSV, **options) == expected
    columns = {"y": ROWS["labels"], "p": ROWS["scores"]}
    assert (
        api.table("roc", to_arrow(columns), ARROW, label_column="y", score_column="p", **options)
        == expected
    )
    packed = api.send(
        "roc", gzip.compress(CSV.encode()), "text/csv", {"content-encoding": "gzip"}, **options
    )
    assert packed.json() == expected


def test_query_strings(api):
    assert "`scor_column`" in detail_of(api.send("auc", CSV, "text/csv", scor_column="p"), 422)
    assert "twice" in detail_of(api.send("auc", CSV, "text/csv", max_fpr=[0.1, 0.2]), 422)
    assert "for tables" in detail_of(api.send("auc", to_json(ROWS), score_column="p"), 422)
    assert "twice" in detail_of(api.send("auc", to_json(ROWS | {"max_fpr": 0.2}), max_fpr=0.1), 422)
    assert "send 0.95" in detail_of(api.send("auc", to_json(ROWS), confidence_level=95), 422)
    options = {"at_fpr": [0.1, 0.5], "confidence_level": 0.9}
    assert api.send("roc", to_json(ROWS), **options).json() == api.ok("roc", **ROWS, **options)
    assert api.send("auc", CSV, "text/csv", score_column="p").json()["columns"] == [
        "label",
        "score",
    ]


def test_slips_of_the_transport(api):
    assert "curl -d" in detail_of(api.send("auc", CSV, "application/x-www-form-urlencoded"), 415)
    assert "--data-binary" in api.send("auc", CSV.replace("\n", ""), "text/csv").json()["detail"]
    assert "text/csv" in detail_of(api.send("auc", CSV), 400)
    one_line = api.send("auc", CSV.replace("\n", ""), "text/csv").json()
    assert one_line["remedy"] == "whole_file"
    assert "curl" not in one_line["reason"]
    assert "application/json" in detail_of(api.send("sample-size", CSV, "text/csv"), 415)
    assert "empty" in detail_of(api.send("auc", b""), 400)
    assert "Unicode" in detail_of(api.send("auc", b'{"a": "\xff"}'), 400)
    assert "twice" in detail_of(api.send("auc", b'{"scores": [1], "scores": [2]}'), 422)


def test_negotiation(api):
    example = to_json({"auc": 0.8})
    for accept in (
        "*/*",
        "text/html, image/gif, *; q=.2, */*; q=.2",
        "application/*",
        "Application/JSON; charset=utf-8",
        "nonsense, a/b/c, application/json;q=x",
        "application/problem+json, application/json",
    ):
        assert (
            api.send("sample-size", example, headers={"accept": accept}).json()["n_positive"] == 15
        )
    assert "application/json" in detail_of(
        api.send("sample-size", example, headers={"accept": "image/png"}), 406
    )


def test_routing_errors_are_problems(api):
    assert "/docs" in detail_of(api.request("GET", "/v1/nothing"), 404)
    wrong_method = api.request("GET", "/v1/auc")
    detail_of(wrong_method, 405)
    assert wrong_method.headers["allow"] == "POST"


def test_a_bug_is_a_problem_that_echoes_nothing(monkeypatch):
    def fail(*_):
        raise ValueError("patient 17")

    monkeypatch.setattr(run, "read_document", fail)
    with Api() as api:
        assert "patient" not in api.refused("auc", 500, **ROWS)


def test_long_values_are_not_echoed(api):
    long = "😀" * 100_000
    assert len(api.refused("auc", **{f"{index}{long}": 1 for index in range(20)})) < 1000
    assert (
        len(api.refused("auc", labels=[f"{index}{long}" for index in range(30)], scores=[0] * 30))
        < 1500
    )


@pytest.mark.parametrize("endpoint", ["roc", "precision-recall"])
def test_curves_as_arrow_hold_what_json_does(api, endpoint):
    labels, scores = binormal_rows(70_000)
    groups = {"g": np.where(np.arange(70_000) == 0, "one row", "the rest")}
    body = {"labels": labels, "scores": scores, "groups": groups, "max_points": 0}
    stream = api.send(endpoint, to_json(body), headers={"accept": ARROW}).content
    table = pa.ipc.open_stream(stream).read_all()
    reply, members = json.loads(table.schema.metadata[b"youden"]), table["group"].fill_null(-1)
    for index, result in enumerate([reply, *(group["result"] for group in reply["groups"])], -1):
        curve = table.filter(np.asarray(members) == index)
        result |= curve.select(
            [n for n in curve.column_names if n not in ("g", "group")]
        ).to_pydict()
    assert reply == api.ok(endpoint, **body)


def test_long_replies_are_written_whole(api):
    labels, scores = binormal_rows(150_000)
    curve = api.ok("roc", labels=labels, scores=scores, max_points=0)
    assert curve["thresholds"][1:] == sorted(scores, reverse=True)
    grouped = api.ok(
        "auc", labels=labels[:2000], scores=scores[:2000], groups={"g": np.arange(2000) % 200}
    )
    assert len(grouped["groups"]) == 200


@every()
def test_every_option_is_explained(endpoint):
    models = filter(None, [endpoint.body_model, endpoint.query_model])
    fields = (item for model in models for item in model.model_fields.items())
    assert not [name for name, field in fields if not field.description]
