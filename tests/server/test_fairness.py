"""Short work is answered while long work runs, and a 413 comes before the work. Real servers."""

import select
import time
from contextlib import ExitStack

import numpy as np
import pytest

from tests.support import ARROW, Server, binormal_rows, detail_of, request_head, to_arrow, to_json
from youden.analyses import auc, roc
from youden.engine.output import JSON

FOUR_ROWS = {"labels": [0, 0, 1, 1], "scores": [0.1, 0.4, 0.35, 0.8]}


def grouped(groups, rows_each):
    labels, scores = binormal_rows(groups * rows_each)
    return to_arrow({"label": labels, "score": scores, "g": np.arange(len(labels)) % groups})


def ask_for_short_work(server):
    labels, scores = binormal_rows(100_000)
    two_megabytes = to_json({"labels": labels, "scores": scores})
    replies = [
        server.client.post("/v1/roc", json=FOUR_ROWS, headers={"accept": "image/svg+xml"}),
        server.client.post("/v1/auc", content=two_megabytes, headers={"content-type": JSON}),
        server.client.get("/healthz"),
    ]
    assert [reply.status_code for reply in replies] == [200] * 3


def answered(connections):
    return [ready.recv(1000) for ready in select.select(connections, [], [], 0)[0]]


@pytest.mark.parametrize("settings", [{}, {"memory_limit": "1GiB"}], ids=["default", "1GiB"])
def test_short_work_is_answered_before_long_work_or_slow_uploads(tmp_path, settings):
    table = grouped(20_000, 20)
    report = request_head(len(table)).replace(b"/auc", b"/report?group_by=g") + table
    rows = dict(zip(["labels", "scores"], binormal_rows(1000), strict=True))
    resampled = to_json(rows | {"ci_method": "bootstrap", "replicates": 500_000})
    loads = [report, request_head(len(resampled), JSON) + resampled]
    loads.append(request_head(400_000_000) + bytes(50_000))
    with Server(tmp_path, upload_grace_seconds=120, **settings) as server:
        for load in loads:
            with ExitStack() as stack:
                connections = [stack.enter_context(server.connect()) for _ in range(2)]
                for connection in connections:
                    connection.sendall(load)
                time.sleep(0.3)
                ask_for_short_work(server)
                assert not answered(connections)


def test_a_large_body_passes_two_slow_ones_which_then_finish(tmp_path):
    labels, scores = binormal_rows(600_000)
    table = to_arrow({"label": labels, "score": scores})
    with Server(tmp_path, memory_budget="48MiB") as server, ExitStack() as stack:  # room for one
        slow = [stack.enter_context(server.connect()) for _ in range(2)]
        for connection in slow:
            connection.sendall(request_head(len(table)) + table[:50_000])
        quick = server.client.post("/v1/auc", content=table, headers={"content-type": ARROW})
        assert quick.json()["n_positive"] == labels.sum()
        for connection in slow:
            connection.sendall(table[50_000:])
            assert connection.recv(12) == b"HTTP/1.1 200"


@pytest.mark.parametrize(
    ("module", "groups", "options", "setting"),
    [
        (roc, 30_000, {"method": "binormal"}, "MAX_POINTS"),
        (auc, 5000, {"ci_method": "bootstrap"}, "MAX_RESAMPLING_WORK"),
    ],
)
def test_too_many_costly_groups_are_refused_before_any_work(
    api, monkeypatch, module, groups, options, setting
):
    started = []
    monkeypatch.setitem(vars(module.ENDPOINT), "analyse", lambda *call: started.append(call))
    reply = api.send(
        module.ENDPOINT.name, grouped(groups, 1_000_000 // groups), ARROW, group_by="g", **options
    )
    assert f"YOUDEN_{setting}" in detail_of(reply, 413)
    assert not started


def test_replicates_that_would_pass_the_memory_limit_are_refused(tmp_path):
    body = FOUR_ROWS | {"ci_method": "bootstrap", "replicates": 40_000_000}
    with Server(tmp_path, memory_limit="512MiB") as server:
        assert "YOUDEN_MEMORY_LIMIT" in detail_of(server.client.post("/v1/auc", json=body), 413)
