"""What holds for every format."""

import gzip
import random
from contextlib import suppress
from functools import partial

import pyarrow as pa
import pytest

from tests.ingest.tables import arrow_bytes, damaged, limited, parquet_bytes, read, xlsx_bytes
from youden.errors import Refusal, TooLarge, UnknownFormat, Unparseable, Unusable
from youden.ingest.formats import XLSX, MissingColumn

TABLE = pa.table({"label": pa.array(["a", "b", "a"]).dictionary_encode(), "score": [0.5, None, 2]})
BODIES = {
    "text/csv": b'label,score\n"a",0.5\nb,\na,2\n',
    "text/tab-separated-values": b"label\tscore\na\t0.5\nb\t\na\t2\n",
    "application/vnd.apache.arrow.stream": arrow_bytes(TABLE, rows=2),
    "application/vnd.apache.arrow.file": arrow_bytes(TABLE, pa.ipc.new_file, compression="lz4"),
    "application/vnd.apache.parquet": parquet_bytes(TABLE),
    "application/x-ndjson": b'{"label":"a","score":0.5}\n{"label":"b"}\n{"label":"a","score":2}\n',
    XLSX: xlsx_bytes(data=[["label", "score"], ["a", 0.5], ["b"], ["a", 2]]),
}
each_format = pytest.mark.parametrize("media_type", BODIES)


@each_format
def test_one_table(media_type):
    body = BODIES[media_type]
    assert read(body, media_type, budget=limited(max_rows=3)) == TABLE.to_pydict()
    assert read(body, None) == read(gzip.compress(body), media_type) == TABLE.to_pydict()
    assert read(body, media_type, {"score": "number", "SCORE": "key"}) == {
        "score": [0.5, None, 2],
        "SCORE": ["0.5", None, "2"],
    }


@each_format
def test_refusals(media_type):
    body = BODIES[media_type]
    with pytest.raises(MissingColumn, match="no column 'risk'") as refusal:
        read(body, media_type, {"label": "label", "risk": "number"})
    assert refusal.value.columns == ["label", "score"]
    with pytest.raises(TooLarge, match="YOUDEN_MAX_ROWS"):
        read(body, media_type, budget=limited(max_rows=2))
    with pytest.raises(TooLarge, match="YOUDEN_MAX_COLUMNS"):
        read(body, media_type, budget=limited(max_columns=1))
    with pytest.raises(Unparseable, match="empty"):
        read(b"", media_type)


@pytest.mark.parametrize("media_type", [name for name in BODIES if not name.startswith("text/")])
def test_another_format_sent_as_csv_is_named(media_type):
    with pytest.raises(UnknownFormat, match=media_type):
        read(BODIES[media_type], "text/csv")


def test_other_slips():
    with pytest.raises(UnknownFormat, match="is an image, not a table") as refusal:
        read(b"\x89PNG\r\n\x1a\n")
    assert refusal.value.remedy is None
    with pytest.raises(Unusable, match="`sheet` applies only"):
        read(BODIES["text/csv"], sheet="one")


@pytest.mark.parametrize("write", [parquet_bytes, partial(arrow_bytes, new=pa.ipc.new_file)])
@pytest.mark.parametrize("rows", [1, 3, 3000])
def test_files_joined_by_cat_are_refused(write, rows):
    first = pa.table({"label": [1] * rows, "score": [0.5] * rows})
    second = pa.table({"label": [0] * 3, "score": [0.25] * 3})
    with pytest.raises(Unparseable, match="joined end to end"):
        read(write(first) + write(second), None)


@pytest.mark.parametrize("write", [parquet_bytes, arrow_bytes])
def test_what_a_type_declares_survives(write):
    period = {"ARROW:extension:name": "pandas.period", "ARROW:extension:metadata": '{"freq": "M"}'}
    levels = pa.DictionaryArray.from_arrays([2, 0, 2], ["3", "2", "1"], ordered=True)
    fields = [pa.field("month", pa.int64(), metadata=period), pa.field("score", levels.type)]
    table = pa.table([[648, 649, 648], levels], pa.schema(fields))
    assert read(write(table), None, {"month": "key", "score": "number"}) == {
        "month": ["2024-01", "2024-02", "2024-01"],
        "score": [3, 1, 3],
    }


def test_runs_and_dates_with_a_time_of_day():
    runs = pa.RunEndEncodedArray.from_arrays([2, 3], ["a", "b"])
    days = pa.array([0, 3_600_000, 0]).view(pa.date64())
    body = arrow_bytes(pa.table({"label": runs, "at": days}))
    found = read(body, None, {"label": "label", "at": "key"})
    assert found["label"] == ["a", "a", "b"]
    assert found["at"][1] == "1970-01-01T01:00:00"


@each_format
def test_damage_gives_a_table_or_a_refusal(media_type):
    rng = random.Random(0)
    for _ in range(200):
        with suppress(Refusal):
            table = read(damaged(BODIES[media_type], rng), media_type)
            assert len(table["label"]) == len(table["score"])
