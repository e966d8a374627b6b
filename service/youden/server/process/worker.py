"""The app as `youden serve` runs it, in a process that it may tune."""

import ctypes
import gc
import logging
import multiprocessing
import os
import platform
import signal
import sys
import threading

from fastapi import FastAPI

from youden.limits import MIB
from youden.server.app import create_app
from youden.stats.warm_up import warm_up

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from malloc.h
MALLOC_OPTIONS = {M_TRIM_THRESHOLD: 128 * MIB, M_MMAP_THRESHOLD: 32 * MIB, M_ARENA_MAX: 1}


def create_worker() -> FastAPI:
    """The factory that uvicorn calls in each worker."""
    _keep_freed_memory()
    _stop_with_parent()
    app = create_app()
    logging.captureWarnings(True)
    # No line shows these, and each request has one (the logging HOWTO, "Optimization").
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    logging._srcfile = None
    # The event loop gets the interpreter back from a busy thread after 1 ms, not 5.
    sys.setswitchinterval(0.001)
    # Grouped replies are many small objects, and the libraries' own need no more scanning.
    gc.freeze()
    gc.set_threshold(50_000)
    threading.Thread(target=warm_up, name="youden-warm-up", daemon=True).start()
    return app


def _keep_freed_memory() -> None:
    """Let glibc reuse a request's arrays: fresh pages cost more than the arithmetic."""
    if platform.libc_ver()[0] == "glibc":
        for parameter, value in MALLOC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(parameter, value)


def _stop_with_parent() -> None:
    """Workers of a parent that was killed would keep the port, and nothing would stop them."""
    parent = multiprocessing.parent_process()
    if parent is None:
        return

    def watch() -> None:
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, name="youden-parent", daemon=True).start()
