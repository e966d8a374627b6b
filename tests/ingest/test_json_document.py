"""The sliced JSON reader against the standard library's."""

import json
import math

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from youden.data.budget import Budget
from youden.errors import Refusal, TooLarge, Unparseable, Unusable
from youden.ingest.json import arrays as json_arrays
from youden.ingest.json import document as json_document
from youden.settings import Settings

BUDGET = Budget(Settings())
awkward_text = st.text(st.sampled_from('a,[]{}"\\: \né😀'), max_size=6)
scalars = [st.floats(), st.integers(-(2**63), 2**63 - 1), awkward_text, st.booleans()]
words = st.lists(st.sampled_from(["a", "aa", "1", ",", "true"]), min_size=1, max_size=3)
arrays = words.flatmap(lambda few: st.lists(st.sampled_from(few), min_size=8, max_size=40))
arrays |= st.one_of(*(st.lists(kind | st.none(), max_size=30) for kind in scalars))
slices = st.sampled_from([4, 17, 64, 1 << 17])


def read(body, size=1 << 17, budget=BUDGET):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_arrays, "SLICE", size)
        patch.setattr(json_arrays, "LONG_SLICE", 12)
        body = body.encode() if isinstance(body, str) else body
        return json_document.read_document(pa.py_buffer(body), budget)


def without_nan(items):
    return [None if isinstance(item, float) and math.isnan(item) else item for item in items]


@settings(max_examples=400)
@given(
    st.dictionaries(awkward_text, arrays, max_size=3),
    slices,
    st.sampled_from([None, 1]),
    st.booleans(),
)
def test_any_slicing_reads_what_was_written(document, size, indent, ensure_ascii):
    found = read(json.dumps(document, indent=indent, ensure_ascii=ensure_ascii), size)
    assert list(found) == list(document)
    for name, items in document.items():
        assert found[name].values.to_pylist() == without_nan(items)


@settings(max_examples=1500)
@given(
    slices,
    st.lists(
        st.tuples(st.integers(0, 90), st.sampled_from(["", *',[]{}"\\:-e.0 \x00'])), max_size=3
    ),
)
def test_damage_is_refused_exactly_when_json_is_invalid(size, edits):
    text = list(
        '{"a": [0.5, 1e-3, null, 12, -7], "b": {"c": ["x,]", "y\\"", true]}, '
        '"d": [{"e": [10]}], "f": 1}'
    )
    for place, character in edits:
        text[place] = character
    try:
        json.loads("".join(text))
    except ValueError:
        with pytest.raises(Refusal):
            read("".join(text), size)
    else:
        try:
            read("".join(text), size)
        except Unusable as refusal:  # valid JSON, but of no shape that the service takes
            assert "list or an object" in str(refusal) or "should be an object" in str(refusal)  # noqa: PT017


@pytest.mark.parametrize("size", [8, 1 << 17])
def test_types_may_change_between_slices(size):
    found = read(
        '{"a": [1, 2, 3, 4, null, null, null, 0.5], "b": [1, 2.0, 3, 4, 5, "NA", "x", true]}', size
    )
    assert found["a"].values.to_pylist() == [1, 2, 3, 4, None, None, None, 0.5]
    assert found["b"].values.to_pylist() == ["1", "2", "3", "4", "5", "NA", "x", "true"]
    assert found["b"].first_non_number == (6, "x")


def test_long_identifiers_stay_distinct():
    identifiers = [2**53, 2**53 + 1, 2**63 + 1, 10**30, 10**30 + 1]
    for count in range(2, 6):
        found = read(json.dumps({"a": identifiers[:count]}))["a"].values
        assert len(set(found.to_pylist())) == count


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_unicode_encodings(encoding):
    assert read('{"é": "😀"}'.encode(encoding)) == {"é": "😀"}


def test_an_error_deep_in_an_array_is_placed():
    with pytest.raises(Unparseable, match="line 50001 column 1"):
        read('{"a": [' + "0.25,\n" * 50_000 + ".5]}")
    with pytest.raises(Unparseable, match="line 50001 column 10"):
        read('{"é": [' + "0.25,\n" * 50_000 + '1], "b": tru}')
    with pytest.raises(Unusable, match=r"`scores`.*row 50001"):
        read('{"scores": [' + "0.25," * 50_000 + "[1]]}")


@pytest.mark.parametrize(
    ("text", "setting"),
    [
        ("[" * 100_000, "MAX_NESTING"),
        ('{"a":' + "[" * 100_000, "MAX_NESTING"),
        ('{"a":' * 100_000, "MAX_NESTING"),
        ('{"a":[' * 100_000, "MAX_NESTING"),
        ('{"a": [' + "{}," * 200 + "{}]}", "MAX_JSON_ITEMS"),
        ('{"a": [' + "1," * 200 + "1]}", "MAX_ROWS"),
    ],
    ids=range(6),
)
def test_limits(text, setting):
    with pytest.raises(TooLarge, match=setting):
        read(text, budget=Budget(Settings(max_json_items=100, max_rows=100)))
