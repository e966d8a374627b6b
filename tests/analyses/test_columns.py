"""What `columns` says of a table."""

import pyarrow as pa
import pytest

from tests.ingest.tables import DEFAULTS, parquet_bytes, xlsx_bytes
from youden.analyses.columns import ColumnsOptions, columns
from youden.ingest.sources import File


def described(body, **options):
    body = body.encode() if isinstance(body, str) else body
    return columns([File(pa.py_buffer(body))], ColumnsOptions(**options), DEFAULTS)


def test_kinds_missing_cells_and_few_values():
    rows = [
        f"{i},5;{('yes', 'no', 'NA')[i % 3]};{2 + i % 2 * 8};2024-01-31;TRUE;" for i in range(300)
    ]
    reply = described("\n".join(["marker;ill;grade;day;seen;spare", *rows, "n/a;;2;;false;"]))
    assert (reply["n_rows"], reply["sheets"]) == (301, [])
    assert reply["columns"] == [
        {"name": "marker", "kind": "number", "n_missing": 1},
        {"name": "ill", "kind": "text", "n_missing": 101, "values": ["no", "yes"]},
        {"name": "grade", "kind": "number", "n_missing": 0, "values": ["2", "10"]},
        {"name": "day", "kind": "time", "n_missing": 1, "values": ["2024-01-31"]},
        {"name": "seen", "kind": "boolean", "n_missing": 0, "values": ["false", "true"]},
        {"name": "spare", "kind": "empty", "n_missing": 301, "values": []},
    ]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "titles",
    ["", "aSAH study, Geneva, March 2024\n", "Results\n\nExported:,2024\n", "a,b,c\nd;e;f\n"],
)
@pytest.mark.parametrize("first", ["Good,0.13,42", "Good,NA,NA", "Good,<0.01,42"])
def test_the_header_is_found_under_titles(titles, first, delimiter):
    table = f"outcome,s100b,age\n{first}\nPoor,0.5,37\nGood,0.1,52\n".replace(",", delimiter)
    reply = described(titles + table)
    assert [column["name"] for column in reply["columns"]] == ["outcome", "s100b", "age"]
    assert reply["n_rows"] == 3


def test_a_repeated_header_is_no_row():
    reply = described("y,p\n1,0.5\ny,p\n0,0.2\n1,0.3\n")
    assert (reply["n_rows"], reply["columns"][1]["kind"]) == (3, "number")


def test_the_sheet_is_the_one_that_an_analysis_reads():
    table, wider = [["y", "p"], [1, 0.5]], [["y", "p", "site"], [1, 0.5, "x"]]
    body = xlsx_bytes(notes=[["Read me"], ["Two cohorts"]], first=table, second=wider)
    reply = described(body)
    assert (reply["sheet"], reply["sheets"]) == ("first", ["notes", "first", "second"])
    assert len(described(body, sheet="second")["columns"]) == 3
    assert described(xlsx_bytes(a=table, b=[["label", "score"], [1, 2]]))["sheet"] == "b"


def test_members_follow_their_column():
    table = pa.table({"p": [[0.2, 0.8]], "by": [{"a": "x"}], "raw": [b"\xff"], "e": [[0.0] * 99]})
    assert [
        (each["name"], each["kind"]) for each in described(parquet_bytes(table))["columns"]
    ] == [
        ("p", "list"),
        ("p[0]", "number"),
        ("p[1]", "number"),
        ("by", "struct"),
        ("by.a", "text"),
        ("raw", "text"),
        ("e", "list"),
    ]
