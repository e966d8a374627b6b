"""One table in several parts."""

import gzip
import weakref
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pytest

from tests.ingest.tables import (
    DEFAULTS,
    WANTED,
    arrow_bytes,
    as_lists,
    limited,
    parquet_bytes,
    xlsx_bytes,
)
from youden.errors import TooLarge, Unparseable, Unusable
from youden.ingest import cells
from youden.ingest.formats import MissingColumn, file_batches, read_parts
from youden.ingest.inflate import zstd
from youden.ingest.sources import File
from youden.ingest.time.instants import instants


def file(body, name=None, media_type=None):
    body = body.encode() if isinstance(body, str) else body
    return File(pa.py_buffer(body), media_type, name=name)


def test_formats_types_and_order_may_differ():
    parts = [
        file("label,score\n1,0.7\n"),
        file(b""),
        file("score;label\n0,5;0\n", "b.csv"),
        file("label,score\n"),
        file(parquet_bytes(pa.table({"score": np.float32([0.7]), "label": [1.0]}))),
        pa.table({"label": [0], "score": [3]}),
        pa.table({"label": [None], "score": [None]}),
        file(gzip.compress(b'{"label": "0", "score": 4}'), media_type="application/gzip"),
        file(zstd.compress(b"label\tscore\n1\t5\n"), "c.tsv.zst"),
        file(xlsx_bytes(data=[["label", "score"], [1, 6]])),
    ]
    table = read_parts(parts, WANTED, DEFAULTS)
    assert as_lists(table) == {
        "label": ["1", "0", "1", "0", None, "0", "1", "1"],
        "score": [0.7, 0.5, 0.7, 3, None, 4, 5, 6],
    }
    assert (parts, table.sheet) == ([], "data")


def test_times_of_different_types():
    noon = datetime(2024, 1, 31, 12)
    zoned = pa.array([noon.replace(tzinfo=UTC)], pa.timestamp("ms", "Asia/Tokyo"))
    parts = [pa.table({"at": zoned}), pa.table({"at": [noon]}), file("at\n2024-01-31 12:00\n")]
    times = read_parts(parts, {"at": "time"}, DEFAULTS).columns["at"]
    assert [at.hour for at in instants(times, ZoneInfo("Europe/Berlin")).tolist()] == [12, 11, 11]


def test_a_message_names_the_part_and_its_row():
    good = "label,score\n1,2\n"
    with pytest.raises(Unusable, match=r"'x' in row 2 of part 'b\.csv'"):
        as_lists(read_parts([file(good), file(good + "0,x\n", "b.csv")], WANTED, DEFAULTS))
    with pytest.raises(MissingColumn, match="In part 2: The table has no column 'score'"):
        read_parts([file(good), file("label,risk\n1,2\n")], WANTED, DEFAULTS)
    with pytest.raises(Unparseable, match="no file with anything"):
        read_parts([file(""), file("\n")], WANTED, DEFAULTS)


def test_limits_count_over_all_parts():
    body = gzip.compress(b"label,score\n" + b"1,2\n" * 100)
    for budget in (limited(max_rows=250), limited(max_body_bytes=1000)):
        assert read_parts([file(body)] * 2, WANTED, budget).n_rows == 200
        with pytest.raises(TooLarge):
            read_parts([file(body)] * 3, WANTED, budget)


def test_parts_are_freed_and_tables_not_copied():
    text = np.frombuffer(b"label,score\n1,2\n", np.uint8).copy()
    scores, alive = np.array([0.5]), weakref.ref(text)
    parts = [file(text), file(text)]
    del text
    table = read_parts(parts, WANTED, DEFAULTS)
    assert (table.n_rows, alive()) == (2, None)
    table = read_parts([pa.table({"label": [1], "score": scores})], WANTED, DEFAULTS)
    assert np.shares_memory(cells.numbers(table.columns["score"]), scores)


@pytest.mark.parametrize("body", ["Title\nscore\n2\n", '{"score": 2}\n'])
def test_an_optional_column_may_be_absent(body):
    assert list(read_parts([file(body)], WANTED, DEFAULTS, optional={"label"}).columns) == ["score"]
    table = read_parts(
        [file(body), file("label,score\n1,3\n")], WANTED, DEFAULTS, optional={"label"}
    )
    assert as_lists(table) == {"label": [None, "1"], "score": [2, 3]}


def test_one_part_shows_the_decimal_mark_of_another():
    parts = [file("label;score\n1;1.250\n"), file("label;score\n0;0,5\n")]
    assert as_lists(read_parts(parts, WANTED, DEFAULTS))["score"] == [1250, 0.5]


def test_folders_give_columns():
    body, wanted = "label,score\n1,2\n", WANTED | {"site": "key"}
    paths = ["Site=S%C3%A3o/label=0/a.csv", "site=__HIVE_DEFAULT_PARTITION__/a.csv"]
    table = read_parts([file(body, path) for path in paths], wanted, DEFAULTS)
    assert as_lists(table, wanted) == {"label": ["1", "1"], "score": [2, 2], "site": ["São", None]}


ROWS = pa.table(
    {
        "note": ['two\n"lines"', "one"] * 3000,
        "label": ["a", "b", "c"] * 2000,
        "score": np.arange(6000) / 4,
    }
)
CSV = b"\xef\xbb\xbfA title\n" + ROWS.to_pandas().to_csv(sep=";", decimal=",").encode()
STORED = {
    "a.csv": CSV,
    "a.csv.gz": gzip.compress(CSV),
    "a.jsonl": ROWS.to_pandas().to_json(orient="records", lines=True).encode(),
    "a.parquet": parquet_bytes(ROWS),
    "a.arrows": arrow_bytes(ROWS, rows=100),
    "a.arrow": arrow_bytes(ROWS, pa.ipc.new_file, rows=100),
}


@pytest.mark.parametrize("name", STORED)
def test_a_file_in_batches_gives_the_same_rows(tmp_path, name):
    (tmp_path / name).write_bytes(STORED[name])
    wanted = WANTED | {"site": "key"}
    parts = list(file_batches(tmp_path / name, wanted, 1000, name=f"site=x/{name}"))
    assert max(read_parts([part], wanted, DEFAULTS).n_rows for part in parts) < 2000
    expected = ROWS.drop_columns("note").to_pydict() | {"site": ["x"] * len(ROWS)}
    assert as_lists(read_parts(parts, wanted, DEFAULTS), wanted) == expected
