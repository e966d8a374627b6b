import pytest

from tests.ingest.tables import read
from youden.errors import Unparseable, Unusable

NDJSON = "application/x-ndjson"
ROW = '{"label": 1, "score": 0.5}\n'


@pytest.mark.parametrize("plain_rows", [0, 20])
@pytest.mark.parametrize(
    ("line", "label", "score"),
    [
        ('{"score": 2, "other": [{"a": 1}], "label": 0}', "0", 2),
        ('\r\n{"label": 0, "score": null}\r\n\r\n', "0", None),
        ('{"label": null, "score": NaN}', None, None),
        ('{"label": "no", "score": "0.25"}', "no", 0.25),
        ('{"label": false, "score": "NA"}', "false", None),
        ('{"Label": 0, "SCORE": 3}', "0", 3),
        ('{"label": 0, "Score": 9, "score": 3}', "0", 3),
    ],
)
def test_rows_may_differ(plain_rows, line, label, score):
    assert read(ROW * plain_rows + line, NDJSON) == {
        "label": ["1"] * plain_rows + [label],
        "score": [0.5] * plain_rows + [score],
    }


def test_a_name_may_first_appear_late():
    assert read('{"score": 1}\n' * 20 + ROW, NDJSON)["label"] == [None] * 20 + ["1"]


def test_long_identifiers_stay_apart():
    ids = [str(2**60), str(2**60 + 1), str(2**70)]
    for count in (2, 3):
        body = "".join(f'{{"id": {each}}}\n' for each in ids[:count])
        assert read(body, NDJSON, {"id": "key"}) == {"id": ids[:count]}


@pytest.mark.parametrize(
    ("line", "refusal", "message"),
    [
        ('{"label": 1, "score": ', Unparseable, "Line 21 is not one JSON object"),
        (ROW.strip() * 2, Unparseable, "Extra data"),
        ("null", Unparseable, "Expecting an object"),
        ('{"a":' + "[" * 100_000, Unparseable, "Nested too deeply"),
        ('{"label": "\\ud800", "score": 1}', Unparseable, "surrogate"),
        ('{"label": 1, "score": [0.2, 0.8]}', Unusable, "a list in row 21"),
        ('{"label": 1, "score": 1, "score": 2}', Unusable, "row 21 names 'score' twice"),
        ('{"label": 1, "score": "<0.01"}', Unusable, "'<0.01' in row 21"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals(line, refusal, message):
    with pytest.raises(refusal, match=message):
        read(ROW * 20 + line, NDJSON)
