"""A reply as strict JSON, in pieces, so that no one call holds up the event loop."""

import gc
from collections.abc import Iterator
from typing import Any

import numpy as np
import orjson

from youden.schemas.results import Reply

ITEMS_PER_PIECE = {np.ndarray: 1 << 16, list: 64}


def _dumps(value: Any) -> bytes:
    """NaN and infinity become null."""
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)


def json_pieces(value: Any) -> Iterator[bytes]:
    """Pieces that make one JSON text when they are joined."""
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


def as_parsed(reply: Reply) -> Reply:
    """What parsing the reply's JSON would give: dicts, lists, numbers, text and None."""
    curves = {
        name: value.tolist()  # several times quicker than by way of text
        for name, value in reply.items()
        if type(value) is np.ndarray and value.dtype == float and np.isfinite(value).all()
    }
    parsed = _loads(_dumps(reply | dict.fromkeys(curves) if curves else reply))
    parsed.update(curves)
    return parsed


def _loads(text: bytes) -> Reply:
    """Parsing makes no garbage, yet before Python 3.12 the collector looks for some all along."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        parsed: Reply = orjson.loads(text)
    finally:
        if was_collecting:
            gc.enable()
    return parsed


def _is_long(value: Any) -> bool:
    if type(value) is dict:
        return any(map(_is_long, value.values()))
    return type(value) in ITEMS_PER_PIECE and len(value) > ITEMS_PER_PIECE[type(value)]
