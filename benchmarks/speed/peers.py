"""The libraries that do a job in process, each ready to be called on data in its own layout."""

import shutil
import subprocess
import tempfile

import numpy as np
import polars as pl
import polars_ds
import rapidstats
import scors

from benchmarks.speed.scikit import JOBS
from benchmarks.speed.timing import Timing, timed

MOST_PROC_ROWS = 1_000_000
_PROC = """
suppressMessages(library(pROC)); n <- {rows}; x <- readBin("{file}", "double", 2 * n)
job <- function() ci.auc(roc(x[1:n], x[-(1:n)], levels = c(0, 1), direction = "<"))
invisible(job()); times <- max(1, 20000 %/% n)
cat(system.time(for (i in 1:times) job())[["elapsed"]] / times)
"""


def peer_timings(endpoint, table, *, with_scikit=True):
    """By library. Text labels are turned into booleans outside the timing, in the peers' favour."""
    if endpoint not in JOBS or "cluster" in table:
        return {}
    labels, scores, weights = np.asarray(table["label"]), table["score"], table.get("weight")
    labels = labels == ("positive" if labels.dtype == object else 1)
    frame = pl.DataFrame({"label": labels.astype(np.uint32), "score": scores})
    area = polars_ds.query_roc_auc("label", "score")
    if "group" in table:
        frame = frame.with_columns(group=table["group"])
        return {"polars-ds": timed(lambda: frame.group_by("group").agg(area))}
    others = {"weights": weights, "baseline_scores": table.get("baseline_score")}
    calls = {"scikit-learn": lambda: JOBS[endpoint](labels, scores, **others)}
    if endpoint == "auc":
        matching = None if weights is None else weights.astype(scores.dtype)
        calls["scors"] = lambda: scors.roc_auc(labels, scores, weights=matching)
        calls["rapidstats"] = lambda: rapidstats.metrics.roc_auc(labels, scores, weights)
        if weights is None:
            calls["polars-ds"] = lambda: frame.select(area)
    elif endpoint == "compare":
        calls["scors"] = lambda: [
            scors.roc_auc(labels, s) for s in (scores, others["baseline_scores"])
        ]
    elif endpoint == "precision-recall":
        calls["scors"] = lambda: scors.average_precision(labels, scores)
    elif endpoint == "measures":
        calls["rapidstats"] = lambda: rapidstats.metrics.confusion_matrix(labels, scores >= 0.5)
    if not with_scikit:  # it is never the fastest, and takes the longest to time
        del calls["scikit-learn"]
    return {name: timed(call) for name, call in calls.items()}


def proc_timing(table):
    """pROC's AUC with DeLong's interval, timed inside R; None where R is absent."""
    rows = len(table["score"])
    if rows > MOST_PROC_ROWS or not shutil.which("Rscript"):
        return None
    with tempfile.NamedTemporaryFile() as file:
        np.concatenate((table["label"], table["score"])).tofile(file.name)
        script = _PROC.format(rows=rows, file=file.name)
        run = subprocess.run(["Rscript", "-"], input=script, capture_output=True, text=True)
    return Timing(float(run.stdout), np.nan) if run.returncode == 0 else None


def bootstrap_timing(table):
    resampler = rapidstats.Bootstrap(iterations=2000, seed=0)
    return timed(lambda: resampler.roc_auc(table["label"] == 1, table["score"]))
