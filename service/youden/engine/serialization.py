"""A reply as strict JSON or as Arrow, in pieces, so that no one call holds up the event loop."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import orjson
import pyarrow as pa

from youden.schemas.results import Reply

ITEMS_PER_PIECE = {np.ndarray: 1 << 16, list: 64}
END_OF_STREAM = b"\xff\xff\xff\xff\0\0\0\0"


def _dumps(value: Any) -> bytes:
    """NaN and infinity become null."""
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)


def json_pieces(value: Any) -> Iterator[bytes]:
    if not _is_long(value):
        yield _dumps(value)
    elif type(value) is dict:
        for index, (name, item) in enumerate(value.items()):
            yield (b"," if index else b"{") + _dumps(name) + b":"
            yield from json_pieces(item)
        yield b"}"
    else:
        step = ITEMS_PER_PIECE[type(value)]
        for start in range(0, len(value), step):
            yield (b"," if start else b"[") + _dumps(value[start : start + step])[1:-1]
        yield b"]"


def arrow_pieces(reply: Reply) -> list[bytes]:
    """The curves as one table, and the rest of the reply as JSON in its metadata `youden`."""
    results = [reply, *(group["result"] for group in reply.get("groups", ()))]
    names = [name for name, value in reply.items() if type(value) is np.ndarray]
    batches = []
    for index, result in enumerate(results, -1):
        columns: dict[str, Any] = {n: pa.array(result.pop(n), from_pandas=True) for n in names}
        if "groups" in reply:
            group = pa.scalar(None if index < 0 else index, pa.int64())
            columns["group"] = pa.repeat(group, len(columns[names[0]]))
        batches.append(pa.record_batch(columns))
    schema = batches[0].schema.with_metadata({"youden": b"".join(json_pieces(reply))})
    step = ITEMS_PER_PIECE[np.ndarray]
    parts = (batch.slice(start, step) for batch in batches for start in range(0, len(batch), step))
    messages = [schema.serialize(), *(part.serialize() for part in parts)]
    return [*map(bytes, messages), END_OF_STREAM]


def _is_long(value: Any) -> bool:
    if type(value) is dict:
        return any(map(_is_long, value.values()))
    return type(value) in ITEMS_PER_PIECE and len(value) > ITEMS_PER_PIECE[type(value)]
