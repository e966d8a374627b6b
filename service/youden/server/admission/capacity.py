"""How much memory and how many cores one worker may use."""

import os
from dataclasses import dataclass
from pathlib import Path

import psutil

from youden.limits import MIB
from youden.settings import Settings
from youden.stats.kernels.parallel import cores

LIBRARY_BYTES = 155 * MIB
"""The libraries' code, which all workers share."""
IDLE_BYTES = 235 * MIB
"""A worker's own, measured once it has compiled every kernel and drawn a figure."""
HEADROOM = 0.9
LEAST_CEILING = 56 * MIB
"""Enough for a figure, however low the limit."""


@dataclass(frozen=True, slots=True)
class Capacity:
    budget: int
    """For all large requests at once."""
    ceiling: int
    """For one request that runs alone."""
    lanes: int
    """How many heavy requests are worked on at once."""

    @classmethod
    def of(cls, settings: Settings) -> "Capacity":
        limit = settings.memory_limit or min([psutil.virtual_memory().total, *cgroup_limits()])
        each = (int(limit * HEADROOM) - LIBRARY_BYTES) // settings.workers
        ceiling = max(each - IDLE_BYTES, LEAST_CEILING)
        budget = min(settings.memory_budget // settings.workers, ceiling)
        # More than a few threads only queue for the interpreter; more cores call for workers.
        return cls(budget, ceiling, min(max(cores() // settings.workers, 2), 4))


def cgroup_limits(
    root: Path = Path("/sys/fs/cgroup"), own: Path = Path("/proc/self/cgroup")
) -> list[int]:
    """The limits of this process's control group and of those above it, in either version."""
    limits = []
    for line in own.read_text().splitlines() if own.exists() else ():
        _, controllers, path = line.split(":", 2)
        if controllers not in ("", "memory"):
            continue
        group = Path(path.lstrip("/"))
        for folder in (group, *group.parents):
            file = (
                root
                / controllers
                / folder
                / ("memory.limit_in_bytes" if controllers else "memory.max")
            )
            if os.access(file, os.R_OK) and (text := file.read_text().strip()).isdigit():
                limits.append(int(text))
    return limits
