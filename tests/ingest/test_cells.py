from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.ingest.tables import column, floats, names
from youden.errors import Unusable
from youden.ingest import cells

quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)
INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]


def dictionary(indices, entries, index_type="int8"):
    return pa.DictionaryArray.from_arrays(pa.array(indices, index_type), pa.array(entries))


@pytest.mark.parametrize("kind", [pa.float32(), pa.float64()])
def test_floats_are_not_copied(kind):
    values = pa.array([0.5, np.inf], kind)
    numbers = cells.numbers(column(values))
    assert numbers.ctypes.data == values.buffers()[1].address
    assert numbers.tolist() == [0.5, np.inf]


@pytest.mark.parametrize(
    "kind",
    [*INTEGERS, "float16", "float32", "bool", "string", "large_string", "string_view", "binary"],
)
def test_every_type_reads_alike(kind):
    values = pa.chunked_array([[1, None], [], [0, 1]], pa.int8())
    values = (values.cast(pa.string()) if kind in ("string_view", "binary") else values).cast(kind)
    one, zero = ("true", "false") if kind == "bool" else ("1", "0")
    assert floats(column(values)) == [1, None, 0, 1]
    assert names(column(values), "label") == [one, None, zero, one]


@pytest.mark.parametrize("kind", [pa.decimal32(5, 2), pa.decimal128(38, 18), pa.decimal256(50, 30)])
def test_decimals_round_as_their_text_does(kind):
    values = column([Decimal("0.3"), None, Decimal("10"), Decimal("0.3"), Decimal(0)], kind)
    assert floats(values) == [0.3, None, 10, 0.3, 0]
    assert names(values) == ["0.3", None, "10", "0.3", "0"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ([" 0.5 ", "NA", "n/a", "", "#N/A", "-1E-3"], [0.5, None, None, None, None, -0.001]),
        (["0,5", "1,234", "1.234,5"], [0.5, 1.234, 1234.5]),
        (["1,234", "0.5", "1,234,567"], [1234, 0.5, 1234567]),
        (["1 234,5", "\N{MINUS SIGN}2"], [1234.5, -2]),
        (["1'234.5"], [1234.5]),
        (["57%", "8.2 %"], [0.57, 0.082]),
        (["1.234", "-Inf "], [1.234, -np.inf]),
    ],
)
def test_numbers_as_people_write_them(text, expected):
    assert floats(column(text)) == expected


def test_the_file_settles_a_lone_separator():
    assert floats(column(["1.234", "12"], decimal_comma=True)) == [1234, 12]
    assert floats(column(["1,234", "12"], decimal_comma=True)) == [1.234, 12]
    assert floats(column(["1,234", "12"], decimal_comma=False)) == [1234, 12]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["0.2", "<0.01"], "column 'x' has '<0.01' in row 2, which is not a number"),
        (["12", "1,234"], "'1,234' in row 2, which is ambiguous"),
        (["0.5", "0,5"], "'0,5' in row 2, which has another decimal mark"),
        (["5%", "0.5"], "'0.5' in row 2, which has no % sign"),
        (dictionary([2, 2, 1, 0], ["b", "a", "1"]), "'a' in row 3"),
        ([2**53, 2**53 + 1], "row 2, which has too many digits"),
        ([str(2**53), str(2**53 + 1)], "row 2, which has too many digits"),
        ([Decimal("0.1"), Decimal("0.10000000000000000001")], "too many digits"),
        ([[0.2, 0.8]], "the positive class's column"),
        ([{"p": 0.2}], "the positive class's column"),
        ([date(2024, 1, 1)], "has the type 'date32"),
        ([b"\xff"], "not UTF-8"),
    ],
)
def test_unusable_numbers(values, message):
    with pytest.raises(Unusable, match=message):
        cells.numbers(column(values))


def test_large_integers_pass_while_they_stay_apart():
    assert floats(column([2**60, 2**60, 2**61])) == [2**60, 2**60, 2**61]


def test_dictionaries_may_differ_repeat_and_hold_unused_entries():
    values = pa.chunked_array(
        [
            dictionary([3, 1, None], ["junk", " 2", None, "1"]),
            dictionary([0, 1, 2], ["2", "", None]),
        ]
    )
    assert names(column(values)) == ["1", "2", None, "2", None, None]
    assert floats(column(values)) == [1, 2, None, 2, None, None]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["NA", " NA", "na", " ", None], ["NA", "NA", "na", None, None]),
        (["007", "1.0", "1", "1.10", "1.1", "1.0.0"], ["007", "1", "1", "1.10", "1.1", "1.0.0"]),
        (["Zu\N{COMBINING DIAERESIS}rich", "Zürich"], ["Zürich", "Zürich"]),
        ([0.0, -0.0, 0.5, np.nan, 1000.0], ["0", "0", "0.5", None, "1000"]),
        ([date(2024, 1, 31)], ["2024-01-31"]),
        ([datetime(2024, 1, 31, 14, 5)], ["2024-01-31T14:05:00"]),
        (pa.array([b"\1" * 16], pa.uuid()), ["01" * 16]),
        (pa.array([True, False] * 9).slice(11, 3), ["false", "true", "false"]),
        ([None, None], [None, None]),
        ([], []),
    ],
)
def test_names_of_keys(values, expected):
    assert names(column(values)) == expected


@pytest.mark.parametrize("rows", [300, 100_000])
def test_scores_given_as_labels_are_refused(rows):
    with pytest.raises(Unusable, match=r"over 200 different values: '0\.5', '1\.5'"):
        cells.categories(column(np.arange(rows) + 0.5), "label")


@quick
@given(st.data(), st.sampled_from(INTEGERS), st.sampled_from([1, 2, 7, 126, 127, 255, 2**64]))
def test_integer_codes_stand_for_their_values(data, kind, span):
    limits = np.iinfo(kind)
    least = data.draw(st.sampled_from([limits.min, max(limits.min, -1), 100, limits.max - 127]))
    cell = st.none() | st.integers(least, min(least + span, limits.max))
    chunks = data.draw(st.lists(st.lists(cell, max_size=12), min_size=1, max_size=3))
    values = pa.chunked_array(chunks, kind)
    expected = [None if value is None else str(value) for value in values.to_pylist()]
    assert names(column(values)) == names(column(values.dictionary_encode())) == expected
    assert (cells.codes(column(values)) == cells.categories(column(values), "key").codes).all()


@quick
@given(st.lists(st.floats(allow_nan=False), min_size=1, max_size=5), st.sampled_from(".,"))
def test_written_floats_come_back_exactly(numbers, mark):
    text = [f" {number!r}".replace(".", mark) for number in numbers]
    assert floats(column(text, decimal_comma=mark == ",")) == numbers


@quick
@given(st.lists(st.text("0123456789.,e+-% '", max_size=7), max_size=3))
def test_any_text_is_numbers_or_a_refusal(text):
    try:
        assert len(floats(column(text, pa.string()))) == len(text)
    except Unusable as refusal:
        assert "row" in str(refusal)  # noqa: PT017
