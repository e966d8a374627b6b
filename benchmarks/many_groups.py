"""The mean AUC of very many users, against polars-ds: python -m benchmarks.many_groups"""

import argparse
import time

import numpy as np
import polars as pl
import polars_ds

import youden
from benchmarks.speed.timing import timed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--users", type=int, default=1_000_000)
    options = parser.parse_args()
    generator = np.random.default_rng(0)
    labels = generator.random(options.rows) < 0.3
    frame = pl.DataFrame(
        {
            "label": labels.astype(np.uint32),
            "score": generator.normal(size=options.rows) + labels,
            "user": generator.integers(options.users, size=options.rows),
        }
    )
    own = timed(lambda: youden.compare_groups(frame, group_by=["user"], list_groups=False))
    print(f"youden: {own.seconds:.2f} s, {own.peak_bytes / options.rows:.0f} bytes a row")
    started = time.perf_counter()  # once, since it takes minutes
    frame.group_by("user").agg(polars_ds.query_roc_auc("label", "score"))
    seconds = time.perf_counter() - started
    print(f"polars-ds: {seconds:.2f} s, {seconds / own.seconds:.1f} times as long")


if __name__ == "__main__":
    main()
