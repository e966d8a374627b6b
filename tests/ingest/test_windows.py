"""Windows of any length, and rolling ones."""

from datetime import UTC, datetime
from itertools import pairwise

import numpy as np
import pytest

from tests.support import Api, binormal_rows
from youden.data.budget import Budget
from youden.ingest.time.windows import Windows
from youden.schemas.grouping import Grouped

HOUR = 3600


def windows(window, zone="UTC"):
    return Windows.of(Grouped(window=window, timezone=zone))


def instant(text):
    return int(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp())


@pytest.mark.parametrize(
    ("window", "start", "end"),
    [
        ("30s", "2024-05-15T14:20:30", "2024-05-15T14:21"),
        ("15min", "2024-05-15T14:15", "2024-05-15T14:30"),
        ("6h", "2024-05-15T12:00", "2024-05-15T18:00"),
        ("6 hours", "2024-05-15T12:00", "2024-05-15T18:00"),
        ("1D", "2024-05-15", "2024-05-16"),
        ("7d", "2024-05-13", "2024-05-20"),
        ("2mo", "2024-05-01", "2024-07-01"),
        ("quarter", "2024-04-01", "2024-07-01"),
        ("10y", "2020-01-01", "2030-01-01"),
    ],
)
def test_bounds(window, start, end):
    assert windows(window).bounds(instant("2024-05-15T14:20:45")) == (instant(start), instant(end))


@pytest.mark.parametrize("window", ["15m", "5ms", "0h", "1.5h", "-1d", "", "101y", "h\n"])
def test_other_windows_are_refused(api, window):
    assert "`window`" in api.refused("auc", labels=[0], scores=[0], timestamps=[0], window=window)


@pytest.mark.parametrize(
    ("window", "day", "hours"),
    [
        ("6h", "2024-03-10T05:00", [5, 6, 6]),
        ("6h", "2024-11-03T04:00", [7, 6, 6]),
        ("2h", "2024-03-10T05:00", [2, 1, 2]),
        ("30min", "2024-11-03T05:00", [0.5] * 5),
        ("24h", "2024-11-03T04:00", [25, 24]),
    ],
)
def test_lengths_when_new_york_changes_its_clock(window, day, hours):
    first = instant(day)
    starts = windows(window, "America/New_York").starts(
        first, first + int(sum(hours) * HOUR), Budget()
    )
    assert (np.diff(starts) / HOUR).tolist() == hours


@pytest.mark.parametrize("window", ["15min", "45min", "hour", "90min", "7h", "day", "3d", "month"])
@pytest.mark.parametrize(
    ("zone", "change"),
    [
        ("America/New_York", "2024-03-10T07:00"),
        ("America/New_York", "2024-11-03T06:00"),
        ("America/St_Johns", "2006-10-29T02:31"),
        ("Australia/Lord_Howe", "2024-04-06T15:00"),
        ("Pacific/Apia", "2011-12-30T10:00"),
    ],
)
def test_windows_tile_time(window, zone, change):
    cut, middle = windows(window, zone), instant(change)
    starts = cut.starts(middle - 30 * HOUR, middle + 30 * HOUR, Budget())
    for start, end in pairwise([*starts, cut.bounds(starts[-1])[1]]):
        for inside in (start, (start + end) // 2, end - 1):
            assert cut.bounds(inside) == (start, end)


@pytest.mark.parametrize(("window", "hours"), [("hour", 1), ("6h", 6)])
def test_a_rolling_result_is_that_of_the_rows_that_it_covers(api, window, hours):
    rng = np.random.default_rng(0)
    labels, scores = binormal_rows(300, 1)
    number = rng.choice([0, 1, 2, 4, 5, 9, 30], 300)
    times = instant("2024-01-01") + number * hours * HOUR + rng.integers(HOUR, size=300)
    site, device = rng.choice(["b", "a"], 300), rng.choice(["x", "y"], 300)
    site[number == 1] = "a"
    rows = {"labels": labels, "scores": scores}
    result = api.ok(
        "auc",
        **rows,
        groups={"site": site, "device": device},
        timestamps=[None, *times[1:]],
        window=window,
        rolling=3,
    )
    groups = result.pop("groups")
    assert result == api.ok("auc", **rows)
    assert len(groups) == 2 * (7 + 6) + 1
    for group in groups:
        key, chosen = group["key"], np.arange(300) == 0
        if key["window"] is not None:
            own = (instant(key["window"]) - instant("2024-01-01")) // (hours * HOUR)
            chosen = ~chosen & (site == key["site"]) & (device == key["device"])
            chosen &= (own - 3 < number) & (number <= own)
        assert group["result"] == api.ok("auc", labels=labels[chosen], scores=scores[chosen])


def test_rolling_work_is_bounded():
    rows = {"labels": [0, 1] * 50, "scores": [0] * 100, "timestamps": list(range(100))}
    with Api(max_rows=1000) as api:
        assert api.ok("auc", **rows, window="1s", timestamp_unit="s", rolling=10)["groups"]
        refusal = api.refused("auc", 413, **rows, window="1s", timestamp_unit="s", rolling=11)
    assert "`rolling`" in refusal
