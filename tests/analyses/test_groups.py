"""Groups and windows, on every endpoint."""

from collections import Counter
from datetime import UTC, datetime, timedelta
from functools import partial
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import youden
from tests.support import ARROW, binormal_rows, codes, to_arrow
from youden.data import groups

LABELS, LOGITS = binormal_rows(240, 1)
SCORES = 1 / (1 + np.exp(-LOGITS))
COUNTRIES = np.array(["NA", "DE", "FR"] * 80)
ENDPOINTS = {
    "measures": {"threshold": 0.6},
    "roc": {},
    "auc": {"max_fpr": 0.2, "ci_method": "bootstrap", "replicates": 50},
    "thresholds": {"replicates": 50},
    "precision-recall": {"prevalence": 0.1},
    "calibration": {},
    "decision-curve": {},
    "summaries": {},
    "report": {"replicates": 50},
}


def keys(result):
    return [tuple(group["key"].values()) for group in result["groups"]]


def without_entries(result):
    """`summaries` lists an entry for each group, once, beside the overall result."""
    return {name: value for name, value in result.items() if name != "summaries"}


@pytest.mark.parametrize("endpoint", ENDPOINTS)
@pytest.mark.parametrize("extra", [{}, {"weights": 1 + np.arange(240) % 7}])
def test_each_group_is_what_its_rows_give_alone(api, endpoint, extra):
    columns, options = {"labels": LABELS, "scores": SCORES, **extra}, ENDPOINTS[endpoint]
    result = api.ok(endpoint, **columns, groups={"country": COUNTRIES}, **options)
    assert keys(result) == [("DE",), ("FR",), ("NA",)]
    for group in result.pop("groups"):
        own = {
            name: column[group["key"]["country"] == COUNTRIES] for name, column in columns.items()
        }
        assert group["result"] == without_entries(api.ok(endpoint, **own, **options))
    assert without_entries(result) == without_entries(api.ok(endpoint, **columns, **options))


@pytest.mark.parametrize("missing", ["drop", "adjust"])
@pytest.mark.parametrize("weighted", [False, True])
def test_so_is_each_of_many_uneven_groups_with_gaps(monkeypatch, missing, weighted):
    monkeypatch.setattr(groups, "MOST_GROUPS", 50)
    generator = np.random.default_rng(0)
    sizes = [*generator.integers(1, 60, 120), 3000, 70_000, 260_000]
    owner = generator.permutation(generator.permutation(len(sizes)).repeat(sizes))
    labels = 1.0 * (generator.random(len(owner)) < 0.4)
    scores = np.where(owner % 3, generator.normal(labels), generator.normal(labels).round(1))
    for column in (labels, scores):
        column[generator.random(len(owner)) < 0.1] = np.nan
    columns = {"labels": labels, "scores": scores}
    columns |= {"weights": generator.lognormal(size=len(owner))} if weighted else {}
    options = {"missing": missing, "direction": "lower", "positive_label": 1}
    for call in (youden.auc, partial(youden.roc, max_points=20)):
        found = call(**columns, groups={"g": owner}, **options)["groups"]
        assert len(found) == len(sizes)
        for group in found:
            own = {name: x[owner == int(group["key"]["g"])] for name, x in columns.items()}
            if group["result"]["n_positive"] or group["result"]["n_negative"]:
                assert group["result"] == dict(call(**own, **options))


@pytest.mark.parametrize("endpoint", [*ENDPOINTS, "compare"])
@pytest.mark.parametrize("extra", [{}, {"weights": [2] * 7}, {"clusters": [1, 1, 2, 2, 3, 3, 4]}])
def test_a_thin_group_never_fails_the_call(api, endpoint, extra):
    if endpoint == "summaries" and "clusters" in extra:
        assert "clusters" in api.refused(endpoint, labels=[0] * 7, scores=[0] * 7, **extra)
        return
    scores = [0.1, 0.7, 0.2, 0.3, 0.5, 0.6, 0.9]
    result = api.ok(
        endpoint,
        labels=[0, 1, 0, 0, 1, None, None],
        scores=scores,
        groups={"g": ["both", "both", "negatives", "negatives", "one", "unlabelled", None]},
        missing="drop",
        **ENDPOINTS.get(endpoint, {"baseline_scores": scores[::-1]}),
        **extra,
    )
    results = [group["result"] for group in result["groups"]]
    counts = [(r["n_positive"], r["n_negative"], r["n_missing_label"]) for r in results]
    assert counts == [(1, 1, 0), (0, 2, 0), (1, 0, 0), (0, 0, 1), (0, 0, 1)]
    assert result["n_dropped"] == 2
    if endpoint == "auc":
        assert [r["auc"]["value"] for r in results] == [1, None, None, None, None]
        assert all(codes(r, "auc") == {"one_class"} for r in results[1:])


@pytest.mark.parametrize("missing", ["error", "drop"])
@pytest.mark.parametrize(
    ("grouping", "first"),
    [
        ({"groups": {"g": ["a", "a", None, None]}}, "a"),
        (
            {"timestamps": ["2024-01-01", "2024-01-01", None, None], "window": "day"},
            "2024-01-01T00:00:00+00:00",
        ),
    ],
)
def test_rows_without_a_key_are_a_group(api, grouping, first, missing):
    result = api.ok("auc", labels=[0, 1, 0, 1], scores=[1, 2, 4, 0], missing=missing, **grouping)
    assert (result["auc"]["value"], result["n_dropped"]) == (0.25, 0)
    assert keys(result) == [(first,), (None,)]
    assert [group["result"]["auc"]["value"] for group in result["groups"]] == [1, 0]


