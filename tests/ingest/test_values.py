"""A value means the same in every format, type and spelling."""

import io
import unicodedata
from dataclasses import replace
from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pytest

from tests.ingest.tables import column, floats, read
from tests.support import ARROW, dataset, to_arrow
from youden.data.budget import Budget
from youden.data.grouping import Grouping
from youden.data.groups import Groups
from youden.errors import Unusable
from youden.ingest import cells
from youden.ingest.formats.media_types import PARQUET
from youden.ingest.keys import read_dimensions
from youden.schemas.data import Reading
from youden.stats.core.sample import Sample

ROWS = {"labels": [0, 1, 0, 1], "scores": [1, 2, 4, 3]}
COMPOSED, DECOMPOSED = (unicodedata.normalize(form, "Zürich") for form in ("NFC", "NFD"))


def ordered(indices, levels):
    return pa.DictionaryArray.from_arrays(pa.array(indices, "int8"), pa.array(levels), ordered=True)


@pytest.mark.parametrize(
    ("levels", "expected"),
    [
        (["3", "2", "1"], [3, 1, None, 2]),
        ([30, 20, 10], [3, 1, None, 2]),
        (["low", "mid", "high"], [3, 1, None, 2]),
        (["None", "1", "2"], [3, 1, None, 2]),
        (["-", "+", "++"], [3, 1, None, 2]),
        (["low", "high", "NA"], [None, 1, None, 2]),
        (["0", "2.5", "10"], [10, 0, None, 2.5]),
        ([{"left": 0}, {"left": 5}, {"left": 9}], [3, 1, None, 2]),
    ],
)
def test_an_ordered_scale_ranks_as_it_declares(levels, expected):
    assert floats(column(ordered([2, 0, None, 1], levels))) == expected


def test_the_parts_of_an_ordered_scale_must_agree():
    whole = ordered([0], ["low", "mid", "high"])
    assert floats(column(pa.chunked_array([ordered([1], ["low", "high"]), whole]))) == [3, 1]
    for levels in (["high", "low"], ["low", "top"]):
        with pytest.raises(Unusable, match="declare different levels"):
            cells.numbers(column(pa.chunked_array([whole, ordered([0], levels)])))


@pytest.mark.parametrize(
    "frequency",
    ["Y", "Q", "Q-MAR", "M", "2M", "D", "h", "min", "s", "ms"]
    + [f"W-{day}" for day in ("MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN")],
)
def test_periods_are_named_as_in_pandas_own_csv(frequency):
    periods = pd.Series([*pd.period_range("1969-12-31 14:05", periods=9, freq=frequency), None])
    periods = periods.astype(f"period[{frequency}]")
    frame = pd.DataFrame({"p": periods, "other": 0})
    expected = read(frame.to_csv(index=False), wanted={"p": "key"})
    assert len(set(expected["p"])) == 10
    assert read(frame.to_parquet(), PARQUET, {"p": "key"}) == expected


@pytest.mark.parametrize(
    "keys",
    [
        [1.0, 1.0, -20.0, None],
        [0.5, 0.5, 2.0, 1e-05],
        [True, True, False, False],
        [date(2024, 1, 31)] * 4,
        [datetime(2024, 1, 31)] * 4,
        [datetime(2024, 1, 31), datetime(2024, 1, 31, 14, 5, 0, 250_000)] * 2,
        [datetime(2024, 1, 31, tzinfo=UTC)] * 4,
    ],
)
def test_a_frame_s_keys_are_the_same_in_csv_and_arrow(api, keys):
    frame = pd.DataFrame({"label": ROWS["labels"], "score": ROWS["scores"], "g": keys})
    as_csv = api.table("auc", frame.to_csv(index=False).encode(), group_by="g")
    assert as_csv == api.table("auc", to_arrow(frame), ARROW, group_by="g")


