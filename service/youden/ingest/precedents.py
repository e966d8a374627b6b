"""Reading each part of a column as the whole column would be read.

What 1.250 or 01/02/2024 means depends on the other cells of its column. A few cells, one of each
telling kind, show all that the whole does. They are found first, and read along with every part.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pyarrow as pa

from youden.ingest import cells
from youden.ingest.cells.numeric import telling_numbers
from youden.ingest.cells.text import plain
from youden.ingest.columns import Column, Kind
from youden.ingest.time.instants import instants, telling_times
from youden.ingest.time.windows import zone_named
from youden.schemas.grouping import Grouped


def telling(kind: Kind, column: Column) -> Iterator[str]:
    """The first cell of each telling kind, as text, in a column of times or of numbers."""
    values = plain(column)
    for is_of_kind in telling_times(column) if kind == "time" else telling_numbers(column):
        if is_of_kind.any():
            yield str(values[int(is_of_kind.argmax())].as_py())


def read_with(precedents: list[str], kind: Kind, part: Column, options: Grouped) -> Column:
    """A part's cells as numbers, or as instants, read beside their column's precedents."""
    own, count = plain(part), len(precedents)

    def locate(index: int) -> str:
        return "some row of the data" if index < count else part.locate(index - count)

    values = pa.chunked_array([pa.array(precedents).cast(own.type), *own.chunks])
    column = replace(part, values=values, locate=locate)
    read: Any
    if kind == "time":
        times = instants(column, zone_named(options.timezone), options.timestamp_unit)
        read = pa.array(times[count:], pa.timestamp("s", "UTC"))
    else:
        read = pa.array(cells.numbers(column)[count:])
    return replace(part, values=pa.chunked_array([read]))