def test_numbers_sort_by_size_before_text(api):
    names = ["10", "b", "2", None, "-3", "2.5", "A", "1e+21"]
    result = api.ok("auc", labels=[0] * 8, scores=[0] * 8, groups={"g": names})
    assert [key for (key,) in keys(result)] == ["-3", "2", "2.5", "10", "1e+21", "A", "b", None]


def test_keys_are_text_and_sorted_in_every_format(api):
    sites, flags = np.array([10, 9, 9] * 80), np.arange(240) % 2 == 0
    as_json = api.ok("auc", labels=LABELS, scores=SCORES, groups={"site": sites, "new": flags})
    assert keys(as_json) == [("9", "false"), ("9", "true"), ("10", "false"), ("10", "true")]
    table = to_arrow({"label": LABELS, "score": SCORES, "site": sites, "new": flags})
    assert api.table("auc", table, ARROW, group_by=["site", "new"]) == as_json


@pytest.mark.parametrize("window", ["hour", "day", "week", "month"])
@pytest.mark.parametrize(
    ("zone", "change"),
    [
        ("America/New_York", "2024-03-10T07:00"),
        ("America/New_York", "2024-11-03T06:00"),
        ("America/New_York", "2040-11-04T06:00"),
        ("America/Santiago", "2024-09-08T04:00"),
        ("America/Havana", "2024-11-03T05:00"),
        ("Australia/Lord_Howe", "2024-04-06T15:00"),
        ("Australia/Lord_Howe", "2024-10-05T15:30"),
        ("Asia/Kathmandu", "2024-01-01T00:00"),
    ],
)
def test_windows_across_a_change_of_the_clock(api, window, zone, change):
    middle = datetime.fromisoformat(change).replace(tzinfo=UTC)
    times = [middle + timedelta(minutes=15 * step) for step in range(-200, 200)]

    def calendar(time):
        local = time.astimezone(ZoneInfo(zone))
        hour = local.date(), local.hour, local.utcoffset()
        week = local.isocalendar()[:2]
        return {
            "hour": hour,
            "day": local.date(),
            "week": week,
            "month": (local.year, local.month),
        }[window]

    rows = {
        "labels": [1] * 400,
        "scores": [0] * 400,
        "timestamps": [t.isoformat() for t in times[::-1]],
    }
    result = api.ok("auc", **rows, window=window, timezone=zone)
    starts = [datetime.fromisoformat(group["key"]["window"]) for group in result["groups"]]
    found = [
        (calendar(start), g["result"]["n_positive"])
        for start, g in zip(starts, result["groups"], strict=True)
    ]
    assert found == list(Counter(map(calendar, times)).items())
    for start in starts:
        assert start.utcoffset() == start.astimezone(ZoneInfo(zone)).utcoffset()
        assert calendar(start - timedelta(seconds=1)) != calendar(start)


def test_groups_meet_their_own_baseline_in_every_window(api):
    days = np.array(["2024-01-01T10:00:00Z", "2024-01-02T10:00:00Z"]).repeat(120)
    is_known = COUNTRIES != "NA"
    old = {"labels": LABELS[is_known], "scores": (SCORES + 0.2 * LABELS)[is_known]}
    result = api.ok(
        "compare",
        labels=LABELS,
        scores=SCORES,
        groups={"country": COUNTRIES},
        timestamps=days,
        window="day",
        baseline=old | {"groups": {"country": COUNTRIES[is_known]}},
        alternative="less",
    )
    assert keys(result)[:2] == [
        ("DE", "2024-01-01T00:00:00+00:00"),
        ("DE", "2024-01-02T00:00:00+00:00"),
    ]
    results = [group["result"] for group in result["groups"]]
    germany = api.ok(
        "auc", **{name: column[COUNTRIES[is_known] == "DE"] for name, column in old.items()}
    )
    assert results[0]["baseline_estimate"] == results[1]["baseline_estimate"] == germany["auc"]
    for unmatched in results[4:]:
        assert unmatched["difference"]["value"] is unmatched["p_value_adjusted"] is None
        assert codes(unmatched, "p_value_adjusted") == {"unmatched"}
    tested = sorted((r["p_value"], r["p_value_adjusted"]) for r in results[:4])
    holm = np.maximum.accumulate([p * (4 - rank) for rank, (p, _) in enumerate(tested)])
    assert [adjusted for _, adjusted in tested] == approx(np.minimum(holm, 1))


def test_a_split_table_is_two_datasets(api):
    is_old = np.arange(240) < 100
    table = to_arrow(
        {"label": LABELS, "score": SCORES, "c": COUNTRIES, "era": np.where(is_old, "Old", "new")}
    )
    old, new = (
        {"labels": LABELS[rows], "scores": SCORES[rows], "groups": {"c": COUNTRIES[rows]}}
        for rows in (is_old, ~is_old)
    )
    split = api.table(
        "compare", table, ARROW, split_column="era", baseline_value="old", group_by="c"
    )
    assert split == api.ok("compare", **new, baseline=old)
