import io
from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

from tests.ingest.tables import DEFAULTS, limited, parquet_bytes, read, read_table
from youden.errors import TooLarge, Unusable
from youden.ingest.time.instants import instants

PARQUET = "application/vnd.apache.parquet"
KEYS = {"label": "key"}
SMALL = limited(max_body_bytes=2**20)


def encoded(encoding):
    return {"use_dictionary": False, "column_encoding": {"label": encoding}}


@pytest.mark.parametrize("text", [pa.string(), pa.large_string(), pa.string_view()])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"row_group_size": 2, "data_page_version": "2.0", "write_page_checksum": True},
        {"use_dictionary": False, "compression": "zstd"},
        encoded("DELTA_BYTE_ARRAY"),
        encoded("DELTA_LENGTH_BYTE_ARRAY"),
    ],
)
def test_encodings(text, options):
    table = pa.table(
        {
            "other": [{"a": 1, "score": 2}] * 3,
            "score": [Decimal("0.3"), None, Decimal(2)],
            "label": pa.array(["a", None, "b"], text),
        }
    )
    body = parquet_bytes(table, **options)
    assert read(body, PARQUET) == {"label": ["a", None, "b"], "score": [0.3, None, 2]}


@pytest.mark.parametrize("version", ["V1", "V2"])
def test_files_of_another_writer(tmp_path, version):
    path = tmp_path / "rows.parquet"
    rows = "select 'k' || i as label, i / 4 as score from range(3000) t(i)"
    duckdb.sql(f"copy ({rows}) to '{path}' (parquet_version {version})")
    assert read(path.read_bytes(), PARQUET, {"label": "key", "score": "number"}) == {
        "label": [f"k{i}" for i in range(3000)],
        "score": [i / 4 for i in range(3000)],
    }


def test_int96_is_an_instant():
    table = pa.table({"at": [datetime(2024, 1, 1)]})
    body = pa.py_buffer(parquet_bytes(table, use_deprecated_int96_timestamps=True))
    times = read_table(body, PARQUET, {"at": "time"}, DEFAULTS).columns["at"]
    assert instants(times, ZoneInfo("Asia/Tokyo")).tolist() == [datetime(2024, 1, 1)]


def test_probabilities_of_every_class_are_refused():
    with pytest.raises(Unusable, match="positive class's column"):
        read(parquet_bytes(pa.table({"label": [1], "score": [[0.2, 0.8]]})), PARQUET)


@pytest.mark.parametrize(
    ("labels", "options"),
    [
        (np.zeros(200_000), {}),
        (["x" * 2**21], {"compression": "zstd"}),
        (["x" * 10_000] * 500, encoded("DELTA_BYTE_ARRAY")),
    ],
    ids=["runs", "compression", "prefixes"],
)
def test_decoded_size_counts(labels, options):
    with pytest.raises(TooLarge, match="once decoded"):
        read(parquet_bytes(pa.table({"label": labels}), **options), PARQUET, KEYS, SMALL)


def test_a_long_dictionary_entry_is_not_repeated():
    labels = pa.DictionaryArray.from_arrays(np.zeros(50_000, np.int8), ["x" * 100_000])
    body = parquet_bytes(pa.table({"label": labels}), store_schema=False)
    assert parquet.read_schema(io.BytesIO(body)).types == [pa.string()]
    values = read_table(pa.py_buffer(body), PARQUET, KEYS, SMALL).columns["label"].values
    assert (len(values), values.nbytes < 2**20) == (50_000, True)
