from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.ingest.tables import column
from youden.errors import Unusable
from youden.ingest.time.instants import instants
from youden.ingest.time.offsets import utc_offsets

quick = settings(derandomize=True, max_examples=80, deadline=None, database=None)


def utc(values, zone="Europe/Berlin"):
    times = instants(column(values), ZoneInfo(zone))
    assert times.dtype == "datetime64[s]"
    return times.astype(str).tolist()


@pytest.mark.parametrize(
    "text",
    [
        "2024-01-31T13:05:00Z",
        "2024-01-31t13:05:00.999999999z",
        "2024-01-31T14:05:00+01:00",
        "2024-01-31 14:05:00,5 +0100",
        "2024-01-31 08:05:00-05",
        "2024-01-31 18:35+05:30",
        "2024-01-31 13:05:00 UTC",
        "2024-01-31T14:05+01:00[Europe/Paris]",
        " 2024-01-31 14:05 ",
        "2024/1/31 14:05",
        "20240131T130500Z",
        "31.01.2024 14:05",
        "31.01.24 14:05",
        "1/31/24 14:05",
        "01-31-24 14:05",
        "20240131 14:05:00",
        "31jan2024 14:05:00",
        "31JAN2024:14:05:00",
        "31JAN24:14:05:00.000",
        "31/Jan/2024:13:05:00 +0000",
        "31-JAN-24 02.05.00.000000 PM",
        "2024-01-31-14.05.00.000000",
        "Wed Jan 31 14:05:00 2024",
        "Wed Jan 31 13:05:00 UTC 2024",
        "1/31/2024 2:05 PM",
        "1/31/2024, 2:05:00\N{NARROW NO-BREAK SPACE}PM",
        "31-Jan-2024 14:05",
        "31-JAN-24 14:05",
        "January 31st, 2024 at 2:05 p.m.",
        "Wed, 31 Jan 2024 13:05:00 GMT",
    ],
)
def test_spellings_of_one_instant(text):
    assert utc([text]) == ["2024-01-31T13:05:00"]
    assert utc([text, "NA", None, "2024-07-01"]) == [
        "2024-01-31T13:05:00",
        "NaT",
        "NaT",
        "2024-06-30T22:00:00",
    ]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (pa.array([-1, None], pa.timestamp("ns", "Asia/Tokyo")), ["1969-12-31T23:59:59", "NaT"]),
        ([datetime(2050, 7, 1, 12)], ["2050-07-01T10:00:00"]),
        (pa.array([date(2024, 1, 2)], pa.date64()), ["2024-01-01T23:00:00"]),
        (pa.array(["2024-01-02", None]).dictionary_encode(), ["2024-01-01T23:00:00", "NaT"]),
        (["1/2/2024", "13/2/2024"], ["2024-01-31T23:00:00", "2024-02-12T23:00:00"]),
        (["1/2/2024", "1/13/2024"], ["2024-01-01T23:00:00", "2024-01-12T23:00:00"]),
        (["01.02.2024"], ["2024-01-31T23:00:00"]),
        (
            ["1/1/2024 12:30 AM", "1/1/2024 12:30 PM"],
            ["2023-12-31T23:30:00", "2024-01-01T11:30:00"],
        ),
        (["2016-12-31T23:59:60Z"], ["2016-12-31T23:59:59"]),
        ([20240131.0, float("nan")], ["2024-01-30T23:00:00", "NaT"]),
        (["31/01/24", "1/02/24"], ["2024-01-30T23:00:00", "2024-01-31T23:00:00"]),
        (["31/01/24", "31/12/99"], ["2024-01-30T23:00:00", "1999-12-30T23:00:00"]),
        (["2024-02", "2024m2", "02/2024", "FEB2024", "1feb2024"], ["2024-01-31T23:00:00"] * 5),
        (pa.array([1706709900000]).view(pa.date64()), ["2024-01-31T13:05:00"]),
        (["20240131"], ["2024-01-30T23:00:00"]),
        ([float("nan")], ["NaT"]),
        (["", "NA"], ["NaT", "NaT"]),
    ],
)
def test_columns(values, expected):
    assert utc(values) == expected


