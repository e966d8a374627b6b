"""The functions of the package, on the arrays and frames that people have."""

import io
import json
import pickle
import subprocess
import sys
from datetime import date, datetime, timedelta, timezone

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import youden
from youden.analyses.shared.endpoint import ROWS
from youden.python.arrays import flat_column

Y, P = np.array(ROWS["labels"]), np.array(ROWS["scores"])
SHUFFLED = [3, 1, 4, 0, 5, 9, 2, 6, 8, 7]
DAYS = np.datetime64("2024-01-27") + np.arange(10)


@pytest.fixture(params=["local", "client"])
def door(request):
    return youden if request.param == "local" else request.getfixturevalue("client")


@pytest.mark.parametrize(
    ("labels", "scores"),
    [
        (tuple(Y), iter(P.tolist())),
        (Y.astype(bool), P.astype(np.float32)),
        (Y.astype(">i4"), P.astype(np.longdouble)),
        (Y[:, None], np.column_stack([1 - P, P])[:, 1]),
        (Y[::-1], P[::-1].astype(np.float16)),
        (Y.astype(object), P.astype(object)),
        (Y.astype(str), np.ma.array(P)),
        ([0.0, 0, 0, 1, "0", 1, 0, 1, "1", 1], P),
        (pd.Series(Y, index=SHUFFLED), pd.Series(P, dtype="Float64")),
        (pd.Categorical(Y), pd.Series(P).astype(pd.SparseDtype(float))),
        (pd.Index(Y), pd.DataFrame({"p": P})),
        (pl.Series(Y), pl.Series(P)),
        (pl.Series(Y.astype(str)).cast(pl.Categorical), P),
        (pa.array(Y), pa.chunked_array([P[:3], P[3:]])),
    ],
)
def test_arrays(labels, scores):
    assert youden.auc(labels=labels, scores=scores)["auc"] == youden.auc(**ROWS)["auc"]


@pytest.mark.parametrize(
    "scores",
    [
        [None, *P[1:]],
        [pd.NA, *P[1:]],
        np.r_[np.nan, P[1:]],
        np.ma.array(P, mask=np.arange(10) == 0),
        pd.array([None, *P[1:]], dtype="Float64"),
        pl.Series([None, *P[1:]]),
    ],
)
def test_missing_values(door, scores):
    result = door.auc(labels=Y, scores=scores, missing="drop")
    assert result["auc"] == youden.auc(labels=Y[1:], scores=P[1:])["auc"]
    with pytest.raises(youden.Refusal, match="missing value"):
        door.auc(labels=Y, scores=scores)


@pytest.mark.parametrize(
    "wrap", [np.asarray, pa.array, lambda v: pd.Series(v, copy=False), pl.Series]
)
def test_contiguous_numbers_are_not_copied(wrap):
    assert np.shares_memory(flat_column(wrap(P), "scores").chunk(0).to_numpy(), P)


@pytest.mark.parametrize(
    "times",
    [
        DAYS,
        DAYS.astype("datetime64[h]"),
        DAYS.tolist(),
        pd.Series(DAYS).dt.tz_localize("UTC"),
        pd.PeriodIndex(DAYS, freq="D"),
        pl.Series(DAYS),
    ],
)
def test_times(door, times):
    groups = door.auc(**ROWS, timestamps=times, window="month")["groups"]
    assert [group["key"]["window"][:7] for group in groups] == ["2024-01", "2024-02"]


def test_periods_and_missing_keys_name_groups(door):
    months = pd.Series([*pd.PeriodIndex(DAYS[:9], freq="M"), pd.NaT], dtype="period[M]")
    groups = door.auc(**ROWS, groups={"month": months})["groups"]
    assert [group["key"]["month"] for group in groups] == ["2024-01", "2024-02", None]


def test_bands_name_groups(door):
    groups = door.auc(**ROWS, groups={"band": pd.cut(pd.Series(P * 20), [0, 2, 10, 20])})["groups"]
    assert {group["key"]["band"] for group in groups} == {"(0, 2]", "(2, 10]", "(10, 20]"}


def test_times_of_several_kinds_each_keep_their_meaning():
    east = timezone(timedelta(hours=5))
    times = [date(2024, 1, 1)] * 8 + [datetime(2024, 1, 1, 7), datetime(2024, 1, 1, 9, tzinfo=east)]
    groups = youden.auc(**ROWS, timestamps=times, window="hour", timezone="Asia/Tokyo")["groups"]
    assert [group["key"]["window"][11:13] for group in groups] == ["00", "07", "13"]


