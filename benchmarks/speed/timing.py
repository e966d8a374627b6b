"""Clocks, peak memory (on Linux), and a light HTTP client."""

import http.client
import re
import statistics
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

import psutil

SECONDS_EACH = 0.4


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_bytes: float


def memory(process, field):
    return 1024 * int(
        re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{process}/status").read_text())[1]
    )


def wait_until_idle(process):
    """A server compiles its kernels as it starts, which should not be timed with a call."""
    family = psutil.Process(process)

    def used():
        return sum(sum(own.cpu_times()[:2]) for own in (family, *family.children()))

    before = -1
    while used() - before > 0.05:
        before = used()
        time.sleep(0.3)


def timed(call, process="self", idle=None):
    """The median of five calls or more (past 2 s, the better of two); the peak above `idle`."""
    idle = idle or memory(process, "VmRSS")
    Path(f"/proc/{process}/clear_refs").write_text("5")  # resets the peak
    times = []
    while len(times) < (2 if min(times, default=0) > 2 else 5) or sum(times) < SECONDS_EACH:
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return Timing(statistics.median_low(times), memory(process, "VmHWM") - idle)


class Caller:
    """Times calls to a server, from the first byte sent to the last received."""

    def __init__(self, server, headers=None):
        self.server, self.headers = server, headers or {}
        self.idle = memory(server.process.pid, "VmRSS")

    def time(self, path, body, media_type, query, accept="*/*"):
        connection = http.client.HTTPConnection("127.0.0.1", self.server.port)
        url = f"{path}?{urlencode(query, doseq=True)}" if query else path
        headers = {"content-type": media_type, "accept": accept, **self.headers}

        def call():
            connection.request("POST", url, body, headers)
            response = connection.getresponse()
            reply = response.read()
            assert response.status == 200, reply[:500]

        try:
            return timed(call, self.server.process.pid, self.idle)
        finally:
            connection.close()
