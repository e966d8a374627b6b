"""Keys, CORS, request identifiers, logs, metrics and stopping."""

import json
import logging
import re
import sys
import time

import httpx
import pytest

from tests.support import Api, Server, detail_of, request_head, to_json
from youden.analyses.shared.endpoint import ROWS
from youden.cli import main
from youden.server.process.logs import JsonFormatter

BODY = to_json(ROWS)


def test_keys_guard_the_analyses_and_the_metrics():
    with Api(api_keys="first, second") as api:
        for header in ("", "Bearer", "Bearer third", "Basic first", "Bearer firs"):
            response = api.send("auc", b"not even JSON", headers={"authorization": header})
            assert "API key" in detail_of(response, 401)
            assert response.headers["www-authenticate"] == "Bearer"
        for header in ("Bearer first", "bearer second"):
            assert api.send("auc", BODY, headers={"authorization": header}).status_code == 200
        statuses = [
            api.request("GET", path).status_code
            for path in ("/healthz", "/readyz", "/docs", "/metrics")
        ]
        assert statuses == [200, 200, 200, 401]


def test_cors_is_off_until_an_origin_is_named(api):
    origin = {"origin": "https://app.example"}
    assert "access-control-allow-origin" not in api.send("auc", BODY, headers=origin).headers
    with Api(cors_origins="https://app.example", api_keys="key") as opened:
        asking = origin | {
            "access-control-request-method": "POST",
            "access-control-request-headers": "authorization, content-type",
        }
        assert opened.request("OPTIONS", "/v1/auc", headers=asking).status_code == 200
        refused = opened.send("auc", BODY, headers=origin)
        assert refused.headers["access-control-allow-origin"] == origin["origin"]


def test_a_request_identifier_is_kept_or_made(api):
    def identifier(offered):
        return api.request("GET", "/nothing", headers={"x-request-id": offered}).headers[
            "x-request-id"
        ]

    assert identifier("job-17") == "job-17"
    assert re.fullmatch("[0-9a-f]{32}", identifier('"} <b>'))


def test_the_documentation_needs_no_other_host(api):
    page = api.request("GET", "/docs")
    assets = re.findall(r'(?:src|href)="(?!data:)([^"]+)"', page.text)
    assert [api.request("GET", f"/{asset}").status_code for asset in assets] == [200] * 3
    assert "script-src 'self'" in page.headers["content-security-policy"]


def test_logs_are_json_and_hold_no_data(tmp_path):
    with Server(tmp_path, api_keys="SECRET") as server:
        headers = {
            "authorization": "Bearer SECRET",
            "x-request-id": "job-17",
            "content-type": "text/csv",
        }
        server.client.post(
            "/v1/auc?score_column=SECRET", content="label,SECRET\nSECRET,SECRET\n", headers=headers
        )
        server.client.get("/SECRET")
    assert server.process.returncode == 0
    assert "SECRET" not in server.log.read_text()
    lines = [json.loads(line) for line in server.log.read_text().splitlines()]
    (line,) = (line for line in lines if line.get("request_id") == "job-17")
    assert (line["method"], line["path"], line["status"]) == ("POST", "/v1/auc", 422)


def test_an_exception_is_logged_without_its_message():
    try:
        raise ValueError("SECRET")
    except ValueError:
        record = logging.LogRecord(
            "youden", logging.ERROR, "", 0, "internal error", (), sys.exc_info()
        )
    line = JsonFormatter().format(record)
    assert json.loads(line)["error"] == "ValueError"
    assert "SECRET" not in line


def test_metrics_add_up_over_workers(tmp_path):
    with Server(tmp_path, "--workers", "2") as server:
        while server.log.read_text().count("startup complete") < 2:
            time.sleep(0.05)
        for _ in range(60):
            server.client.post("/v1/auc", json=ROWS, headers={"connection": "close"})
        time.sleep(0.1)  # a request is counted just after its reply
        for _ in range(5):
            text = server.client.get("/metrics", headers={"connection": "close"}).text
            assert 'youden_requests_total{path="/v1/auc",status="200"} 60.0' in text
    assert server.process.returncode == 0


@pytest.mark.parametrize(("workers", "closed"), [("1", []), ("2", [100, 200])])
def test_a_busy_connection_is_renewed_so_that_it_can_move_to_another_worker(
    tmp_path, workers, closed
):
    with Server(tmp_path, "--workers", workers) as server:
        server.client.get("/healthz", headers={"connection": "close"})
        replies = [server.client.post("/v1/auc", json=ROWS) for _ in range(210)]
    assert {reply.status_code for reply in replies} == {200}
    ends = [reply.headers.get("connection") == "close" for reply in replies]
    assert [number for number, is_end in enumerate(ends, 1) if is_end] == closed


@pytest.mark.parametrize("workers", ["1", "2"])
def test_sigterm_finishes_a_request_in_flight(tmp_path, workers):
    with (
        Server(tmp_path, "--workers", workers, drain_seconds=0.5) as server,
        server.connect() as connection,
    ):
        connection.sendall(request_head(len(BODY), "application/json") + BODY[:20])
        assert server.client.get("/readyz").status_code == 200
        time.sleep(0.2)
        server.process.terminate()
        time.sleep(2)
        assert "finishing" in detail_of(httpx.get(f"{server.url}/readyz", trust_env=False), 503)
        connection.sendall(BODY[20:])
        assert b'"value":0.88' in connection.makefile("rb").read()
        assert server.process.wait(20) == 0


def test_a_bad_setting_stops_the_command_by_name(monkeypatch, capsys):
    monkeypatch.setenv("YOUDEN_MAX_ROWS", "many")
    with pytest.raises(SystemExit):
        main(["serve"])
    assert "YOUDEN_MAX_ROWS" in capsys.readouterr().err


@pytest.mark.parametrize("path", ["/", "/web/page.js"])
def test_a_browser_asks_again_for_the_page_and_its_scripts(api, path):
    assert api.request("GET", path).headers["cache-control"] == "no-cache"
