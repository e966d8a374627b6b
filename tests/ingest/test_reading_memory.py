"""Each reader announces the memory that it takes."""

import gzip
import io
import tracemalloc

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import csv

from tests.ingest.tables import WANTED, arrow_bytes, parquet_bytes
from youden.data.budget import Budget
from youden.ingest.formats import read_parts
from youden.ingest.sources import File

ROWS = 30_000
UNANNOUNCED = 6 << 20
"""A parser's blocks and a decoder's pieces, which do not grow with the file."""
TABLE = pa.table(
    {
        "label": np.arange(ROWS) % 2,
        "score": np.arange(ROWS) / 7,
        "id": [f"{row:0200d}" for row in range(ROWS)],
    }
)
POOLS = []
"""A pool must outlive its buffers."""


def text(last_row=b""):
    csv.write_csv(TABLE, sink := io.BytesIO())
    return sink.getvalue() + last_row


def ndjson(last_row=b""):
    return TABLE.to_pandas().to_json(orient="records", lines=True).encode() + last_row


WRITERS = {
    "csv": text,
    "gzip": lambda: gzip.compress(text(), 1),
    "windows-1252": lambda: text(b"1,2,caf\xe9\n"),
    "escaped quotes": lambda: text(b'1,2,"a\nb \\" c"\n'),
    "an empty row": lambda: text(b",,\n"),
    "ndjson": ndjson,
    "mixed ndjson": lambda: ndjson(b'{"label": "1", "score": "2", "id": 3}'),
    "parquet": lambda: parquet_bytes(TABLE),
    "arrow": lambda: arrow_bytes(TABLE, compression="zstd"),
}


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_long_distinct_identifiers(write):
    parts, reserved = [File(pa.py_buffer(write()))], []
    own_pool = pa.default_memory_pool()
    POOLS.append(pool := pa.proxy_memory_pool(own_pool))
    pa.set_memory_pool(pool)
    tracemalloc.start()
    try:
        read_parts(parts, WANTED | {"id": "key"}, Budget(reserve=reserved.append))
        peak = tracemalloc.get_traced_memory()[1] + pool.max_memory()
    finally:
        tracemalloc.stop()
        pa.set_memory_pool(own_pool)
    assert TABLE.nbytes / 2 < peak < sum(reserved) + UNANNOUNCED
