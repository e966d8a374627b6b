"""`compare-many` against a loop over the quickest AUC, which gives no interval and no test."""

import numpy as np
import scors

from benchmarks.speed.sections import against, megabytes, ms, serving
from benchmarks.speed.timing import timed
from tests.support import ARROW, to_arrow


def many_scores(_):
    """Many scores against a reference, over HTTP with Arrow, in ms"""
    yield "Scores x rows", "youden", "Peak MB", "A loop over scors"
    generator = np.random.default_rng(0)
    with serving() as caller:
        for count, rows in ((1000, 10_000), (5000, 200), (10, 1_000_000)):
            labels = generator.random(rows) < 0.3
            shifts = generator.random((count, 1))
            scores = generator.normal(size=(count, rows)) + shifts * labels
            named = {f"m{index}": row for index, row in enumerate(scores)}
            query = [("reference", "m0"), *(("score_columns", name) for name in named)]
            body = to_arrow({"label": labels, **named})
            ours = caller.time("/v1/compare-many", body, ARROW, query)
            peer = timed(lambda y=labels, s=scores: [scors.roc_auc(y, row) for row in s])
            yield f"{count:,} x {rows:,}", ms(ours), megabytes(ours), against(peer, ours)


if __name__ == "__main__":
    for row in many_scores(None):
        print("| " + " | ".join(row) + " |", flush=True)
