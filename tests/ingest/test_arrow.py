import numpy as np
import pyarrow as pa
import pytest

from tests.ingest.tables import DEFAULTS, WANTED, arrow_bytes, limited, read, read_table
from youden.errors import TooLarge, Unparseable
from youden.ingest import cells

ARROW = "application/vnd.apache.arrow.stream"
each_layout = pytest.mark.parametrize("new", [pa.ipc.new_stream, pa.ipc.new_file])


@each_layout
@pytest.mark.parametrize("compression", [None, "lz4", "zstd"])
def test_batches(new, compression):
    labels = pa.array(["a", None, "b"]).dictionary_encode()
    table = pa.table({"Score": [1, 2, None], "other": [[1], [], None], "label": labels})
    body = arrow_bytes(table, new, rows=2, compression=compression)
    assert read(body, ARROW) == {"label": ["a", None, "b"], "score": [1, 2, None]}


def test_scores_stay_in_the_body():
    body = pa.py_buffer(arrow_bytes(pa.table({"label": [1], "score": [0.5], "other": [0]})))
    scores = cells.numbers(read_table(body, ARROW, WANTED, DEFAULTS).columns["score"])
    assert body.address < scores.ctypes.data < body.address + body.size


@each_layout
@pytest.mark.parametrize(
    "labels", [pa.array(np.zeros(200_000)), pa.array(["x" * 2**21]).dictionary_encode()]
)
def test_compressed_buffers_count(new, labels):
    body = arrow_bytes(pa.table({"label": labels}), new, compression="zstd")
    with pytest.raises(TooLarge, match="once inflated"):
        read(body, ARROW, {"label": "label"}, limited(max_body_bytes=2**20))


def test_views_of_one_long_text_count():
    views = pa.array(["x" * 10_000], pa.string_view())
    repeated = pa.py_buffer(views.buffers()[1].to_pybytes()[:16] * 1000)
    labels = pa.Array.from_buffers(views.type, 1000, [None, repeated, views.buffers()[2]])
    body = arrow_bytes(pa.table({"label": labels}))
    with pytest.raises(TooLarge, match="once inflated"):
        read(body, ARROW, {"label": "label"}, limited(max_body_bytes=2**20))


def test_an_index_past_its_dictionary_is_refused():
    labels = pa.DictionaryArray.from_arrays([0, 99], ["a"], safe=False)
    with pytest.raises(Unparseable, match="cannot be read"):
        read(arrow_bytes(pa.table({"label": labels, "score": [1, 2]})), ARROW)


def test_a_second_stream_is_not_left_out_silently():
    with pytest.raises(Unparseable, match="more data follows"):
        read(arrow_bytes(pa.table({"label": [1], "score": [2]})) * 2, ARROW)


def test_a_damaged_type_is_refused():
    zoned = arrow_bytes(pa.table({"x": pa.array([1], pa.timestamp("s", "Europe/Paris"))}))
    scaled = arrow_bytes(
        pa.table({"x": pa.array([1], pa.decimal128(5)).view(pa.decimal128(5, 99))})
    )
    for body in (zoned.replace(b"Paris", b"Par\xffs"), scaled):
        with pytest.raises(Unparseable, match="cannot be read"):
            read(body, ARROW, {"x": "key"})
