"""The server under load and past its limits, on Linux: scripts/benchmark load"""

import gzip
import http.client
import io
import itertools
import json
import resource
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from urllib.parse import urlencode

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from benchmarks.speed.inputs import MEDIA_TYPES, columns, encoded
from benchmarks.speed.timing import memory
from tests.support import Server, binormal_rows, request_head, to_arrow, to_json
from youden.analyses.shared.endpoint import ROWS
from youden.engine.catalogue import endpoints

GIB = 2**30


@contextmanager
def serving(**settings):
    with tempfile.TemporaryDirectory() as folder, Server(folder, **settings) as server:
        yield server


def connect(server):
    return closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=120))


def send(connection, path, body=None, format_name="JSON", query=(), **headers):
    """The status, the reply and the seconds taken."""
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    headers["content-type"] = MEDIA_TYPES[format_name]
    started = time.perf_counter()
    connection.request("POST" if body else "GET", f"{path}?{urlencode(query)}", body, headers)
    response = connection.getresponse()
    return response.status, response.read(), time.perf_counter() - started


def crowd(format_name, **settings):
    body, _ = encoded(columns("distinct", 5_000_000), format_name, {})
    with serving(**settings) as server:

        def upload(_):
            with connect(server) as connection:
                return send(connection, "/v1/auc", body, format_name)[:2]

        def probe(path, body=None):
            slowest = 0
            with connect(server) as connection:
                while not finished.wait(0.02):
                    status, _, seconds = send(connection, path, body)
                    assert status == 200
                    slowest = max(slowest, seconds)
            return slowest

        expected, finished = upload(None), threading.Event()
        with ThreadPoolExecutor(34) as threads:
            probes = (
                threads.submit(probe, "/healthz"),
                threads.submit(probe, "/v1/auc", to_json(ROWS)),
            )
            replies = list(threads.map(upload, range(32)))
            finished.set()
        assert expected[0] == 200
        assert all(reply == expected or reply[0] == 503 for reply in replies)
        statuses = Counter(status for status, _ in replies)
        print(
            f"| {', '.join([format_name, *settings.values()])} | {statuses[200]} | {statuses[503]} "
            f"| {probes[0].result():.2f} | {probes[1].result():.2f} "
            f"| {memory(server.process.pid, 'VmHWM') / GIB:.2f} |",
            flush=True,
        )


def grouped(groups, rows_each):
    labels, scores = binormal_rows(groups * rows_each)
    return to_arrow({"label": labels, "score": scores, "g": np.arange(len(labels)) % groups})


def reports(server, finished):
    """Of 20,000 groups, one after another."""
    table = grouped(20_000, 20)
    with connect(server) as connection:
        while not finished.is_set():
            send(connection, "/v1/report", table, "Arrow", {"group_by": "g"}, accept="text/html")


def slow_uploads(server, finished):
    """400 MB at 200 KB a second."""
    with server.connect() as connection, suppress(OSError):  # one may be refused for want of room
        connection.sendall(request_head(400_000_000))
        while not finished.wait(0.1):
            connection.sendall(bytes(20_000))


def fairness(load, **settings):
    """The slowest of each short call beside two such loads, over 15 s."""
    labels, scores = binormal_rows(100_000)
    calls = [
        (("/v1/roc", to_json({"labels": labels[:4], "scores": scores[:4]})), "image/svg+xml"),
        (("/v1/auc", to_json({"labels": labels, "scores": scores})), "*/*"),
        (("/healthz",), "*/*"),
    ]
    slowest, finished = [0.0] * len(calls), threading.Event()
    with serving(**settings) as server, ExitStack() as stack:
        threads = stack.enter_context(ThreadPoolExecutor(2))
        stack.callback(finished.set)
        loads = [threads.submit(load, server, finished) for _ in range(2)]
        connection, end = stack.enter_context(connect(server)), time.monotonic() + 15
        while time.monotonic() < end:
            for index, (call, accept) in enumerate(calls):
                time.sleep(0.2)
                status, _, seconds = send(connection, *call, accept=accept)
                assert status == 200
                slowest[index] = max(slowest[index], seconds)
        assert not any(running.done() and running.exception() for running in loads)
        peak = memory(server.process.pid, "VmHWM") / GIB
    name = ", ".join([load.__name__.replace("_", " ").capitalize(), *settings.values()])
    print(f"| {name} | {' | '.join(f'{value:.2f}' for value in [*slowest, peak])} |", flush=True)


