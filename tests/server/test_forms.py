"""Tables sent as multipart/form-data."""

import gzip

import httpx
import numpy as np
import pyarrow as pa
import pytest

from tests.support import ARROW, Api, binormal_rows, detail_of, to_arrow
from youden.analyses.shared.endpoint import ROWS
from youden.data.budget import Budget
from youden.server.form import read_form

LINES = [f"{y},{s}\n" for y, s in zip(*ROWS.values(), strict=True)]
CSV = ("y,p\n" + "".join(LINES)).encode()
COLUMNS = {"label_column": "y", "score_column": "p"}
FORM = "multipart/form-data; boundary=B"


def post(api, files, endpoint="auc", **options):
    return api.request("POST", f"/v1/{endpoint}", files=files, **options)


def encoded(files, **fields):
    headers = {"content-type": FORM}
    return httpx.Request("POST", "http://youden", files=files, data=fields, headers=headers).read()


@pytest.mark.parametrize(
    "file",
    [
        ("cases.csv", CSV),
        ("cases.csv", CSV, "application/vnd.ms-excel"),
        ("cases.csv.gz", gzip.compress(CSV), "text/csv"),
        ("blob", CSV, "application/octet-stream"),
        ("blob", CSV.replace(b",", b"\t"), "text/tab-separated-values"),
        (None, CSV),
        ("données.txt", CSV.decode().encode("utf-16"), "text/plain"),
    ],
    ids=lambda file: file[0],
)
def test_a_file_gives_what_json_gives(api, file):
    assert post(api, {"file": file}, params=COLUMNS).json() == api.ok("auc", **ROWS)


def test_fields_are_options_and_files_are_parts(api):
    parts = [("any", ("a.csv", "y,p\n" + "".join(lines))) for lines in (LINES[:3], LINES[3:])]
    fields = COLUMNS | {"at_fpr": ["0.1", "0.5"], "weight_column": ""}
    reply = post(api, parts, "roc", data=fields, params={"confidence_level": 0.9})
    assert reply.json() == api.ok("roc", **ROWS, at_fpr=[0.1, 0.5], confidence_level=0.9)


def test_a_large_file_on_a_real_server_plain_or_compressed(server):
    labels, scores = binormal_rows(100_000)
    table = to_arrow({"label": labels, "score": scores})
    form = encoded({"file": ("rows", table)})
    plain = server.client.post("/v1/auc", content=table, headers={"content-type": ARROW})
    for body, encoding in ((form, "identity"), (gzip.compress(form, 1), "gzip")):
        headers = {"content-type": FORM, "content-encoding": encoding}
        reply = server.client.post("/v1/auc", content=body, headers=headers)
        assert (reply.status_code, reply.content) == (200, plain.content)


def test_files_are_exact_aligned_and_not_copied():
    generator = np.random.default_rng(0)
    contents = [generator.bytes(size) + b"\r\n--" for size in (0, 7, 262_000, 600_001, 33)]
    form = encoded([("f", (f"day=1/{len(content)}", content)) for content in contents])
    body = pa.py_buffer(np.frombuffer(form, np.uint8).copy().data)
    files, _ = read_form(body, "B", Budget())
    assert [file.body.to_pybytes() for file in files] == contents
    assert files[0].name == "day=1/4"
    for file in files:
        assert body.address <= file.body.address < body.address + body.size
        assert file.body.address % 8 == 0


def test_what_is_wrong_with_a_form_is_named(api):
    file = {"file": ("a.csv", CSV)}
    whole = encoded(file, **COLUMNS)
    for body, content_type in [
        (whole[:-10], FORM),
        (b"", FORM),
        (whole, "multipart/form-data"),
        (whole, FORM + "x"),
    ]:
        assert "boundary" in detail_of(api.send("auc", body, content_type), 400)
    assert "no file" in detail_of(post(api, {"label_column": (None, "y")}), 422)
    assert "UTF-8" in detail_of(post(api, file | {"sheet": (None, b"\xff")}), 400)
    assert "file name" in detail_of(post(api, {"data": (None, CSV * 100)}), 422)
    assert "`score_column`" in detail_of(post(api, file, data={"scor_column": "p"}), 422)
    twice = post(api, file, data=COLUMNS, params={"score_column": "q"})
    assert "twice" in detail_of(twice, 422)
    assert "20,000 parts" in detail_of(post(api, [("f", ("a", b""))] * 20_001), 413)
    assert "application/json" in detail_of(post(api, file, "sample-size"), 415)


@pytest.mark.parametrize(("setting", "limit"), [("max_rows", 15), ("max_body_bytes", 5000)])
def test_limits_count_all_parts_together(setting, limit):
    part = "file", ("a.csv.gz", gzip.compress(CSV.replace(b"\n", b"," + b"x" * 300 + b"\n")))
    with Api(**{setting: limit}) as api:
        assert post(api, [part], data=COLUMNS).status_code == 200
        assert setting.upper() in detail_of(post(api, [part] * 2, data=COLUMNS), 413)
