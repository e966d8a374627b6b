"""HTTP as real clients speak it, and the process's ends, on running servers."""

import http.client
import json
import socket
import subprocess
import time
from contextlib import closing
from itertools import pairwise

import numpy as np
import psutil
import pytest

from tests.support import ARROW, Server, binormal_rows, request_head, to_arrow, to_json
from youden.analyses.shared.endpoint import ROWS

BODY = to_json(ROWS)
H2C = "connection: Upgrade, HTTP2-Settings\r\nupgrade: h2c\r\nhttp2-settings: AAEAAEAA\r\n"
HEAD = request_head(len(BODY), "application/json", H2C)
CHUNKED = HEAD.replace(b"content-length: %d" % len(BODY), b"transfer-encoding: chunked")
CHUNKED += b"10\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n" % (BODY[:16], len(BODY) - 16, BODY[16:])


def read_reply(stream):
    status = int(stream.readline().split()[1])
    headers = http.client.parse_headers(stream)
    return status, headers, stream.read(int(headers.get("content-length", 0)))


def until(is_true, seconds=30):
    deadline = time.monotonic() + seconds
    while not is_true():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    "writes",
    [
        [HEAD + BODY],
        [HEAD, BODY],
        [HEAD[:-30], HEAD[-30:] + BODY[:9], BODY[9:]],
        [CHUNKED],
        [HEAD.replace(b"h2c", b"websocket") + BODY],
    ],
)
def test_an_offer_to_upgrade_is_ignored(api, server, writes):
    with server.connect() as connection, connection.makefile("rb") as stream:
        for _ in range(2):
            for data in writes:
                connection.sendall(data)
                time.sleep(0.01)
            assert json.loads(read_reply(stream)[2]) == api.ok("auc", **ROWS)


def test_offers_to_upgrade_may_be_pipelined(server):
    probe = f"GET /healthz HTTP/1.1\r\nhost: x\r\n{H2C}\r\n".encode()
    with server.connect() as connection, connection.makefile("rb") as stream:
        connection.sendall(HEAD + BODY + probe + CHUNKED)
        assert [read_reply(stream)[0] for _ in range(3)] == [200] * 3


def test_pipelined_bodies_arrive_whole_in_pieces_of_any_size(api, server):
    """Bytes go straight to the buffer while it has room, and otherwise by way of messages."""
    tables = map(binormal_rows, (300_000, 20_000, 300_001))
    bodies = [to_arrow({"label": labels, "score": scores}) for labels, scores in tables]
    wire = b""
    for body in bodies:
        head = request_head(len(body), ARROW)
        wire += head + body
        wire += head.replace(b"content-length: %d" % len(body), b"transfer-encoding: chunked")
        for start in range(0, len(body), 7001):
            wire += b"%x\r\n%s\r\n" % (len(piece := body[start : start + 7001]), piece)
        wire += b"0\r\n\r\n"
    cuts = np.random.default_rng(0).integers(len(wire), size=300)
    with server.connect() as connection, connection.makefile("rb") as stream:
        for start, stop in pairwise(sorted([0, *cuts, len(wire)])):
            connection.sendall(wire[start:stop])
        for body in bodies:
            expected = api.send("auc", body, ARROW).content
            assert [read_reply(stream)[::2] for _ in range(2)] == [(200, expected)] * 2


def test_a_tunnel_is_refused(server):
    with server.connect() as connection, connection.makefile("rb") as stream:
        connection.sendall(f"CONNECT 127.0.0.1:{server.port} HTTP/1.1\r\n\r\n".encode())
        assert read_reply(stream)[0] == 400


def test_curl_may_ask_for_http2_with_a_large_body(server, tmp_path):
    labels, scores = binormal_rows(200_000)
    (tmp_path / "rows").write_bytes(to_arrow({"label": labels, "score": scores}))
    command = ["curl", "-s", "--http2", "--data-binary", "@rows", "-H", f"content-type: {ARROW}"]
    reply = subprocess.check_output([*command, f"{server.url}/v1/auc"], cwd=tmp_path)
    assert json.loads(reply)["n_positive"] == labels.sum()


def test_repeated_lines_of_a_header_all_count(server):
    def post(*lines):
        headers = [("content-type", "application/json"), *lines]
        return server.client.post("/v1/auc", content=BODY, headers=headers)

    for accept in (["audio/ogg", "application/json"], ["application/json", "audio/ogg"]):
        assert post(*(("accept", item) for item in accept)).status_code == 200
    preferred = post(("accept", "application/json;q=0.1"), ("accept", "image/svg+xml"))
    assert preferred.headers["content-type"] == "image/svg+xml"
    assert post(("content-encoding", "identity"), ("content-encoding", "br")).status_code == 415


@pytest.mark.parametrize(
    ("length", "content_type", "status"), [(2**40, ARROW, 413), (100, "audio/ogg", 415)]
)
def test_a_refusal_of_a_client_that_asks_first_closes(server, length, content_type, status):
    with server.connect() as connection, connection.makefile("rb") as stream:
        connection.sendall(request_head(length, content_type, "expect: 100-continue\r\n"))
        answered, headers, _ = read_reply(stream)
        assert (answered, headers["connection"], stream.read()) == (status, "close", b"")


def test_a_client_that_asks_but_does_not_wait_still_sees_the_refusal(server):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        headers = {"content-type": "audio/ogg", "expect": "100-continue"}
        connection.request("POST", "/v1/auc", bytes(20_000_000), headers)
        assert connection.getresponse().status == 415


def ask_for_a_long_reply(server, then=b""):
    labels, scores = binormal_rows(400_000)
    body = to_arrow({"label": labels, "score": scores})
    connection = server.connect()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
    connection.sendall(request_head(len(body)).replace(b"/auc", b"/roc?max_points=0") + body + then)
    assert connection.recv(12) == b"HTTP/1.1 200"
    return connection


def test_a_client_that_stops_reading_is_dropped_and_the_server_can_exit(tmp_path):
    with Server(tmp_path, upload_grace_seconds=1, min_upload_rate="10MiB") as server:
        ask_for_a_long_reply(server).close()
        until(lambda: '"path":"/v1/roc"' in server.log.read_text())
        with ask_for_a_long_reply(server), ask_for_a_long_reply(server, then=HEAD + BODY):
            server.process.terminate()
            assert server.process.wait(20) == 0
    log = server.log.read_text()
    assert log.count('"path":"/v1/roc","status":499') == 3
    assert '"level":"error"' not in log


def test_workers_exit_when_their_parent_is_killed(tmp_path):
    def is_running(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    with Server(tmp_path, "--workers", "2") as server:
        workers = psutil.Process(server.process.pid).children()
        server.process.kill()
        try:
            until(lambda: not any(map(is_running, workers)))
        finally:
            for worker in filter(is_running, workers):
                worker.kill()
    assert len(workers) >= 2
