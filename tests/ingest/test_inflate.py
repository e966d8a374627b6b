import gzip

import pyarrow as pa
import pytest

from tests.ingest.tables import DEFAULTS, limited
from youden.data.budget import Budget
from youden.errors import TooLarge, UnknownFormat, Unparseable
from youden.ingest.inflate import inflate, zstd

each_codec = pytest.mark.parametrize(
    ("encoding", "compress"), [("gzip", gzip.compress), ("ZSTD", zstd.compress)]
)


@each_codec
def test_members_are_joined(encoding, compress):
    body = pa.py_buffer(compress(b"one,") + compress(b"two"))
    assert inflate(body, encoding, DEFAULTS).to_pybytes() == b"one,two"


@each_codec
def test_damage_is_refused(encoding, compress):
    whole = compress(bytes(range(256)))
    for body in (whole[:-1], whole[:20], whole + b"junk", b"label,score"):
        with pytest.raises(Unparseable, match="cut short, damaged"):
            inflate(pa.py_buffer(body), encoding, DEFAULTS)


@each_codec
def test_a_bomb_stops_at_the_limit_and_memory_is_announced(encoding, compress):
    reserved = []
    budget = Budget(limited(max_body_bytes=2**23).limits, reserved.append)
    with pytest.raises(TooLarge, match="YOUDEN_MAX_BODY_BYTES"):
        inflate(pa.py_buffer(compress(bytes(2**20)) * 5000), encoding, budget)
    assert 2**22 < sum(reserved) < 2**24


def test_other_encodings():
    body = pa.py_buffer(b"plain")
    assert inflate(body, "", DEFAULTS) is inflate(body, "identity", DEFAULTS) is body
    with pytest.raises(UnknownFormat, match="'br'"):
        inflate(body, "br", DEFAULTS)
