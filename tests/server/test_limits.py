"""Past a limit comes a quick refusal that names its setting; under load, the answer or a 503."""

import gzip
import json
import select
import threading
import time
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from tests.support import (
    ARROW,
    Api,
    Server,
    binormal_rows,
    detail_of,
    request_head,
    to_arrow,
    to_json,
)
from youden.analyses.shared.endpoint import ROWS
from youden.limits import MIB
from youden.server.admission.capacity import Capacity, cgroup_limits
from youden.settings import Settings

LABELS, SCORES = binormal_rows(300_000)
TABLE = to_arrow({"label": LABELS, "score": SCORES})
HOURS = [f"2024-01-01T{hour:02}:00:00Z" for hour in range(10)]


def post_table(server):
    return server.client.post("/v1/auc", content=TABLE, headers={"content-type": ARROW})


@pytest.mark.parametrize(
    ("setting", "limit", "endpoint", "extra"),
    [
        ("max_body_bytes", 100, "auc", {}),
        ("max_rows", 9, "auc", {}),
        ("max_nesting", 1, "auc", {}),
        ("max_groups", 9, "auc", {"groups": {"g": list(range(10))}}),
        ("max_groups", 5, "auc", {"groups": {"g": [0, 1] * 5, "h": [0, 1, 2] * 3 + [0]}}),
        ("max_groups", 9, "auc", {"timestamps": HOURS, "window": "hour"}),
        ("max_points", 20, "roc", {"groups": {"g": [0, 1] * 5}}),
        ("max_resampling_work", 10_000, "auc", {"ci_method": "bootstrap"}),
    ],
)
def test_a_limit_names_its_setting(api, setting, limit, endpoint, extra):
    api.ok(endpoint, **ROWS, **extra)
    with Api(**{setting: limit}) as limited:
        assert f"YOUDEN_{setting.upper()}" in limited.refused(endpoint, 413, **ROWS, **extra)


def test_inflated_bytes_count():
    with Api(max_body_bytes=MIB) as api:
        response = api.send(
            "auc", gzip.compress(b" " * 50 * MIB), headers={"content-encoding": "gzip"}
        )
        assert "YOUDEN_MAX_BODY_BYTES" in detail_of(response, 413)


def test_a_request_too_large_for_the_container_is_refused():
    table = to_arrow({"label": np.ones(2_000_000, bool), "score": np.ones(2_000_000, np.float32)})
    with Api(memory_limit="300MiB") as api:
        assert "YOUDEN_MEMORY_LIMIT" in detail_of(api.send("auc", table, ARROW), 413)
        assert api.table("auc", TABLE, ARROW)["n_positive"] == LABELS.sum()


def test_default_resampling_shrinks_to_fit_many_groups():
    with Api(max_resampling_work=1_000_000) as api:
        result = api.ok(
            "thresholds",
            labels=LABELS[:400],
            scores=SCORES[:400],
            groups={"g": np.arange(400) % 10},
        )
    assert all(50 <= group["result"]["replicates"] < 2000 for group in result["groups"])


@pytest.mark.parametrize(
    ("line", "file"),
    [("0::/a/b", "a/memory.max"), ("4:memory:/gone", "memory/memory.limit_in_bytes")],
)
def test_the_containers_limit_is_found(tmp_path, line, file):
    (tmp_path / file).parent.mkdir()
    (tmp_path / file).write_text("123456\n")
    (tmp_path / "memory.max").write_text("max\n")
    (tmp_path / "own").write_text(f"3:cpu:/\n{line}\n")
    assert cgroup_limits(tmp_path, tmp_path / "own") == [123456]


def test_workers_share_the_memory():
    one, two = (Capacity.of(Settings(memory_limit="2GiB", workers=count)) for count in (1, 2))
    assert 2 * two.ceiling < one.ceiling < 2048 * MIB
    assert one.budget == one.ceiling


