"""Calls in process beside other libraries, and every endpoint through every door."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet

import youden
from benchmarks.speed.inputs import FIELDS, SHAPES, columns
from benchmarks.speed.peers import peer_timings
from benchmarks.speed.sections import OPTIONS, fastest, ms, serving
from benchmarks.speed.timing import timed
from tests.bodies import OF_ROWS, as_table, enlarged, example_of
from tests.support import ARROW, Server, to_arrow
from youden.analyses.shared.endpoint import ROWS
from youden.stats.warm_up import warm_up

COMMAND = str(Path(sys.executable).with_name("youden"))
MOST_GROUPED_ROWS = 1_000_000
"""polars-ds takes minutes over more."""


def in_process(sizes):
    """In Python, with default intervals, beside the fastest library's bare number"""
    yield "Work", "Rows", "youden", "Fastest peer"
    warm_up()
    works = [("auc", shape) for shape in SHAPES]
    works += [(name, "distinct") for name in ("compare", "precision-recall", "measures")]
    works += [("auc", f"{count:,} groups") for count in (100, 10_000, 100_000)]
    for name, shape in works:
        for rows in sizes:
            if rows < 10**6 or (shape == "100,000 groups" and rows > MOST_GROUPED_ROWS):
                continue
            table = columns(shape, rows, paired=name == "compare")
            fields = {FIELDS[column]: table[column] for column in table if column in FIELDS}
            fields |= {"groups": {"group": table["group"]}} if "group" in table else {}
            call = getattr(youden, name.replace("-", "_"))
            ours = timed(partial(call, **fields, **OPTIONS.get(name, {})))
            peers = peer_timings(name, table, with_scikit=False)
            yield f"{name}, {shape}", f"{rows:,}", ms(ours), fastest(peers, ours)


def doors(sizes):
    """Every endpoint of rows: Arrow over HTTP, a table in Python, and a command on Parquet"""
    yield "Endpoint", "Rows", "HTTP", "Python", "Command"
    warm_up()
    examples = {name: example_of(name) for name in OF_ROWS} | {"drift": ROWS | {"baseline": ROWS}}
    with serving() as server, tempfile.TemporaryDirectory() as folder:
        for name, example in examples.items():
            for rows in sizes:
                rows = max(rows, 1000) if name == "monitor" else rows  # for a baseline's windows
                body = enlarged(example, rows, seed=None)
                if "baseline" in body:
                    baseline = body.pop("baseline")
                    body |= {field: np.append(body[field], own) for field, own in baseline.items()}
                table, options = as_table(body)
                if "baseline" in example:
                    table["side"] = np.repeat([0, 1], rows)
                    options |= {"split_column": "side", "baseline_value": "1"}
                path = Path(folder, "rows.parquet")
                pyarrow.parquet.write_table(pa.table(table), path)
                call = getattr(youden, name.replace("-", "_"))
                timings = (
                    server.time(f"/v1/{name}", to_arrow(table), ARROW, options),
                    timed(partial(call, pa.table(table), **options)),
                    timed(partial(_run, name, path, *_flags(options))),
                )
                yield name, f"{rows:,}", *map(ms, timings)


def start_up(_):
    """Seconds from starting to the first small answer"""
    yield "Door", "With no compiled kernels", "Later"
    rows = {"labels": [0, 1, 0, 1], "scores": [0.1, 0.4, 0.5, 0.8]}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.csv")
        path.write_text("label,score\n0,0.1\n1,0.4\n0,0.5\n1,0.8\n")

        def serve():
            with Server(folder) as server:
                server.client.post("/v1/auc", json=rows).raise_for_status()
                return time.perf_counter()

        def command():
            _run("auc", path)
            return time.perf_counter()

        for door, answer in (("HTTP", serve), ("Command", command)):
            os.environ["NUMBA_CACHE_DIR"] = str(Path(folder, door))
            started = time.perf_counter()
            fresh = answer() - started
            del os.environ["NUMBA_CACHE_DIR"]
            started = time.perf_counter()
            yield door, f"{fresh:.2f}", f"{answer() - started:.2f}"


def _flags(options):
    for name, value in options.items():
        for item in value if isinstance(value, list) else [value]:
            yield f"--{name.replace('_', '-')}={item}"


def _run(*arguments):
    subprocess.run([COMMAND, *arguments], check=True, stdout=subprocess.DEVNULL)
