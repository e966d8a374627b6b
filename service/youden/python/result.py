"""What a call returns."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import pyarrow as pa
from pyarrow import feather, parquet

from youden.data.budget import Budget
from youden.engine.catalogue import endpoint
from youden.engine.flat import display, printing
from youden.engine.flat.layout import layout
from youden.engine.flat.shape import Shape, shape_of
from youden.engine.flat.table import FlatTable
from youden.engine.output import JSON, TABLES, formats, tabulated
from youden.engine.serialization import json_pieces
from youden.errors import NotAcceptable, Unusable, quoted
from youden.python.files import write_file
from youden.schemas.results import Reply

Draw: TypeAlias = Callable[[str], list[bytes]]
"""From a media type to the figure, or the report, in that type."""
MOST_ROWS_SHOWN = 30
_TABLE_FILES: dict[str, Callable[[pa.Table, Any], None]] = {
    "arrow": feather.write_feather,
    "parquet": parquet.write_table,
}
TABLE_SUFFIXES = "csv", "arrows", *_TABLE_FILES


class Result(dict[str, Any]):
    """The fields of the JSON reply, with None for null.

    To draw its figure it keeps hold of the data. `dict(result)` is the fields alone.
    """

    __slots__ = ("_draw", "_name")

    def __init__(self, name: str, reply: Reply, draw: Draw | None = None) -> None:
        super().__init__(reply)
        self._name, self._draw = name, draw

    def table(self, rows: str | None = None) -> pa.Table:
        """A flat Arrow table, with a row for each group, curve point or item of the main list.

        `rows` chooses another list or curve by its name; "result" gives a row for each group.
        """
        return FlatTable(layout(self._shape, self, rows), Budget()).whole()

    def save(self, path: str | os.PathLike[str], rows: str | None = None) -> None:
        """Write it as the suffix says: json; csv, parquet or arrow; svg, png, pdf or html.

        `rows` is as for `table`.
        """
        target = Path(os.path.expanduser(path))
        write_file(target, self.written(target.suffix.removeprefix("."), rows))

    def written(self, suffix: str, rows: str | None = None) -> list[bytes]:
        """What `save` would write to a file with this suffix, in pieces."""
        suffix = checked_suffix(self._name, suffix)
        if suffix in _TABLE_FILES:
            sink = pa.BufferOutputStream()
            _TABLE_FILES[suffix](self.table(rows), sink)
            return [sink.getvalue().to_pybytes()]
        media_type = formats(self._name)[suffix]
        if media_type in TABLES:
            return tabulated(endpoint(self._name), self, media_type, Budget(), rows)
        if rows is not None:
            raise Unusable("`rows` applies only to a table, such as csv. Leave it out.")
        if media_type == JSON:
            return [*json_pieces(dict(self)), b"\n"]
        if self._draw is None:
            raise Unusable("A pickled result has no data to draw. Save its figure beforehand.")
        return self._draw(media_type)

    def text(self, most_rows: int | None = MOST_ROWS_SHOWN) -> str:
        """As it prints, with at most so many rows in each table; None shows every group."""
        width = shutil.get_terminal_size((100, 24)).columns
        return printing.as_text(*self._shown(most_rows), width)

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        return printing.as_html(*self._shown(MOST_ROWS_SHOWN))

    def __reduce__(self) -> tuple[Any, ...]:
        return Result, (self._name, dict(self))

    @property
    def _shape(self) -> Shape:
        return shape_of(endpoint(self._name).reply)

    def _shown(self, most_rows: int | None) -> tuple[str, list[printing.Block], list[str]]:
        tables = list(display.blocks(self._shape, self, most_rows))
        return endpoint(self._name).summary, tables, display.notes(self._shape, self)


def suffixes(name: str) -> list[str]:
    """What an endpoint's result can be written as."""
    return [*formats(name), *_TABLE_FILES]


def checked_suffix(name: str, suffix: str) -> str:
    """One of those, or a refusal."""
    offered = suffixes(name)
    if suffix.lower() not in offered:
        raise NotAcceptable(
            f"A result of {name} cannot be written as {quoted(suffix)}. "
            f"Use one of: {', '.join(offered)}."
        )
    return suffix.lower()
