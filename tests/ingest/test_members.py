"""Members of lists, vectors and structs, in every format that can hold them."""

import json

import pyarrow as pa
import pytest

from tests.ingest.tables import DEFAULTS, arrow_bytes, floats, limited, parquet_bytes, read
from youden.errors import TooLarge, Unusable
from youden.ingest.formats import MissingColumn, read_parts
from youden.ingest.formats.members import SPARK_VECTOR
from youden.ingest.sources import File

LISTS = [[0.25, 0.75], None, [0.0, 1.0]]
SPARSE = {"type": 0, "size": 2, "indices": [1], "values": [1.0]}
VECTORS = {
    "list": pa.array(LISTS),
    "large": pa.array(LISTS, pa.large_list(pa.float32())),
    "fixed": pa.array(LISTS, pa.list_(pa.float64(), 2)),
    "spark": pa.array([{"type": 1, "values": LISTS[0]}, None, SPARSE], SPARK_VECTOR),
    "text": pa.array(["[0.25, 0.75]", None, "[0. 1.]"]),
}


def ndjson(table, first=""):
    return (first + "".join(json.dumps(row) + "\n" for row in table.to_pylist())).encode()


WRITERS = {
    "memory": lambda table: table,
    "arrow": lambda table: File(pa.py_buffer(arrow_bytes(table, rows=2))),
    "parquet": lambda table: File(pa.py_buffer(parquet_bytes(table, row_group_size=2))),
    "ndjson": lambda table: File(pa.py_buffer(ndjson(table))),
}
each_format = pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)


def column(part, name, kind="number", budget=DEFAULTS):
    return read_parts([part], {name: kind}, budget).columns[name]


@each_format
@pytest.mark.parametrize("values", VECTORS.values(), ids=VECTORS)
def test_vectors_and_their_elements(write, values):
    part = write(pa.table({"p": values}))
    assert floats(column(part, "P[1]")) == [0.75, None, 1]
    whole = column(part, "p", "vector").values
    assert (whole.type, whole.to_pylist()) == (pa.list_(pa.float64()), LISTS)
    with pytest.raises(Unusable, match="counted from 0"):
        column(part, "p[2]")


@each_format
def test_fields_and_the_very_name(write):
    rows = [{"score": 0.5, "by": [{"p": 1}, {"p": 2}]}, None, {"score": 2.0, "by": [{"p": 3}]}]
    part = write(pa.table({"a": rows, "b": rows, "b.score": [7, 8, 9], "c": [1, 2, 3]}))
    assert floats(column(part, "a.Score")) == [0.5, None, 2]
    assert floats(column(part, "a.by[1].p")) == [2, None, None]
    assert floats(column(part, "b.score")) == [7, 8, 9]
    with pytest.raises(Unusable, match="member 'risk' among: 'score', 'by'"):
        column(part, "a.risk")
    for name in ("c.new", "c[0]"):
        with pytest.raises(MissingColumn) as refusal:
            column(part, name)
        assert refusal.value.columns == ["a", "b", "b.score", "c"]


def test_ndjson_whose_first_rows_do_not_show_the_shape():
    body = ndjson(pa.table({"p": VECTORS["spark"]}), '{"other": 1}\n' * 20)
    assert floats(column(File(pa.py_buffer(body)), "p[1]"))[20:] == [0.75, None, 1]


def test_lists_in_csv():
    body = 'Title\nlabel,p\n1,"[0.2,0.8]"\n0,\n0,"{1,0}"\n'
    assert read(body, wanted={"label": "label", "p[1]": "number"})["p[1]"] == [0.8, None, 0]
    with pytest.raises(Unusable, match=r"'0.5' in row 4 \(line 6\), which is not a list"):
        read(body + "1,0.5\n", wanted={"p[1]": "number"})


@pytest.mark.parametrize(
    ("change", "refusal"), [({"indices": [2]}, Unusable), ({"size": 2**30}, TooLarge)]
)
def test_a_sparse_vector_is_checked(change, refusal):
    table = pa.table({"p": pa.array([SPARSE | change], SPARK_VECTOR)})
    with pytest.raises(refusal):
        column(table, "p[0]", budget=limited())