def test_composed_and_decomposed_text_is_one_name(api):
    mixed, alike = ([COMPOSED, other, "Bern", "Bern"] for other in (DECOMPOSED, COMPOSED))
    assert api.ok("auc", **ROWS, groups={"g": mixed}) == api.ok("auc", **ROWS, groups={"g": alike})
    assert api.ok("auc", **ROWS, clusters=mixed) == api.ok("auc", **ROWS, clusters=alike)
    labelled = api.ok("auc", labels=mixed, scores=[4, 3, 2, 1], positive_label=DECOMPOSED)
    assert labelled["auc"]["value"] == 1
    table = to_arrow({"label": ROWS["labels"], "score": ROWS["scores"], "site": mixed})
    split = api.table("compare", table, ARROW, split_column="site", baseline_value=DECOMPOSED)
    assert split["difference"]["value"] == -1
    summaries = [
        {"summary": api.ok("summaries", labels=[0, 1], scores=[0, top])["summary"], "key": key}
        for top, key in ((1, {"g": COMPOSED}), (2, {"g": DECOMPOSED}))
    ]
    merged = api.ok("auc", summaries=summaries, group_by=["g"])
    assert [group["key"] for group in merged["groups"]] == [{"g": COMPOSED}]


def test_labels_as_numpy_saves_them(api):
    text = io.BytesIO()
    np.savetxt(
        text, np.transpose([*ROWS.values()]), delimiter=",", header="label,score", comments=""
    )
    assert api.table("auc", text.getvalue()) == api.ok("auc", **ROWS)


@pytest.mark.parametrize("spelling", ["#NULL!", ".a", ".Z", "._"])
def test_missing_values_of_spss_stata_and_sas(api, spelling):
    table = f"label,score\n0,1\n1,2\n{spelling},3\n0,{spelling}\n".encode()
    assert api.table("auc", table, missing="drop")["n_dropped"] == 2


@pytest.mark.parametrize("values", [[1, 1, None, 0, 0, 0, 1], ["1", "1", "", "0", "0", "0", "1"]])
def test_runs_read_as_their_rows(values):
    runs = pc.run_end_encode(pa.array(values), run_end_type=pa.int16())
    parts = pa.chunked_array([runs[:1], runs[1:4], runs[4:4], runs[4:]])
    table = read(to_arrow({"label": parts, "score": parts}), ARROW)
    assert table["score"] == [1, 1, None, 0, 0, 0, 1]
    assert table["label"] == ["1", "1", None, "0", "0", "0", "1"]


def test_many_classes_have_a_limit_of_their_own():
    labels = column(np.arange(100_000) % 1000)
    assert len(cells.categories(labels, "label", most_labels=1000).names) == 1000
    with pytest.raises(Unusable, match="at most 999 classes"):
        cells.categories(labels, "label", most_labels=999)


@pytest.mark.parametrize(("distinct", "prefix"), [(100_000, "x"), (100_000, " é"), (20, "x")])
def test_long_identifiers_take_no_more_than_is_reserved(distinct, prefix):
    ids = column([f"{prefix}{row % distinct:0200}" for row in range(100_000)])
    pool = pa.proxy_memory_pool(own := pa.default_memory_pool())
    pa.set_memory_pool(pool)
    try:
        cells.codes(ids)
    finally:
        pa.set_memory_pool(own)
    reserved = cells.bytes_to_encode(ids) + 48 * 100_000
    assert pool.max_memory() <= reserved
    assert (reserved < ids.values.nbytes) == (distinct == 20)


def test_keys_are_reserved_as_often_as_the_reply_repeats_them():
    reserved = []
    budget = Budget(reserve=reserved.append)
    keys = {f"k{index}": column(["x" * 1000] * 500) for index in range(15)}
    dimensions = read_dimensions(keys | {"id": column(np.arange(500))}, None, Reading(), budget)
    data = dataset(Sample(np.ones(1, bool), np.ones(1)))
    assert len(list(Groups(Grouping(dimensions), lambda rows: replace(data), budget))) == 500
    assert sum(reserved) > 3 * 500 * 15_000
