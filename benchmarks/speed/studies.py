"""Many classes, censored times, many scores and many groups, beside their usual tools."""

import shutil
import subprocess
import tempfile
import time

import numpy as np
import polars as pl
import polars_ds
import scors
from scipy.special import softmax
from sklearn.metrics import roc_auc_score

from benchmarks.speed.inputs import columns
from benchmarks.speed.sections import against, call, ms, serving
from benchmarks.speed.timing import Timing, timed
from tests.support import ARROW, to_arrow

_SURVIVAL = """
suppressMessages(library(survival)); n <- {rows}; x <- matrix(readBin("{file}", "double", 3 * n), n)
cat(system.time(concordance(Surv(x[, 3], x[, 1]) ~ x[, 2], reverse = TRUE))[["elapsed"]])
"""


def studies(_):
    """Whole studies, over HTTP with Arrow and with intervals"""
    yield "Work", "youden", "Peer"
    generator = np.random.default_rng()
    with serving() as server:
        for study in (_classes, _concordance, _scores, _users, _report):
            yield study(server, generator)


def _classes(server, generator, rows=1_000_000, classes=10):
    labels = generator.integers(classes, size=rows)
    scores = softmax(generator.normal(size=(rows, classes)) + 1.5 * np.eye(classes)[labels], axis=1)
    table = {str(code): scores[:, code].copy() for code in range(classes)}
    body = to_arrow(table | {"label": labels.astype(np.int8)})
    ours = server.time("/v1/multiclass", body, ARROW, {"score_columns": list(table)})
    peer = timed(lambda: roc_auc_score(labels, scores, multi_class="ovr"))
    return "`multiclass`, 1M rows of 10 classes", ms(ours), f"scikit-learn {against(peer, ours)}"


def _concordance(server, generator, rows=1_000_000):
    scores = generator.normal(size=rows)
    onset, lost = generator.exponential(np.exp(-scores)), generator.exponential(2, rows)
    table = {"label": onset <= lost, "score": scores, "time": np.minimum(onset, lost)}
    ours = server.time("/v1/concordance", to_arrow(table), ARROW, {"time_column": "time"})
    peer = "needs R"
    if shutil.which("Rscript"):
        with tempfile.NamedTemporaryFile() as file:
            np.concatenate(list(table.values())).tofile(file.name)
            script = _SURVIVAL.format(rows=rows, file=file.name)
            seconds = subprocess.check_output(["Rscript", "-"], input=script, text=True)
        peer = f"R's survival {against(Timing(float(seconds), np.nan), ours)}"
    return "`concordance`, 1M rows", ms(ours), peer


def _scores(server, generator, rows=10_000, count=1000):
    labels = generator.random(rows) < 0.3
    table = {f"m{n}": generator.normal(labels * generator.random()) for n in range(count)}
    query = {"score_columns": list(table), "reference": "m0"}
    ours = server.time("/v1/compare-many", to_arrow(table | {"label": labels}), ARROW, query)
    peer = timed(lambda: [scors.roc_auc(labels, scores) for scores in table.values()])
    return "`compare-many`, 1,000 scores of 10,000 rows", ms(ours), f"scors {against(peer, ours)}"


def _users(server, generator, rows=10_000_000, users=1_000_000):
    table = columns(f"{users} groups", rows)
    ours = call(server, "compare-groups", table, "Arrow", list_groups="false")
    frame = pl.DataFrame(table | {"label": table["label"].astype(np.uint32)})
    started = time.perf_counter()  # once, since it takes minutes
    frame.group_by("group").agg(polars_ds.query_roc_auc("label", "score"))
    peer = Timing(time.perf_counter() - started, np.nan)
    work = f"`compare-groups`, 10M rows of 1M users, at {ours.peak_bytes / rows:.0f} bytes a row"
    return work, ms(ours), f"polars-ds {against(peer, ours)}"


def _report(server, generator, groups=2000):
    ours = call(server, "report", columns(f"{groups} groups", 100 * groups), "Arrow")
    return "`report`, for each of 2,000 groups of 100", ms(Timing(ours.seconds / groups, 0)), ""