@pytest.fixture(scope="module")
def tight(tmp_path_factory):
    """Room for one copy of TABLE at a time."""
    settings = {
        "memory_budget": "24MiB",
        "max_body_bytes": "8MiB",
        "max_queue": 2,
        "upload_grace_seconds": 1.5,
    }
    with Server(tmp_path_factory.mktemp("tight"), **settings) as server:
        yield server


def test_a_burst_gets_the_right_answer_or_a_503(tight):
    expected, stalled = post_table(tight).json(), tight.connect()
    assert expected["auc"]["value"] == pytest.approx(roc_auc_score(LABELS, SCORES), rel=1e-12)
    stalled.sendall(request_head(len(TABLE)))
    time.sleep(0.1)
    threading.Timer(0.7, stalled.close).start()  # hanging up frees its share
    with ThreadPoolExecutor(8) as threads:
        replies = [threads.submit(post_table, tight) for _ in range(8)]
        assert tight.client.post("/v1/auc", json=ROWS).status_code == 200
    replies = [reply.result() for reply in replies]
    assert {reply.status_code for reply in replies} == {200, 503}
    for reply in replies:
        assert reply.json() == expected or int(reply.headers["retry-after"]) > 0


def test_a_slow_upload_is_cut_off(tight):
    with tight.connect() as connection:
        connection.sendall(request_head(len(TABLE)) + TABLE[:1000])
        reply = connection.makefile("rb").read()
    assert reply.startswith(b"HTTP/1.1 408")
    assert b"YOUDEN_MIN_UPLOAD_RATE" in reply
    assert post_table(tight).status_code == 200


@pytest.mark.parametrize(("piece", "status"), [(len(TABLE) // 20, b"200"), (1, b"408")])
def test_a_steady_upload_outlasts_the_grace_but_a_trickle_does_not(tmp_path, piece, status):
    settings = {"upload_grace_seconds": 1, "min_upload_rate": len(TABLE) // 10}
    with Server(tmp_path, **settings) as server, server.connect() as connection:
        connection.sendall(request_head(len(TABLE)))
        for start in range(0, min(len(TABLE), 100 * piece), piece):
            if select.select([connection], [], [], 0.1)[0]:
                break
            connection.sendall(TABLE[start : start + piece])
        assert start < 50 * piece
        assert connection.recv(12) == b"HTTP/1.1 " + status


def test_an_early_refusal_reaches_urllib(tight):
    request = urllib.request.Request(
        f"{tight.url}/v1/auc", b" " * 40 * MIB, {"content-type": "text/csv"}
    )
    with pytest.raises(urllib.error.HTTPError) as refusal:
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    with refusal.value as response:
        assert json.load(response)["status"] == 413


def test_a_client_that_asks_first_sends_no_body(tight):
    with tight.connect() as connection:
        connection.sendall(request_head(2**40, more="expect: 100-continue\r\n"))
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_chunked_bodies_are_read_and_bounded(tight):
    def post(body):
        chunks = (body[start : start + 50_000] for start in range(0, len(body), 50_000))
        return tight.client.post("/v1/auc", content=chunks, headers={"content-type": ARROW})

    assert post(TABLE).content == post_table(tight).content
    assert "YOUDEN_MAX_BODY_BYTES" in detail_of(post(TABLE * 2), 413)


def test_an_endless_head_is_refused(tight):
    with tight.connect() as connection:
        connection.sendall(b"GET /healthz HTTP/1.1\r\nx: " + b"a" * 135_000)
        assert b"application/problem+json" in connection.recv(1000)


def test_hanging_up_stops_the_work(tmp_path):
    body = to_json(ROWS | {"ci_method": "bootstrap", "replicates": 30_000_000})
    with Server(tmp_path) as server, server.connect() as connection:
        connection.sendall(request_head(len(body), "application/json") + body)
        time.sleep(0.3)
    # Had the work run on to its end, the request would be logged as a 200.
    assert '"path":"/v1/auc","status":499' in server.log.read_text()
