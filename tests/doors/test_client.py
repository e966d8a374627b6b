"""What the client sends, and how it meets a server's troubles."""

import time

import httpx
import numpy as np
import pyarrow as pa
import pyarrow.csv
import pytest

import youden
from tests.support import ARROW, Server
from youden.analyses.shared.endpoint import ROWS
from youden.errors import Saturated, TooLarge, Unauthorized


def replying(*responses):
    """A client of a mock that gives these responses in turn, and the requests that it got."""
    requests = []

    def respond(request):
        requests.append(request)
        return responses[min(len(requests), len(responses)) - 1]

    return youden.Client("http://mock/api", transport=httpx.MockTransport(respond)), requests


def busy(retry_after):
    headers = {"content-type": "application/problem+json", "retry-after": retry_after}
    return httpx.Response(503, headers=headers, json={"code": "saturated", "detail": "Busy."})


def test_a_503_is_tried_again_when_the_server_says(monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    expected = youden.auc(**ROWS)
    client, requests = replying(busy("7"), busy("soon"), httpx.Response(200, json=expected))
    assert client.auc(**ROWS) == expected
    assert waits == [7, 2]
    assert len({request.content for request in requests}) == 1
    assert (requests[0].url.path, requests[0].headers["content-type"]) == ("/api/v1/auc", ARROW)

    client, requests = replying(busy("1"))
    with pytest.raises(Saturated, match="Busy"):
        client.auc(b"label,score\n0,1\n")
    assert [b"label,score\n0,1\n" in request.content for request in requests] == [True] * 6


@pytest.mark.parametrize("response", [httpx.Response(502), httpx.Response(200, html="<p>Log in")])
def test_another_server_s_reply_is_no_refusal(response):
    with pytest.raises(httpx.HTTPError):
        replying(response)[0].auc(**ROWS)


def test_keys_and_limits(tmp_path, command, monkeypatch):
    (tmp_path / "rows.csv").write_text("label,score\n0,1\n1,2\n")
    with Server(tmp_path, api_keys="secret", max_rows=5) as server:
        with youden.Client(server.url) as client, pytest.raises(Unauthorized):
            client.auc(**ROWS)
        with youden.Client(server.url, api_key="secret") as client, pytest.raises(TooLarge):
            client.auc(**ROWS)
        assert "YOUDEN_API_KEY" in command("auc", "rows.csv", "--url", server.url).err
        monkeypatch.setenv("YOUDEN_API_KEY", "secret")
        assert command("auc", "rows.csv", "--url", server.url).status == 0
    monkeypatch.setenv("YOUDEN_MAX_ROWS", "5")
    assert youden.auc(**ROWS)["n_positive"] == 5


def test_a_server_s_remedy_is_worded_for_the_command_line(server, command):
    local, remote = (command("auc", *more, stdin=b"PAR1\0") for more in ([], ["--url", server.url]))
    assert remote.err == local.err
    assert "to its end" in remote.err


def test_more_options_than_a_url_holds(client, tmp_path):
    generator = np.random.default_rng(0)
    scores = {f"gene {number}": generator.normal(size=20) for number in range(4000)}
    labels, path = np.arange(20) % 2, tmp_path / "genes.csv"
    pyarrow.csv.write_csv(pa.table(scores | {"label": labels}), path)
    expected = youden.compare_many(labels=labels, named_scores=scores, reference="gene 0")
    assert client.compare_many(path, score_columns=list(scores), reference="gene 0") == expected
    assert client.compare_many(labels=labels, named_scores=scores, reference="gene 0") == expected
