"""On SIGTERM, say so at /readyz and keep serving until the requests in flight are done."""

import asyncio
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Drain:
    """Knows the requests in flight, and whether the server is stopping."""

    def __init__(self, least_seconds: float) -> None:
        self.least_seconds = least_seconds
        self.in_flight: set[object] = set()
        self.is_draining = False
        self._task: asyncio.Task[None] | None = None

    @contextmanager
    def on_sigterm(self) -> Iterator[None]:
        """Stand in front of the server's own handler, which closes the port at once."""
        stop_server = signal.getsignal(signal.SIGTERM)
        if threading.current_thread() is not threading.main_thread() or not callable(stop_server):
            yield
            return
        loop = asyncio.get_running_loop()

        async def drain() -> None:
            earlier = set(self.in_flight)
            await asyncio.sleep(self.least_seconds)
            while earlier & self.in_flight:
                await asyncio.sleep(0.05)
            stop_server(signal.SIGTERM, None)

        def start() -> None:
            self._task = self._task or loop.create_task(drain())

        def handle(*_: object) -> None:
            self.is_draining = True
            loop.call_soon_threadsafe(start)

        signal.signal(signal.SIGTERM, handle)
        try:
            yield
        finally:
            signal.signal(signal.SIGTERM, stop_server)
