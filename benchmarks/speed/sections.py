"""Each section yields its table's header and then its rows."""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import orjson
import scors

from benchmarks.speed.inputs import MEDIA_TYPES, MOST_XLSX_ROWS, SHAPES, columns, encoded
from benchmarks.speed.peers import bootstrap_timing, peer_timings, proc_timing
from benchmarks.speed.scikit import JOBS
from benchmarks.speed.timing import Caller, memory, timed, wait_until_idle
from tests.support import ARROW, ROOT, Server, dataset
from youden.data.summary_format import read_summary, write_summary
from youden.ingest.summaries import merged, summarised
from youden.stats.core.sample import Sample
from youden.stats.discrimination.auc import measure_auc

ENDPOINTS = [*JOBS, "summaries"]
OPTIONS = {"measures": {"threshold": 0.5}}
KEY = {"authorization": "Bearer benchmark"}
_STOCK = sys.executable, "-m", "uvicorn", "--app-dir", str(ROOT), "benchmarks.speed.stock:app"


@contextmanager
def serving(*arguments, command=None):
    """With keys, logs and metrics switched on."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(
            folder, *arguments, command=command, api_keys="benchmark", max_body_bytes="1GiB"
        ) as server,
    ):
        if command is None:
            wait_until_idle(server.process.pid)
        yield Caller(server, KEY)


def ms(timing):
    if timing is None:
        return ""
    value = timing.seconds * 1000
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def megabytes(timing):
    return f"{max(timing.peak_bytes, 0) / 1e6:,.0f}" if timing else ""


def against(peer, ours):
    return f"{ms(peer)} ({peer.seconds / ours.seconds:.1f}x)" if peer else ""


def fastest(peers, ours):
    name = min(peers, key=lambda name: peers[name].seconds, default=None)
    return f"{name} {against(peers[name], ours)}" if name else ""


def call(caller, endpoint, table, format_name, accept="*/*", **options):
    body, query = encoded(table, format_name, OPTIONS.get(endpoint, {}) | options)
    return caller.time(f"/v1/{endpoint}", body, MEDIA_TYPES[format_name], query, accept)


def endpoints(sizes):
    """Every endpoint through every format"""
    yield (
        "Endpoint",
        "Rows",
        *MEDIA_TYPES,
        "scikit-learn (vs Arrow)",
        "Other peer (vs Arrow)",
        "Stock (vs JSON)",
        "Peak MB: Arrow, JSON, scikit-learn, stock",
    )
    for endpoint in ENDPOINTS:
        with serving() as ours, serving(command=_STOCK) as stock:
            for rows in sizes:
                table = columns("distinct", rows, paired=endpoint == "compare")
                found = {
                    name: None
                    if name == "xlsx" and rows > MOST_XLSX_ROWS
                    else call(ours, endpoint, table, name)
                    for name in MEDIA_TYPES
                }
                peers = peer_timings(endpoint, table)
                scikit = peers.pop("scikit-learn", None)
                served = call(stock, endpoint, table, "JSON") if scikit else None
                arrow, json = found["Arrow"], found["JSON"]
                peaks = ", ".join(filter(None, map(megabytes, (arrow, json, scikit, served))))
                ratios = against(scikit, arrow), fastest(peers, arrow), against(served, json)
                yield endpoint, f"{rows:,}", *map(ms, found.values()), *ratios, peaks


def shapes(sizes):
    """The AUC and its interval on each shape of input"""
    yield (
        "Shape",
        "Rows",
        "Arrow",
        "Floor",
        "Fastest peer (vs Arrow)",
        "scikit-learn (vs Arrow)",
        "pROC (vs Arrow)",
        "JSON",
        "Stock (vs JSON)",
        "Peak: Arrow, bytes a row",
        "Peak: JSON, times the body",
    )
    for shape in SHAPES:
        with serving() as ours, serving() as for_json, serving(command=_STOCK) as stock:
            for rows in sizes:
                table = columns(shape, rows)
                arrow, json = (
                    call(ours, "auc", table, "Arrow"),
                    call(for_json, "auc", table, "JSON"),
                )
                floor = stock.time("/floor", encoded(table, "Arrow", {})[0], ARROW, {"rows": rows})
                peers = peer_timings("auc", table)
                proc = proc_timing(table) if shape in ("distinct", "tied") else None
                served = call(stock, "auc", table, "JSON") if peers else None
                body = len(encoded(table, "JSON", {})[0])
                peaks = f"{arrow.peak_bytes / rows:.0f}", f"{json.peak_bytes / body:.1f}"
                yield (
                    shape, f"{rows:,}", ms(arrow), ms(floor), fastest(peers, arrow),
                    against(peers.get("scikit-learn"), arrow), against(proc, arrow), ms(json),
                    against(served, json), *(peaks if rows >= 10**6 else ("", "")),
                )  # fmt: skip


def others(sizes):
    """The bootstrap, whole curves, figures and calculators"""
    yield "Work", "Rows", "youden", "Peer"
    with serving() as ours:
        table = columns("distinct", 10_000)
        found = call(ours, "auc", table, "Arrow", ci_method="bootstrap")
        yield (
            "AUC, 2,000 replicates",
            "10,000",
            ms(found),
            f"rapidstats {against(bootstrap_timing(table), found)}",
        )
        for rows in sizes:
            table = columns("distinct", rows)
            peers = peer_timings("roc", table)
            for work, endpoint, options in (
                ("Whole ROC curve out, as JSON", "roc", {"max_points": 0}),
                ("Whole ROC curve out, as Arrow", "roc", {"max_points": 0, "accept": ARROW}),
                ("Thresholds, `expected` off", "thresholds", {"expected": False}),
                ("ROC as SVG", "roc", {"accept": "image/svg+xml"}),
            ):
                found = call(ours, endpoint, table, "Arrow", **options)
                yield (
                    work,
                    f"{rows:,}",
                    ms(found),
                    "" if "SVG" in work else fastest(peers, found),
                )
        for endpoint, body in {
            "predictive-values": {"sensitivity": 0.9, "specificity": 0.8, "prevalence": 0.1},
            "sample-size": {"auc": 0.8},
        }.items():
            found = ours.time(f"/v1/{endpoint}", orjson.dumps(body), "application/json", {})
            yield endpoint, "", ms(found), ""


def summaries(sizes):
    """Summaries, in process"""
    yield "Work", "Result"
    part = max(sizes) // 100

    def rows_of(table):
        return dataset(Sample(table["label"] == 1, table["score"]))

    running, resident, started = (
        summarised(rows_of(columns("distinct", 10 * part))),
        [],
        time.monotonic(),
    )
    for _ in range(999):
        running = merged([running, summarised(rows_of(columns("distinct", 10 * part)))])
        resident.append(memory("self", "VmRSS") / 1e6)
    lowest, highest = measure_auc(running.tally(1)).binning_bounds
    yield (
        f"Generate and summarise {10_000 * part:,} rows in 1,000 parts",
        f"{time.monotonic() - started:.0f} s; resident memory {resident[9]:.0f} MB after 10 parts, "
        f"{resident[-1]:.0f} MB after all; bounds {highest - lowest:.5f} apart",
    )

    tables = [columns("distinct", part) for _ in range(1000)]
    texts = [write_summary(summarised(rows_of(table))) for table in tables]
    whole = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
    del tables
    merge = timed(lambda: merged(read_summary(text, "") for text in texts))
    yield f"Merge 1,000 summaries of {part:,} rows", f"{ms(merge)} ms"
    exact = timed(lambda: measure_auc(rows_of(whole).tally(1)))
    yield "One exact AUC of those rows, by youden", against(exact, merge)
    exact = timed(lambda: scors.roc_auc(whole["label"] == 1, whole["score"]))
    yield "The same, by scors", against(exact, merge)


def throughput(_):
    """100-row JSON calls to /v1/auc from wrk, on 16 connections"""
    yield "Server", "Requests a second", "p99", "Start-up, s"
    body = encoded(columns("distinct", 100), "JSON", {})[0].decode()
    for name, workers, command in (
        ("youden", 1, None),
        ("youden", 2, None),
        ("stock", 1, _STOCK),
        ("stock", 2, _STOCK),
    ):
        with serving("--workers", str(workers), command=command) as caller:
            ready, rate, slowest = caller.server.seconds_to_start, "needs wrk", ""
            if shutil.which("wrk"):
                script = Path(caller.server.log).with_name("post.lua")
                script.write_text(f"wrk.method = 'POST'; wrk.body = '{body}'")
                load = [
                    "wrk",
                    "-t1",
                    "-c16",
                    "--latency",
                    "-s",
                    script,
                    f"{caller.server.url}/v1/auc",
                ]
                load += [
                    "-H",
                    "content-type: application/json",
                    "-H",
                    f"authorization: {KEY['authorization']}",
                ]
                for duration in ("-d2s", "-d6s"):  # the first warms every worker
                    output = subprocess.run(
                        [*load, duration], capture_output=True, text=True
                    ).stdout
                assert "Non-2xx" not in output
                rate = f"{float(re.search(r'Requests/sec: +(.+)', output)[1]):,.0f}"
                slowest = re.search(r"99% +(.+)", output)[1]
        yield f"{name}, {workers} worker{'s' * (workers > 1)}", rate, slowest, f"{ready:.2f}"
