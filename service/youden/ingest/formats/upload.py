"""What a reader is given."""

from collections.abc import Mapping
from dataclasses import dataclass

import pyarrow as pa

from youden.data.budget import Budget
from youden.ingest.columns import Kind

_UNANNOUNCED_BYTES = 2**20


@dataclass(frozen=True, slots=True)
class Upload:
    body: pa.Buffer
    wanted: Mapping[str, Kind]
    budget: Budget
    sheet: str | None = None
    charset: str | None = None

    def reserve(self, size: int) -> None:
        """Announce memory before using it, unless it is too little to matter."""
        if size > _UNANNOUNCED_BYTES:
            self.budget.reserve(size)
