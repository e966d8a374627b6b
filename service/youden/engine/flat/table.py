"""A layout as Arrow batches, and those as an Arrow stream or CSV."""

import csv
import io
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from youden.data.budget import Budget
from youden.engine.flat.layout import POINTS, RESULT, Layout, flat_names, members
from youden.engine.flat.shape import Kind
from youden.engine.serialization import json_pieces
from youden.schemas.results import Reply
from youden.stats.arrays import Floats, Indices

BYTES_PER_BATCH = 4 << 20
"""Small enough that no one piece holds up the event loop."""
BYTES_PER_NUMBER = 25
"""As text with its comma, at the longest."""
END_OF_STREAM = b"\xff\xff\xff\xff\0\0\0\0"
# What a spreadsheet would run (OWASP, "CSV Injection"), and the plain numbers that it would not.
_FORMULA = r"^(?:\s*[=+\-@]|[\t\r])"
_NEGATIVE_NUMBER = r"^-\d+(?:\.\d+)?(?:e[+-]?\d+)?$"
_TYPES: dict[Kind, pa.DataType] = {"integer": pa.int64(), "flag": pa.bool_()}


class FlatTable:
    """A layout's columns in Arrow. Values that rows share are repeated one batch at a time."""

    def __init__(self, layout: Layout, budget: Budget) -> None:
        self._n_rows, self._budget = layout.n_rows, budget
        self._columns: dict[str, tuple[Any, Indices | None]] = {}
        for column in layout.keys + layout.own + layout.outer:
            for name, part in flat_names(column).items():
                budget.checkpoint()
                values = members(column.values, part) if part else column.values
                self._columns[name] = _array(column.kind, values), column.owners
        self.schema = pa.schema({name: array.type for name, (array, _) in self._columns.items()})

    def whole(self) -> pa.Table:
        """All rows, as one Arrow table."""
        return pa.Table.from_batches(self._batches(), self.schema)

    def arrow_pieces(self, metadata: Reply) -> list[bytes]:
        """An Arrow stream whose schema holds `metadata` as JSON, under the name `youden`."""
        schema = self.schema.with_metadata({"youden": b"".join(json_pieces(metadata))})
        batches = (batch.serialize().to_pybytes() for batch in self._batches())
        return [schema.serialize().to_pybytes(), *batches, END_OF_STREAM]

    def csv_pieces(self) -> list[bytes]:
        """UTF-8 with a header. Null is an empty cell."""
        header = io.StringIO()
        names = _inert(pa.array(self.schema.names)).to_pylist()
        csv.writer(header).writerow(names)
        pieces = [header.getvalue().removesuffix("\r\n").encode() + b"\n"]
        for batch in self._batches():
            columns = [_inert(c) if c.type == pa.string() else c for c in batch.columns]
            sink = pa.BufferOutputStream()
            options = pyarrow.csv.WriteOptions(include_header=False)
            pyarrow.csv.write_csv(pa.record_batch(columns, schema=self.schema), sink, options)
            pieces.append(sink.getvalue().to_pybytes())
        return pieces

    def _batches(self) -> Iterator[pa.RecordBatch]:
        size = sum(self._bytes(*column) for column in self._columns.values())
        self._budget.reserve(size)
        step = max(1, BYTES_PER_BATCH * self._n_rows // max(size, 1))
        for start in range(0, self._n_rows, step):
            self._budget.checkpoint()
            rows = slice(start, start + step)
            columns = [
                array[rows] if owners is None else array.take(owners[rows])
                for array, owners in self._columns.values()
            ]
            yield pa.record_batch(columns, schema=self.schema)

    def _bytes(self, array: Any, owners: Indices | None) -> int:
        if array.type != pa.string():
            return BYTES_PER_NUMBER * self._n_rows
        lengths = pc.binary_length(array).fill_null(0).to_numpy() + 4  # quotes, or an offset
        return int((lengths if owners is None else lengths[owners]).sum())


def beside_rows(reply: Reply, layout: Layout) -> Reply:
    """The reply without what the table's rows hold. The reply itself is left as it is."""
    if not layout.is_curve:
        held = {"groups", layout.rows}
        return {name: value for name, value in reply.items() if name not in held}
    held = {column.name for column in layout.own} if layout.rows == POINTS else {layout.rows}

    def rest(result: Reply) -> Reply:
        return {name: value for name, value in result.items() if name not in held}

    if not layout.keys:
        return rest(reply)
    return rest(reply) | {"groups": [g | {RESULT: rest(g[RESULT])} for g in reply["groups"]]}


def _array(kind: Kind, values: Sequence[Any]) -> Any:
    if kind == "array":
        return _numbers(values[0] if len(values) == 1 else np.concatenate(values))
    if kind in ("number", "estimate"):
        return _numbers(np.array(values, float))
    if kind == "notes":
        values = [" ".join(dict.fromkeys(members(v, "code"))) if v else None for v in values]
    elif kind == "list":
        values = [None if v is None else _as_json(v) for v in values]
    return pa.array(values, _TYPES.get(kind, pa.string()))


def _as_json(value: object) -> str:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY).decode()


def _numbers(values: Floats) -> Any:
    """As in JSON, what is not finite is null."""
    is_null = ~np.isfinite(values)
    return pa.array(values, mask=is_null if is_null.any() else None)


def _inert(text: Any) -> Any:
    """With an apostrophe before whatever a spreadsheet would take for a formula."""
    coded = text.dictionary_encode()
    names = coded.dictionary
    is_formula = pc.and_not(
        pc.match_substring_regex(names, _FORMULA), pc.match_substring_regex(names, _NEGATIVE_NUMBER)
    )
    if not is_formula.true_count:
        return text
    quoted = pc.utf8_replace_slice(names, 0, 0, "'")
    return pc.if_else(is_formula, quoted, names).take(coded.indices)
