"""What format version 2 keeps, how large it gets, and that stored strings stay readable."""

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
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score

from tests.support import ARROW, binormal_rows, codes, to_arrow, to_json
from youden.data.summary_format import read_summary, write_summary
from youden.stats.summary.summary import Label

FIRST, SECOND = (
    json.loads((Path(__file__).parent / f"summaries_version_{version}.json").read_text())
    for version in (1, 2)
)


def stored(*texts):
    return [{"summary": text} for text in texts]


def made(api, **columns):
    return api.table("summaries", to_arrow(columns), ARROW, **columns_of(columns))


def columns_of(columns):
    return {"weight_column": "weight"} if "weight" in columns else {}


def opened(text):
    return read_summary(text, "It").source


def merged(api, *texts):
    return api.ok("summaries", summaries=stored(*texts))["summary"]


@pytest.mark.parametrize("name", SECOND)
def test_version_2_stays_readable(api, name):
    """These strings are what users have stored. They are never regenerated."""
    sample, entries = SECOND[name], stored(SECOND[name]["summary"])
    result = api.ok("auc", summaries=entries)
    assert {field: result[field] for field in sample["counts"]} == approx(sample["counts"])
    bounds = result["binning_bounds"]
    assert bounds["lower"] - 1e-12 <= sample["auc"] <= bounds["upper"] + 1e-12
    assert bounds["upper"] - bounds["lower"] <= sample["widest"]
    summary = opened(sample["summary"])
    assert summary.side(Label.UNKNOWN).total == approx(sample["unlabelled_mass"])
    assert float(summary.sums[Label.POSITIVE].log_loss) == approx(sample["positive_log_loss"])
    assert np.dtype(summary.precision).name == sample["precision"]
    assert write_summary(read_summary(sample["summary"], "It")) == sample["summary"]


@pytest.mark.parametrize("name", FIRST)
def test_version_1_is_rewritten_whole_and_merges_with_version_2(api, name):
    old = FIRST[name]["summary"]
    result = api.ok("report", summaries=stored(old))
    assert api.ok("report", summaries=stored(merged(api, old))) == result
    label = result["positive_label"] or "1"
    new = api.ok(
        "summaries", labels=[label, label, None], scores=[0.3, 9, 1], positive_label=label
    )["summary"]
    assert merged(api, old, new) == merged(api, new, old)
    both = api.ok("auc", summaries=stored(old, new), method="binormal")
    assert both["n_positive"] == result["n_positive"] + 2
    assert both["n_missing_label"] == result["n_missing_label"] + 1
    assert opened(merged(api, old, new)).sums[Label.POSITIVE].log_loss is None


@pytest.mark.parametrize("rows", [7101, 300_000])
@pytest.mark.parametrize(("weights", "widest"), [(1, 0.001), (4, 0.001), (16, 0.003)])
def test_a_few_weights_stay_under_64_000_characters(api, rows, weights, widest):
    labels, logits = binormal_rows(rows, 7)
    weight = 0.1 + np.random.default_rng(1).integers(weights, size=rows) * 2.3
    text = made(api, label=labels, score=expit(logits - 2), weight=weight)["summary"]
    assert len(text) <= 64_000
    result = api.ok("auc", summaries=stored(text))
    bounds, exact = result["binning_bounds"], roc_auc_score(labels, logits, sample_weight=weight)
    assert bounds["lower"] - 1e-12 <= exact <= bounds["upper"] + 1e-12 < bounds["lower"] + widest
    assert result["weight_positive"] == approx(weight @ labels, rel=1e-12)


@pytest.mark.parametrize("weights", [3, 40])
def test_weighted_parts_merge_to_the_summary_of_all_their_rows(api, weights):
    labels, scores = binormal_rows(30_000, 8)
    rows = {
        "label": np.where(np.arange(30_000) % 7, labels, None),
        "score": scores,
        "weight": 0.3 + np.arange(30_000) % weights,
    }
    parts = [made(api, **{name: x[i::5] for name, x in rows.items()})["summary"] for i in range(5)]
    flat, tree = merged(api, *parts), merged(api, parts[4], merged(api, *parts[3::-1]))
    if weights == 3:
        assert flat == tree
    whole = opened(made(api, **rows)["summary"])
    for text in (flat, tree):
        assert np.array_equal(opened(text).keys, whole.keys)
        for label in Label:
            assert opened(text).side(label).squared == approx(whole.side(label).squared, rel=1e-12)


def test_the_longest_summary_can_be_sent_back(api):
    scores = np.linspace(0.25, 0.49, 8000).repeat(6)
    labels = np.tile([0, 0, 1, 1, None, None], 8000)
    weights = np.random.default_rng(3).uniform(1, 2, len(scores))
    text = made(api, label=labels, score=scores, weight=weights)["summary"]
    assert len(text) > 500_000
    assert merged(api, text) == text