def soak():
    calls = [(f"/v1/{e.name}", to_json(e.example)) for e in endpoints() if e.body_model]
    table = columns("10 groups", 2000)
    for name in MEDIA_TYPES:
        body, query = encoded(table, name, {})
        calls.append(("/v1/auc", body, name, query))
    calls += [
        ("/v1/auc", b'{"scores": [1,'),
        ("/v1/roc", b"a,b\n1,2\n", "CSV"),
        ("/nothing",),
        ("/metrics",),
    ]
    with serving() as server, connect(server) as connection:
        resident = []
        for index, call in enumerate(itertools.islice(itertools.cycle(calls), 100_000), 1):
            accept = "image/svg+xml" if call[0] == "/v1/roc" and index % 500 < len(calls) else "*/*"
            assert send(connection, *call, accept=accept)[0] < 500
            if index % 20_000 == 0:
                resident.append(f"{memory(server.process.pid, 'VmRSS') / 1e6:.0f}")
    print(f"\nResident MB after each 20,000 of 100,000 mixed requests: {', '.join(resident)}\n")


def oversized():
    """What is past each default limit: a name, and the arguments of `send`."""
    yield "600 MiB body", ("/v1/auc", bytes(600 << 20), "CSV"), {}
    yield (
        "gzip of 2 GiB",
        ("/v1/auc", gzip.compress(bytes(64 << 20)) * 32),
        {"content_encoding": "gzip"},
    )
    zstd = pa.compress(bytes(64 << 20), "zstd", asbytes=True) * 32
    yield "zstd of 2 GiB", ("/v1/auc", zstd), {"content_encoding": "zstd"}
    zeros = pa.table({"label": np.zeros(10**6, np.int8), "score": np.zeros(10**6)})
    many, sink = pa.concat_tables([zeros] * 200), io.BytesIO()
    pyarrow.parquet.write_table(many, sink)
    yield "Parquet of 200M rows", ("/v1/auc", sink.getvalue(), "Parquet"), {}
    sink = io.BytesIO()
    with pa.ipc.new_stream(
        sink, many.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")
    ) as writer:
        writer.write_table(many)
    yield "Compressed Arrow of 200M rows", ("/v1/auc", sink.getvalue(), "Arrow"), {}
    yield "CSV of 60M rows", ("/v1/auc", b"label,score\n" + b"0,1\n" * 60_000_000, "CSV"), {}
    yield "JSON of 60M rows", ("/v1/auc", b'{"labels": [' + b"0," * 60_000_000 + b"0]}"), {}
    yield "JSON a million deep", ("/v1/auc", b'{"a":' * 10**6), {}
    yield "JSON of 20M objects", ("/v1/auc", b'{"summaries": [' + b"{}," * 20_000_000 + b"{}]}"), {}
    body, query = encoded(columns("1,000,000 groups", 2_000_000), "Arrow", {})
    yield "A million groups", ("/v1/auc", body, "Arrow", query), {}
    model = {name: {"mean": 0, "sd": 1} for name in ("positive", "negative")}
    yield "A billion points", ("/v1/roc", to_json({"binormal": model, "max_points": 10**9})), {}
    resampled = ROWS | {"ci_method": "bootstrap", "replicates": 10**9}
    yield "A billion replicates", ("/v1/auc", to_json(resampled)), {}
    query = {"group_by": "g", "method": "binormal"}
    yield "30,000 binormal curves", ("/v1/roc", grouped(30_000, 40), "Arrow", query), {}
    query = {"group_by": "g", "ci_method": "bootstrap"}
    yield "5,000 bootstraps", ("/v1/auc", grouped(5000, 200), "Arrow", query), {}


def limits():
    print("| Request | Status | Names | Seconds | Peak GiB |\n| --- | ---: | --- | ---: | ---: |")
    for name, arguments, headers in oversized():
        with serving() as server, connect(server) as connection:
            resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (3 * GIB, 3 * GIB))
            status, reply, seconds = send(connection, *arguments, **headers)
            setting = json.loads(reply)["detail"].partition("(YOUDEN_")[2].partition(")")[0]
            peak = memory(server.process.pid, "VmHWM") / GIB
            print(f"| {name} | {status} | `{setting}` | {seconds:.2f} | {peak:.2f} |", flush=True)


if __name__ == "__main__":
    print("| Body | 200 | 503 | Slowest `/healthz`, s | Slowest small call, s | Peak GiB |")
    print("| --- |" + " ---: |" * 5)
    for format_name in ("Arrow", "JSON", "CSV", "Parquet"):
        crowd(format_name)
    crowd("JSON", memory_limit="1GiB")
    print("\n| Load | Slowest SVG, s | Slowest 2 MB body, s | Slowest `/healthz`, s | Peak GiB |")
    print("| --- |" + " ---: |" * 4)
    for load in (reports, slow_uploads):
        fairness(load)
        fairness(load, memory_limit="1GiB")
    soak()
    limits()
