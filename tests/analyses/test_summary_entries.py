"""Stored entries: ready to send back, never split, and counted once."""

import numpy as np
import pytest

from tests.support import Api, binormal_rows, codes


@pytest.fixture(scope="module")
def rows():
    labels, scores = binormal_rows(1440, 6, decimals=2)
    times = (np.datetime64("2024-03-30T00", "s") + np.arange(1440) * 120).astype(str)
    groups = {"c": ["a", None] * 720}
    return {"labels": labels, "scores": scores, "groups": groups, "timestamps": times}


@pytest.fixture(scope="module")
def hourly(api, rows):
    return api.ok("summaries", **rows, window="hour")["summaries"]


def test_entries_are_ready_to_send_back(api, rows, hourly):
    assert {**hourly[0], "summary": ""} == {
        "summary": "",
        "key": {"c": "a"},
        "timestamp": "2024-03-30T00:00:00+00:00",
        "until": "2024-03-30T01:00:00+00:00",
    }
    for options in ({"window": "day"}, {"window": "6h", "rolling": 3}):
        found = api.ok("measures", summaries=hourly, group_by=["c"], threshold=0.4, **options)
        assert found == api.ok("measures", **rows, threshold=0.4, **options)
    whole = api.ok("summaries", summaries=hourly)
    assert whole["summaries"] == [
        {"summary": whole["summary"], "key": {}, "timestamp": None, "until": None}
    ]
    assert api.ok("auc", summaries=whole["summaries"])["n_positive"] == rows["labels"].sum()


def test_a_window_that_would_split_an_entry_is_refused(api, hourly):
    paris = {"window": "day", "timezone": "Europe/Paris"}
    daily = api.ok("summaries", summaries=hourly, **paris)["summaries"]
    assert daily[1]["until"] == "2024-04-01T00:00:00+02:00"  # a day of 23 hours
    assert len(api.ok("auc", summaries=daily, **paris)["groups"]) == 3
    assert "index 0 would be split" in api.refused("auc", summaries=daily, window="day")
    assert "would be split" in api.refused("auc", summaries=hourly, window="15min")
    india = {"window": "day", "timezone": "Asia/Kolkata"}
    assert "2024-03-31T00:00:00+05:30" in api.refused("auc", summaries=hourly, **india)
    backward = hourly[0] | {"until": hourly[0]["timestamp"]}
    assert "not after" in api.refused("auc", summaries=[backward], window="day")


@pytest.mark.parametrize("options", [{}, {"window": "hour", "group_by": ["c"]}])
def test_an_entry_that_is_sent_again_counts_once(api, rows, options):
    entries = api.ok("summaries", **rows, window="day")["summaries"]
    entries = [entry | {"until": None} for entry in entries]
    again = entries[0] | {"timestamp": "2024-03-30T00:00:00Z"}
    once = api.ok("auc", summaries=entries, **options)
    twice = api.ok("auc", summaries=[*entries, again, entries[2]], **options)
    assert codes(twice) == {"repeated_summaries"}
    assert twice | {"notes": []} == once
    for change in ({"key": {"c": "b"}}, {"timestamp": "2024-03-30T00:00:01Z"}):
        other = api.ok("auc", summaries=[*entries, entries[0] | change], **options)
        assert other["n_positive"] > once["n_positive"]


@pytest.mark.parametrize(("scores", "frequencies"), [([0.2, 0.9], [1, 1]), ([0, 1], [4000, 30])])
def test_a_summary_that_two_batches_could_give_counts_twice(api, scores, frequencies):
    entries = api.ok("summaries", labels=[0, 1], scores=scores, frequencies=frequencies)
    result = api.ok("auc", summaries=entries["summaries"] * 2)
    assert result["n_positive"] == 2 * frequencies[1]
    assert "repeated_summaries" not in codes(result)


def test_what_a_summary_cannot_keep_is_refused(api, rows):
    few = {"labels": [0, 1, 0], "scores": [1, 2, 3]}
    assert "`clusters`" in api.refused("summaries", **few, clusters=[1, 1, 2])
    assert "follow-up" in api.refused("summaries", **few, times=[1, 2, 9], horizon=3)
    assert "`adjust`" in api.refused("summaries", **few, missing="adjust")
    assert "twice" in api.refused("summaries", **rows, window="hour", rolling=2)


def test_rolling_over_too_many_summaries_is_refused(hourly):
    with Api(max_rows=20_000) as small:
        small.ok("auc", summaries=hourly, window="hour", rolling=2)
        assert "`rolling`" in small.refused("auc", 413, summaries=hourly, window="hour", rolling=48)
