import base64
import json
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from tests.support import binormal_rows, codes, dataset, to_json
from youden.data.summary_format import write_summary
from youden.ingest.summaries import summarised
from youden.stats.core.sample import Sample
from youden.stats.summary.binning import coarsened, exact_keys, extent

SHAPES = {
    "near 0": lambda x: expit(2 * x - 14),
    "near 1": lambda x: expit(2 * x + 14),
    "both ends": lambda x: expit(9 * x - 4),
    "narrow": lambda x: 0.3 + x * 1e-7,
    "narrow about a half": lambda x: 0.5 + x * 1e-5,
    "signed": lambda x: 3 * x - 1,
    "far from 0": lambda x: 1e6 + x,
    "many zeros": lambda x: np.maximum(x / 8, 0),
    "float32": lambda x: expit(12 * x).astype(np.float32),
}
SAMPLES = json.loads((Path(__file__).parent / "summaries_version_1.json").read_text())


def stored(*texts):
    return [{"summary": text} for text in texts]


def summary_of(labels, scores, weights=None):
    return write_summary(summarised(dataset(Sample(labels == 1, scores, weights))))


@pytest.mark.parametrize("shape", SHAPES)
def test_bounds_stay_tight_after_merging_a_thousand_drifting_parts(api, shape):
    labels, latent = binormal_rows(400_000, 1)
    scores = SHAPES[shape](latent + np.linspace(-0.5, 0.5, len(labels)))
    parts = [
        summary_of(*part)
        for part in zip(np.split(labels, 1000), np.split(scores, 1000), strict=True)
    ]
    merged = api.ok("summaries", summaries=stored(*parts))["summary"]
    bounds = api.ok("auc", summaries=stored(merged))["binning_bounds"]
    assert (
        bounds["lower"]
        <= roc_auc_score(labels, scores)
        <= bounds["upper"]
        < bounds["lower"] + 0.001
    )
    assert len(merged) <= 64_000


def test_any_order_and_any_tree_give_the_same_string(api):
    labels, scores = binormal_rows(60_000, 2)
    parts = [summary_of(labels[i::6], scores[i::6] * 10.0**i) for i in range(6)]

    def merge(*texts):
        return api.ok("summaries", summaries=stored(*texts))["summary"]

    assert (
        merge(*parts)
        == merge(*parts[::-1])
        == merge(merge(*parts[3:]), merge(parts[1], merge(parts[2], parts[0])))
    )
    halves = merge(*(summary_of(labels[i::2], scores[i::2]) for i in range(2)))
    assert api.ok("roc", summaries=stored(halves)) == api.ok(
        "roc", summaries=stored(summary_of(labels, scores))
    )


@pytest.mark.parametrize(
    ("endpoint", "options"),
    [
        ("auc", {"max_fpr": 0.2}),
        ("roc", {"direction": "lower"}),
        ("measures", {"threshold": 0.55}),
        ("precision-recall", {}),
        ("thresholds", {}),
        ("compare", {"baseline": {"positive_scores": [1, 3, 4], "negative_scores": [0, 2]}}),
    ],
)
@pytest.mark.parametrize("weighted", [False, True])
def test_few_distinct_scores_are_kept_exactly(api, endpoint, options, weighted):
    labels, scores = binormal_rows(3000, 3, decimals=2)
    columns = {"labels": labels, "scores": np.append(scores[1:], np.nan)}
    columns |= {"weights": 1 + np.arange(3000) % 4} if weighted else {}
    parts = [
        api.ok("summaries", **{k: v[i::3] for k, v in columns.items()}, missing="drop")
        for i in range(3)
    ]
    assert all(part["exact"] for part in parts)
    found = api.ok(endpoint, summaries=stored(*(part["summary"] for part in parts)), **options)
    if bounds := found.pop("binning_bounds", None):
        assert bounds["lower"] == bounds["upper"]
    assert found == api.ok(endpoint, **columns, missing="drop", **options)


def test_moments_survive_binning(api):
    labels, scores = binormal_rows(40_000, 4)
    parts = stored(*(summary_of(labels[i::2], scores[i::2] + 1e9) for i in range(2)))
    fit = api.ok("auc", summaries=parts, method="binormal")["binormal"]
    assert fit["positive"]["sd"] == approx(scores[labels == 1].std(), rel=1e-6)


def test_the_size_limits_hold_for_the_least_compressible_data(api):
    generator = np.random.default_rng(5)
    for rows in (4000, 8000, 100_000):
        scores = generator.choice([-1, 1], rows) * 2.0 ** generator.uniform(-1000, 500, rows)
        labels = np.where(generator.random(2 * rows) < 0.5, "😀" * 256, "b")
        body = {"labels": labels, "scores": scores.repeat(2), "positive_label": "😀" * 256}
        if rows > 8000:
            body |= {"labels": labels == "b", "positive_label": None}
        frequencies = generator.integers(1, 2**35, 2 * rows)
        assert len(api.ok("summaries", **body, frequencies=frequencies)["summary"]) <= 64_000
        assert len(api.ok("summaries", **body, weights=frequencies / 7)["summary"]) <= 512_000