def test_rows_without_labels_keep_their_scores(api):
    late = api.ok("summaries", scores=[0.25, 0.75, 0.75])
    assert codes(late) == {"no_labels"}
    known = api.ok(
        "summaries", labels=["a", "b", None], scores=[0.1, 0.9, 0.25], positive_label="b"
    )
    text = merged(api, late["summary"], known["summary"])
    tally = opened(text).without_labels().tally(-1)
    assert tally.scores(slice(None)).tolist() == [0.1, 0.25, 0.75, 0.9]
    assert tally.negative.mass.tolist() == [1, 2, 2, 1]
    assert opened(text).labelling().positive.mass.tolist() == [1, 0, 0, 1]
    result = api.ok("auc", summaries=stored(text))
    assert (result["auc"]["value"], result["positive_label"]) == (1, "b")
    assert (result["n_negative"], result["n_dropped"], result["n_missing_label"]) == (1, 4, 4)


@pytest.mark.parametrize("kind", [np.float32, np.float16])
def test_narrow_scores_meet_a_threshold_as_their_rows_do(api, kind):
    labels, logits = binormal_rows(7000, 9)
    scores = np.append([0.7, 0.7], expit(logits[2:])).astype(kind)
    reply = made(api, label=labels, score=scores)
    assert reply["exact"]
    assert len(reply["summary"]) < 33_000
    for threshold in (0.7, 0.1):
        of_rows = api.table(
            "measures", to_arrow({"label": labels, "score": scores}), ARROW, threshold=threshold
        )
        found = api.ok("measures", summaries=reply["summaries"], threshold=threshold)
        assert found["confusion_matrix"] == of_rows["confusion_matrix"]


def test_infinite_float32_scores_rank_at_the_ends(api):
    labels, scores = binormal_rows(20_000, 9)
    scores = np.append([np.inf, -np.inf], scores[2:]).astype(np.float32)
    result = api.ok("auc", summaries=made(api, label=labels, score=scores)["summaries"])
    bounds = result["binning_bounds"]
    assert bounds["lower"] <= roc_auc_score(labels, scores.clip(-99, 99)) <= bounds["upper"]


def test_the_sums_give_the_losses_of_the_rows(api):
    labels, logits = binormal_rows(50_000, 10)
    scores, weights = expit(3 * logits), 1.0 + np.arange(50_000) % 3
    halves = [
        made(api, label=labels[i::2], score=scores[i::2], weight=weights[i::2]) for i in (0, 1)
    ]
    positive, negative, _ = opened(merged(api, *(half["summary"] for half in halves))).sums
    mass = positive.mass + negative.mass
    errors = positive.mass - 2 * positive.scores + positive.squares + negative.squares
    assert float(errors / mass) == approx(
        brier_score_loss(labels, scores, sample_weight=weights), rel=1e-12
    )
    assert float((positive.log_loss + negative.log_loss) / mass) == approx(
        log_loss(labels, scores, sample_weight=weights), rel=1e-10
    )


def test_moments_of_huge_scores_are_kept(api):
    text = api.ok("summaries", labels=[0, 0, 1, 1], scores=[1e160, 3e160, 2e160, 6e160])["summary"]
    positive, negative = opened(text).moments()
    assert (positive.mean, positive.sd, negative.sd) == approx((4e160, 2e160, 1e160))


def test_moments_of_scores_far_from_0_are_those_near_it(api):
    labels, steps = [0, 0, 0, 1, 1, 1], np.array([0, 1, 7, 3, 11, 38])
    near = api.ok("auc", labels=labels, scores=steps, method="binormal")
    entries = api.ok("summaries", labels=labels, scores=1e15 + steps)["summaries"]
    far = api.ok("auc", summaries=entries, method="binormal")
    assert far["auc"]["value"] == approx(near["auc"]["value"], rel=1e-12)


@settings(max_examples=200)
@given(
    st.sampled_from([name for name in SECOND if len(SECOND[name]["summary"]) < 2000]),
    st.lists(st.tuples(st.integers(0, 900), st.integers(0, 255)), min_size=1, max_size=3),
    st.sampled_from(["report", "summaries"]),
)
def test_damage_under_a_right_checksum_is_no_server_error(api, name, edits, endpoint):
    payload = bytearray(base64.b64decode(SECOND[name]["summary"].removeprefix("youden2."))[:-4])
    for place, value in edits:
        payload[place % len(payload)] = value
    payload += zlib.crc32(payload).to_bytes(4, "little")
    entries = stored("youden2." + base64.b64encode(payload).decode(), SECOND[name]["summary"])
    for sent in (entries[:1], entries):
        assert api.send(endpoint, to_json({"summaries": sent})).status_code in (200, 422)
