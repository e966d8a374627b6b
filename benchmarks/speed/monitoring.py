"""`monitor` over stored summaries, on a server with the default limits.

scripts/benchmark speed.monitoring
"""

import json
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.special import expit

import youden
from benchmarks.speed.timing import wait_until_idle
from tests.support import Server

WINDOWS, ROWS, START = 336, 400, 1_772_409_600


def request(segments):
    """Each segment has the same hourly summaries, of distinct float64 scores."""
    generator = np.random.default_rng(0)
    labels = generator.random(WINDOWS * ROWS) < 0.2
    scores = expit(generator.normal(size=len(labels)) + 1.5 * labels - 2)
    timestamps = START + 3600 * np.arange(WINDOWS).repeat(ROWS)
    reply = youden.summaries(labels=labels, scores=scores, timestamps=timestamps, window="hour")
    entries = [
        {**entry, "key": {"segment": str(segment)}}
        for segment in range(segments)
        for entry in reply["summaries"]
    ]
    options = {"group_by": ["segment"], "window": "hour", "baseline_until": START + 3600 * 168}
    return {"summaries": entries, **options}


def usage(process):
    """Seconds of processor time, and the peak of resident memory in MiB."""
    ticks = Path(f"/proc/{process.pid}/stat").read_text().split()[13:15]
    status = Path(f"/proc/{process.pid}/status").read_text()
    return sum(map(int, ticks)) / 100, int(status.split("VmHWM:")[1].split()[0]) / 1024


def main():
    print("| Measure | Segments | Body, MB | Seconds | Processor seconds | Peak, MiB |")
    print("| --- |" + " ---: |" * 5)
    for measure, segments in [("auc", 10), ("auc", 100), ("psi", 100)]:
        body = json.dumps(request(segments) | {"measure": measure}).encode()
        with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
            wait_until_idle(server.process.pid)
            before, start = usage(server.process)[0], time.perf_counter()
            headers = {"content-type": "application/json"}
            reply = server.client.post("/v1/monitor", content=body, headers=headers, timeout=600)
            seconds, (after, peak) = time.perf_counter() - start, usage(server.process)
        assert reply.raise_for_status().json()["n_watched"] == segments
        figures = f"{len(body) / 1e6:.0f} | {seconds:.1f} | {after - before:.1f} | {peak:.0f}"
        print(f"| {measure} | {segments} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
