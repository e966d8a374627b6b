"""The flat table of a reply."""

import copy
import csv
import io
import json
from typing import NotRequired

import numpy as np
import pyarrow as pa
import pytest

import youden
from tests.support import ARROW, to_json
from youden.analyses.shared.endpoint import ROWS
from youden.data.budget import Budget
from youden.engine.catalogue import endpoint
from youden.engine.flat.layout import layout
from youden.engine.flat.shape import shape_of
from youden.engine.flat.table import FlatTable
from youden.engine.output import TABLES, written
from youden.engine.run import run
from youden.engine.serialization import as_parsed
from youden.python.sources import source_of
from youden.schemas.results import Noted, Part
from youden.stats.inference.intervals import Estimate

SITES = ["a", "b", None, "a", "a", "b", "b", None, "a", "b"]


def test_a_row_for_the_whole_and_for_each_group():
    result = youden.auc(**ROWS, groups={"site": SITES})
    table = result.table()
    assert table.column_names[:5] == ["site", "group", "auc", "auc_lower", "auc_upper"]
    assert table["site"].to_pylist() == [None, "a", "b", None]
    assert table["group"].to_pylist() == [None, 0, 1, 2]
    results = [result, *(group["result"] for group in result["groups"])]
    assert table["auc_lower"].to_pylist() == [each["auc"]["lower"] for each in results]


def test_a_row_for_each_point():
    result = youden.roc(**ROWS, groups={"site": SITES})
    rows = result.table().to_pylist()
    second = result["groups"][1]["result"]
    assert [row["tpr"] for row in rows if row["site"] == "b"] == second["tpr"]
    assert [row["fpr"] for row in rows if row["group"] is None] == result["fpr"]
    assert result.table("result")["auc"][2].as_py() == second["auc"]["value"]
    with pytest.raises(youden.Refusal, match="'points', 'result'"):
        result.table("best")


@pytest.mark.parametrize("name", ["auc", "roc", "thresholds", "calibration", "report"])
def test_the_columns_and_their_types_do_not_depend_on_the_data(name):
    call = getattr(youden, name)
    usual, one_class = call(**ROWS).table(), call(labels=[1, 1], scores=[0.2, 0.6]).table()
    assert set(one_class.schema) <= set(usual.schema)
    assert name == "report" or one_class.schema == usual.schema


class Window(Part):
    start: str
    alarm: bool


class Segment(Part):
    key: dict[str, str | None]
    baseline: Estimate
    alarm: bool
    windows: list[Window]


class Watched(Noted):
    alarm: bool
    margin: NotRequired[float]
    segments: list[Segment]


def test_lists_inside_lists():
    windows = [{"start": "May", "alarm": False}, {"start": "June", "alarm": True}]
    segments = [
        {"key": {"start": "x"}, "baseline": Estimate(0.5), "alarm": True, "windows": windows},
        {"key": {"start": "y"}, "baseline": Estimate(np.inf), "alarm": False, "windows": []},
    ]
    reply = {"alarm": True, "segments": segments, "notes": []}
    table = FlatTable(layout(shape_of(Watched), reply), Budget()).whole().to_pydict()
    assert {name: values for name, values in table.items() if any(values)} == {
        "key_start": ["x", "x", "y"],
        "start": ["May", "June", None],
        "alarm": [False, True, None],
        "baseline": [0.5, 0.5, None],
        "segment_alarm": [True, True, False],
        "overall_alarm": [True, True, True],
    }
    assert table["overall_margin"] == [None] * 3


def test_a_key_gives_way_to_a_column_of_its_name():
    groups = dict.fromkeys(["auc_lower", "group", "key_group"], SITES)
    names = youden.auc(**ROWS, groups=groups).table().column_names
    assert names[:4] == ["key_auc_lower", "key_group", "key_key_group", "group"]


def test_names_stay_text_in_a_spreadsheet(api):
    names = ["=1+1", "+1 x", "-2+3", "@A1", "-5", 'a,"b"\nc', "=1+1", "+1 x", "-2+3", "@A1"]
    body = ROWS | {"groups": {"=cmd": names}, "direction": "lower"}
    text = api.send("auc", to_json(body), headers={"accept": "text/csv"}).text
    rows = list(csv.DictReader(io.StringIO(text)))
    shown = {row["'=cmd"] for row in rows}
    assert shown == {"", "'=1+1", "'+1 x", "'-2+3", "'@A1", "-5", 'a,"b"\nc'}
    assert float(rows[0]["gini"]) < 0
    assert "=1+1" in youden.auc(**body).table()["=cmd"].to_pylist()


@pytest.mark.parametrize("name", ["auc", "roc", "calibration", "thresholds"])
@pytest.mark.parametrize("media_type", TABLES)
def test_writing_leaves_the_reply_as_it_was(name, media_type):
    source = source_of(endpoint(name), (), ROWS | {"groups": {"site": SITES}})
    answer = run(endpoint(name), source, Budget())
    before = copy.deepcopy(answer.reply)
    assert written(answer, media_type, Budget()) == written(answer, media_type, Budget())
    assert as_parsed(answer.reply) == as_parsed(before)


def test_arrow_keeps_the_rest_of_the_reply_in_its_metadata(api):
    stream = api.send("calibration", to_json(ROWS), headers={"accept": ARROW}).content
    table = pa.ipc.open_stream(stream).read_all()
    rest = json.loads(table.schema.metadata[b"youden"])
    assert rest | {"curve": table.to_pydict()} == api.ok("calibration", **ROWS)


def test_a_long_table_is_paid_for_and_comes_in_pieces():
    rows = {"labels": np.arange(40_000) % 2, "scores": np.arange(40_000), "max_points": 0}
    source = source_of(endpoint("roc"), (), rows | {"groups": {"g": ["x" * 500] * 40_000}})
    reserved = []
    answer = run(endpoint("roc"), source, Budget())
    sizes = [*map(len, written(answer, "text/csv", Budget(reserve=reserved.append)))]
    assert sum(reserved) > sum(sizes) > 2 * max(sizes)