def test_another_frame_as_the_baseline(door):
    frame = pd.DataFrame({"label": Y, "score": P})
    expected = youden.compare(**ROWS, baseline={"labels": Y[2:], "scores": P[2:]})
    assert door.compare(frame, baseline=frame[2:]) == expected


def test_an_ordered_scale_is_read_in_its_order(door):
    grades = pd.cut(P, [0, 0.3, 0.6, 1], labels=["low", "mid", "high"])
    assert door.auc(labels=Y, scores=grades) == youden.auc(labels=Y, scores=grades.codes)


@pytest.mark.parametrize("make", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_frames(door, make):
    sites = list("ababababab")
    result = door.auc(
        make({"Y": Y, "p": P, "site": sites}), label_column="y", score_column="p", group_by="site"
    )
    assert result == youden.auc(**ROWS, groups={"site": sites})


def test_unused_columns_are_never_read(door):
    frame = pd.DataFrame({0: Y, 1: P, "junk": [object(), 1j] * 5, "z": P * 1j}, index=SHUFFLED)
    assert door.auc(frame, label_column=0, score_column=1) == youden.auc(**ROWS)
    with pytest.raises(youden.Refusal, match="'0', '1', 'junk', 'z'"):
        door.auc(frame)


def test_a_column_of_probability_vectors(door):
    frame = pd.DataFrame({"label": Y, "p": list(np.column_stack([1 - P, P]))})
    assert door.auc(frame, score_column="p[1]") == youden.auc(**ROWS)


def test_paths_folders_and_open_files(door, tmp_path):
    frame = pd.DataFrame({"label": Y, "score": P, "site": list("ababababab")})
    frame.to_parquet(tmp_path / "parts", partition_cols=["site"])
    (tmp_path / "parts/_SUCCESS").touch()
    (tmp_path / "parts/site=a/.part.crc").write_bytes(b"crc")
    frame.to_csv(tmp_path / "rows.csv.gz")
    expected, text = youden.auc(frame, group_by="site"), frame.to_csv()
    for table in (
        tmp_path / "parts",
        str(tmp_path / "rows.csv.gz"),
        io.StringIO(text),
        text.encode(),
        [frame[:4], frame[4:]],
    ):
        assert door.auc(table, group_by="site") == expected


def test_options_from_numpy(door):
    result = door.roc(**ROWS, at_fpr=np.array([0.2, 0.4]), confidence_level=np.float32(0.75))
    assert result == youden.roc(**ROWS, at_fpr=[0.2, 0.4], confidence_level=0.75)
    assert door.roc(**ROWS, max_points=np.int64(3), positive_label=Y[3])["positive_label"] == "1"
    assert door.thresholds(**ROWS, expected=np.False_)["expected"] is None


def test_data_that_is_no_table_keeps_its_scores_type_and_order(door):
    narrow = np.float32([0.7, 0.7, 0.9, 0.2])
    assert float(narrow[0]) < 0.7
    found = door.measures(positive_scores=narrow, negative_scores=narrow[::3], threshold=0.7)
    assert found["confusion_matrix"] == {"tp": 3, "fp": 1, "fn": 1, "tn": 1}
    rows = {"labels": [1, 1, 1, 0], "scores": narrow}
    found = door.compare(**rows, baseline=rows, measure="sensitivity", threshold=0.7)
    assert (found["estimate"]["value"], found["difference"]["value"]) == (1, 0)

    for levels in ([3, 1, 2], ["mid", "high", "highest"]):
        grades = pd.Categorical(levels, levels, ordered=True)
        assert door.auc(positive_scores=grades[1:], negative_scores=grades[:1])["auc"]["value"] == 1


def test_json_can_say_that_its_scores_were_float32(api):
    rows = {"labels": [1, 0], "scores": [0.699999988079071, 0.1], "threshold": 0.7}
    assert api.ok("measures", **rows)["sensitivity"]["value"] == 0
    assert api.ok("measures", **rows, single_precision=True)["sensitivity"]["value"] == 1
    model = {side: {"mean": 0, "sd": 1} for side in ("positive", "negative")}
    assert "single_precision" in api.refused("auc", binormal=model, single_precision=True)


def test_nested_data(door):
    histogram = {
        "edges": np.linspace(0, 1, 3),
        "positive": {"counts": np.array([1, 4])},
        "negative": {"counts": (3, 2)},
    }
    assert door.auc(histogram=histogram)["auc"]["value"] == pytest.approx(0.7)
    baseline = {"labels": pd.Series(Y), "scores": np.r_[-np.inf, P[:0:-1]]}
    compared = door.compare(**ROWS, baseline=baseline)
    assert compared["baseline_estimate"]["value"] == youden.auc(**baseline)["auc"]["value"]
    stored = door.summaries(**ROWS)["summaries"]
    assert door.auc(summaries=stored)["auc"] == youden.auc(**ROWS)["auc"]


def test_a_group_may_have_a_field_s_name(door):
    groups = door.auc(**ROWS, groups={"scores": Y * 0})["groups"]
    assert groups[0]["result"]["auc"] == youden.auc(**ROWS)["auc"]


@pytest.mark.parametrize(
    ("tables", "arguments", "message"),
    [
        ((Y, P), {}, "labels=y, scores=p"),
        ((Y,), {}, "first argument is a table"),
        ((pd.Series(Y),), {}, "first argument is a table"),
        ((pl.Series(Y),), {}, "first argument is a table"),
        ((pl.LazyFrame(ROWS),), {}, "Collect"),
        (("absent.csv",), {}, "'absent.csv' cannot be read"),
        ((ROWS,), {"labels": Y}, "Use `label_column`"),
        (({"label": Y, "score": P[1:]},), {}, "differ in length"),
        ((), {"labels": Y, "scores": np.ones((10, 2))}, r"predict_proba\(X\)\[:, 1\]"),
        ((), {"labels": Y, "scores": [[0.1, 0.9]] * 10}, "predict_proba"),
        ((), {"labels": "y", "scores": P}, "`labels` is of the type str"),
        ((), {"labels": Y, "scores": P * 1j}, "complex128"),
        ((), ROWS | {"times": DAYS - DAYS[0], "horizon": 5}, "duration"),
        ((), {"labels": Y, "scores": np.float64(1)}, "single value"),
        ((), {"labels": Y, "scores": P[1:]}, "has 9 values"),
        ((), {"labels": [], "scores": []}, "no rows"),
        ((), ROWS | {"groups": Y}, "dict of arrays"),
        ((), ROWS | {"max_fp": 0.1}, "Did you mean `max_fpr`"),
        ((), ROWS | {"max_fpr": object()}, "`max_fpr` should be"),
        ((), ROWS | {"label_column": "y"}, "is for a table"),
    ],
)
def test_refusals(door, tables, arguments, message):
    with pytest.raises(youden.Refusal, match=message) as raised:
        door.auc(*tables, **arguments)
    assert raised.value.code == "unusable_data"


def test_a_result_is_plain_data():
    result = youden.roc(labels=[1, 1], scores=[0.2, 0.4])
    assert json.loads(json.dumps(result, allow_nan=False)) == result
    assert result["auc"]["value"] is None
    copy = pickle.loads(pickle.dumps(result))
    assert (copy, repr(copy)) == (result, repr(result))


def test_printing_shows_notes_and_keeps_names_inert():
    result = youden.auc(**ROWS, groups={"<i>": ["<script>\x1b[2J"] * 3 + ["b"] * 7})
    assert "0.8800" in repr(result)
    assert "one_class" in repr(result)
    assert "\x1b" not in repr(result)
    assert "one_class" in result._repr_html_()
    assert "&lt;script&gt;" in result._repr_html_()
    assert "<script>" not in result._repr_html_()
    assert "<i>" not in result._repr_html_()


def test_saving(door, tmp_path):
    result = door.roc(**ROWS)
    starts = {
        "json": b"{",
        "csv": b"fpr,",
        "PNG": b"\x89PNG",
        "parquet": b"PAR1",
        "arrow": b"ARROW1",
    }
    for suffix, start in starts.items():
        result.save(tmp_path / f"roc.{suffix}")
        assert (tmp_path / f"roc.{suffix}").read_bytes().startswith(start)
    (tmp_path / "roc.html").write_text("kept")
    for name in ("roc.html", "roc", "absent/roc.json"):
        with pytest.raises(youden.Refusal):
            result.save(tmp_path / name)
    assert (tmp_path / "roc.html").read_text() == "kept"
    assert len([*tmp_path.iterdir()]) == len(starts) + 1


def test_importing_is_light():
    code = """
import sys, youden
assert not {"numpy", "pyarrow", "pydantic"} & sys.modules.keys()
print(youden.auc(labels=[0, 0, 1, 0, 1, 1], scores=range(6)))
heavy = {"fastapi", "matplotlib", "httpx", "scipy.optimize", "scipy.sparse", "scipy.stats"}
sys.exit(str(heavy & sys.modules.keys()) if heavy & sys.modules.keys() else 0)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