def test_groups_and_windows_of_summaries_are_those_of_their_rows(api):
    labels, scores = binormal_rows(600, 6, decimals=1)
    times = (np.datetime64("2024-01-06T20", "s") + np.arange(600) * 600).astype(str)
    rows = {
        "labels": labels,
        "scores": scores,
        "groups": {"c": ["a", "b"] * 300},
        "timestamps": times,
    }
    hourly = [
        {
            "summary": g["result"]["summary"],
            "key": {"c": g["key"]["c"]},
            "timestamp": g["key"]["window"],
        }
        for g in api.ok("summaries", **rows, window="hour")["groups"]
    ]
    options = {"threshold": 0.4, "window": "week"}
    assert api.ok("measures", summaries=hourly, group_by=["c"], **options) == api.ok(
        "measures", **rows, **options
    )
    assert "'d'" in api.refused("auc", summaries=hourly, group_by=["d"])


def test_the_design_travels_with_a_summary(api):
    text = api.ok("summaries", positive_scores=[2, 3], negative_scores=[1, 2])["summary"]
    assert codes(api.ok("measures", summaries=stored(text), threshold=2), "ppv") == {
        "needs_prevalence"
    }
    rows = {"labels": ["a", "b"], "scores": [1, 2]}
    opposed = [api.ok("summaries", **rows, positive_label=label)["summary"] for label in "ab"]
    assert "positive_label" in api.refused("auc", summaries=stored(*opposed))


@pytest.mark.parametrize("name", SAMPLES)
def test_version_1_stays_readable(api, name):
    """These strings are what users have stored. They are never regenerated."""
    sample = SAMPLES[name]
    result = api.ok("auc", summaries=stored(sample["summary"]), method="binormal")
    assert {field: result[field] for field in sample["counts"]} == approx(sample["counts"])
    assert result["binning_bounds"] == approx(sample["binning_bounds"], rel=1e-12)
    assert result["empirical_auc"]["standard_error"] == approx(sample["standard_error"], rel=1e-12)
    assert result["binormal"]["a"] == approx(sample["a"], rel=1e-12)


def test_bad_summaries_are_refused_by_name(api):
    text = SAMPLES["exact"]["summary"]
    flipped = text[:40] + ("A" if text[40] != "A" else "B") + text[41:]
    for damaged in (flipped, text[:-8], text + "AAAA", "", "youden1.", "youden1.é", "hello"):
        assert "`summaries[1]` is damaged" in api.refused("auc", summaries=stored(text, damaged))
    assert "newer" in api.refused("auc", summaries=stored(text.replace("youden1", "youden3")))
    assert "too long" in api.refused("auc", 413, summaries=stored(text + "A" * 640_000))


@settings(max_examples=300)
@given(
    st.sampled_from(["exact", "weighted"]),
    st.lists(st.tuples(st.integers(0, 600), st.integers(0, 255)), min_size=1, max_size=3),
    st.sampled_from(["report", "summaries"]),
)
def test_damage_under_a_right_checksum_is_no_server_error(api, name, edits, endpoint):
    payload = bytearray(base64.b64decode(SAMPLES[name]["summary"].removeprefix("youden1."))[:-4])
    for place, value in edits:
        payload[place % len(payload)] = value
    text = (
        "youden1." + base64.b64encode(payload + zlib.crc32(payload).to_bytes(4, "little")).decode()
    )
    assert api.send(endpoint, to_json({"summaries": stored(text)})).status_code in (200, 422)


@settings(max_examples=500)
@given(
    st.floats(allow_nan=False, allow_infinity=False)
    | st.floats(0.4, 1.1)
    | st.floats(1 - 1e-14, 1 + 1e-14),
    st.integers(0, 52),
    st.integers(0, 52),
)
def test_a_bin_is_exactly_the_scores_with_its_key(score, shift, first):
    def key(value):
        branch = int(value >= 0.5)
        return branch, int(coarsened(exact_keys(np.array([value]), branch), shift)[0])

    branch, first = key(score)[0], min(first, shift)
    in_two_steps = coarsened(coarsened(exact_keys(np.array([score]), branch), first), shift - first)
    assert in_two_steps[0] == key(score)[1]
    (low,), (high,) = extent(in_two_steps, branch, shift)
    assert low <= score <= high
    assert key(low) == key(high) == key(score)
    largest = np.finfo(float).max
    for edge, away in ((low, -largest), (high, largest)):
        assert edge == away or key(np.nextafter(edge, away)) != key(score)
