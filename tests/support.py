"""Clients, servers and sample data for the tests and the benchmarks."""

import asyncio
import csv
import io
import json
import os
import socket
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import httpx
import jsonschema_rs
import numpy as np
import pyarrow as pa
import pytest

from youden.data.cases import BASELINE, SCORE, Cases, TwoClasses
from youden.data.dataset import Dataset, form_of
from youden.server.app import create_app
from youden.server.openapi import document
from youden.settings import Settings

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = ROOT.parent / "shared" / "reference"
ARROW = "application/vnd.apache.arrow.stream"


def strict_json(response):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(response.content, parse_constant=refuse)


def to_json(body):
    """As Python clients write it, NaN included, with numpy's arrays and scalars."""
    return json.dumps(body, default=lambda value: value.tolist()).encode()


def to_arrow(columns):
    table, sink = pa.table(columns), io.BytesIO()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue()


class Api:
    """A blocking client of the app in this process. Keywords are settings."""

    def __init__(self, **settings):
        transport = httpx.ASGITransport(create_app(Settings(**settings)))
        self._client = httpx.AsyncClient(transport=transport, base_url="http://youden")
        self._loop = asyncio.new_event_loop()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._loop.run_until_complete(self._client.aclose())
        self._loop.close()

    def request(self, method, path, **options):
        return self._loop.run_until_complete(self._client.request(method, path, **options))

    def send(self, endpoint, content, content_type="application/json", headers=None, **params):
        headers = {"content-type": content_type, **(headers or {})}
        return self.request(
            "POST", f"/v1/{endpoint}", content=content, headers=headers, params=params
        )

    def ok(self, endpoint, **body):
        return result_of(self.send(endpoint, to_json(body)), endpoint)

    def table(self, endpoint, content, content_type="text/csv", **params):
        return result_of(self.send(endpoint, content, content_type, **params), endpoint)

    def refused(self, endpoint, status=422, **body):
        return detail_of(self.send(endpoint, to_json(body)), status)


@cache
def _validator(endpoint):
    replies = document()["paths"][f"/v1/{endpoint}"]["post"]["responses"]["200"]["content"]
    schema = replies["application/json"]["schema"] | {"components": document()["components"]}
    return jsonschema_rs.Draft202012Validator(schema)


def result_of(response, endpoint):
    """A reply that fits its schema, with intervals around its values and notes for its nulls."""
    assert response.status_code == 200, response.text
    result = strict_json(response)
    _validator(endpoint).validate(result)
    _check_estimates(result, result["notes"], "")
    return result


def _check_estimates(value, notes, field):
    if isinstance(value, list) and value and isinstance(value[0], dict):
        for index, item in enumerate(value):
            _check_estimates(item, notes, f"{field}[{index}]")
    elif isinstance(value, dict) and "standard_error" in value:
        assert value["value"] is not None or field in {note["field"] for note in notes}, field
        ordered = [value[end] for end in ("lower", "value", "upper") if value[end] is not None]
        assert ordered == sorted(ordered), f"{field}: {value}"
    elif isinstance(value, dict):
        notes, field = (value["notes"], "") if "notes" in value else (notes, field)
        for name, item in value.items():
            _check_band(value, name, field)
            _check_estimates(item, notes, f"{field}.{name}".lstrip("."))


def _check_band(fields, name, field):
    """Limits that are given as arrays beside their values."""
    prefix = "" if name == "observed" else f"{name}_"
    if isinstance(fields[name], list) and isinstance(fields.get(f"{prefix}lower"), list):
        band = (fields[f"{prefix}lower"], fields[name], fields[f"{prefix}upper"])
        lower, values, upper = np.array(band, float)
        assert not ((lower > values) | (values > upper) | (lower > upper)).any(), f"{field}.{name}"


def detail_of(response, status):
    """The detail of a well-formed problem."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    problem = strict_json(response)
    assert problem["status"] == status
    assert len(problem["detail"].encode()) < 2000
    return problem["detail"]


def codes(result, field=None):
    return {note["code"] for note in result["notes"] if field in (None, note["field"])}


def request_head(length, content_type=ARROW, more=""):
    fields = f"host: x\r\ncontent-type: {content_type}\r\ncontent-length: {length}\r\n{more}"
    return f"POST /v1/auc HTTP/1.1\r\n{fields}\r\n".encode()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """A real server process on loopback. Keywords are settings."""

    command = (sys.executable, "-c", "from youden.cli import main; main()", "serve")

    def __init__(self, folder, *arguments, command=None, **settings):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = Path(folder) / f"server-{self.port}.log"
        environment = {k: v for k, v in os.environ.items() if not k.startswith("YOUDEN_")}
        environment |= {"YOUDEN_DRAIN_SECONDS": "0"}
        environment |= {f"YOUDEN_{name.upper()}": str(value) for name, value in settings.items()}
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                [*(command or self.command), "--port", str(self.port), *arguments],
                env=environment,
                cwd=folder,
                stdout=log,
                stderr=log,
            )
        self.client = httpx.Client(base_url=self.url, timeout=120, trust_env=False)

    def __enter__(self):
        started = time.monotonic()
        deadline = started + 60
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                self.client.get("/healthz")
            except httpx.TransportError:
                time.sleep(0.02)
            else:
                self.seconds_to_start = time.monotonic() - started
                return self
        self.__exit__()
        raise AssertionError(f"The server did not start:\n{self.log.read_text()}")

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=10)

    def __exit__(self, *_):
        self.client.close()
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.process.kill()


def reference(name):
    """A file of shared/reference, read in place."""
    if not (REFERENCE / name).exists():
        pytest.skip(f"../shared/reference/{name} is absent")
    return (REFERENCE / name).read_bytes()


def reference_rows(name):
    return list(csv.DictReader(io.StringIO(reference(name).decode())))


def dataset(sample, baseline=None):
    """A sample as an analysis takes it, with a second score of the same rows if one is given."""
    scores = {SCORE: sample.scores} | ({} if baseline is None else {BASELINE: baseline})
    design = sample.weights, sample.frequencies, sample.clusters
    return Dataset(form_of(sample.scores), Cases(TwoClasses(sample.positive), scores, *design), "1")


def binormal_rows(rows, seed=0, separation=1.0, prevalence=0.4, decimals=None):
    """Labels and scores, with both classes."""
    generator = np.random.default_rng(seed)
    labels = (generator.random(rows) < prevalence).astype(int)
    labels[:2] = 0, 1
    scores = generator.normal(size=rows) + separation * labels
    return labels, scores if decimals is None else scores.round(decimals)