@pytest.mark.parametrize(
    "number",
    [
        1706706300,
        1706706300.75,
        1706706300999,
        1706706300999.0,
        1706706300999999,
        1706706300999999999,
        20240131140500,
        202401311405,
    ],
)
def test_numbers_are_times_however_they_are_typed(number):
    for values in ([number, None], [str(number), "NA"], [Decimal(str(number)), None]):
        assert utc(values) == ["2024-01-31T13:05:00", "NaT"]


def test_a_unit_reads_any_time():
    times = instants(column([-1.5, 20240131, float("nan")]), ZoneInfo("Asia/Tokyo"), "s")
    assert times.astype(str).tolist() == ["1969-12-31T23:59:58", "1970-08-23T06:15:31", "NaT"]


def test_a_date_whose_midnight_is_skipped_starts_with_its_day():
    assert utc([date(2018, 11, 4)], "America/Sao_Paulo") == ["2018-11-04T03:00:00"]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["1/1/2024", "01/02/2024"], "'01/02/2024' in row 2, .* day/month or month/day"),
        (["13/1/2024", "1/13/2024"], "row 2, which has day and month in another order"),
        (["24/01/30"], "year may come first or last"),
        (["24/01/30", "24/02/01", "2024-01-01"], "year may come first or last"),
        (["2024-13"], "not a real date"),
        (["24-01-31"], "year may come first or last"),
        (["2024-10-27 01:59", "2024-10-27 02:30"], "row 2, which happens twice or not at all"),
        (["2024-03-31 02:30"], "not at all in Europe/Berlin"),
        (["2023-02-29"], "not a real date"),
        (["2024-01-31 13:05 PM"], "not a real date"),
        (["31-Foo-2024"], "not a real date"),
        (["2024-01-31 14:05 EST"], "not a time in a known form"),
        (["45322"], "bare number, .* `timestamp_unit`"),
        ([1706706300, 1706706300000], "row 2, which is a bare number"),
        ([1706706300, 0], "row 2, which is a bare number"),
        ([float("inf")], "bare number"),
        (pa.array([2**64 - 1], pa.uint64()), "bare number"),
        ([20240131, 20240132], "bare number"),
        ([2024013114], "seconds or a date and hour"),
        (["2024-01-31", "1706706300"], "row 2, which is a bare number among dates"),
        (["1706706300", "soon"], "row 2, which is not a time"),
        (["9999-12-31"], "outside the years"),
        (pa.array([2**62], pa.timestamp("s")), "outside the years"),
    ],
)
def test_unusable_times(values, message):
    with pytest.raises(Unusable, match=message):
        utc(values)


@quick
@given(
    st.datetimes(datetime(1000, 1, 1), datetime(9998, 1, 1)),
    st.sampled_from(["%Y/%m/%d %H:%M:%S", "%d.%m.%Y %H:%M:%S.%f", "%b %d, %Y %I:%M:%S %p"]),
)
def test_written_times_come_back(moment, form):
    assert utc([moment.strftime(form)], "UTC") == [moment.isoformat(timespec="seconds")]


@pytest.mark.parametrize("zone", ["America/New_York", "Australia/Lord_Howe", "Pacific/Apia"])
@pytest.mark.parametrize("fold", [0, 1])
def test_offsets_agree_with_zoneinfo(zone, fold):
    start = int(datetime(2011, 1, 1, tzinfo=UTC).timestamp())
    clock = np.arange(start, start + 366 * 86_400, 1800)
    epoch = datetime(1970, 1, 1, tzinfo=ZoneInfo(zone))
    expected = [
        (epoch + timedelta(0, reading)).replace(fold=fold).utcoffset().total_seconds()
        for reading in clock.tolist()
    ]
    assert utc_offsets(clock, ZoneInfo(zone), fold).tolist() == expected


@quick
@given(st.from_regex(r"[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}[ T0-9:+Zpm]{0,9}", fullmatch=True))
def test_any_text_is_a_time_or_a_refusal(text):
    try:
        assert utc([text]) != ["NaT"]
    except Unusable as refusal:
        assert "row 1" in str(refusal)  # noqa: PT017
