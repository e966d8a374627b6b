import io
import zipfile
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pyarrow as pa
import pytest

from tests.ingest.tables import DEFAULTS, limited, read, read_table, xlsx_bytes
from youden.errors import TooLarge, Unusable
from youden.ingest.formats import XLSX
from youden.ingest.time.instants import instants

HEADER = ["label", "score"]


def with_part(body, name, contents):
    sink = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(body)) as source, zipfile.ZipFile(sink, "w") as target:
        for member in {*source.namelist(), name}:
            target.writestr(member, contents if member == name else source.read(member), 8)
    return sink.getvalue()


def test_a_sheet_as_people_lay_it_out():
    rows = [[], [None, "Study"], [None, " Label", "SCORE", "note"], [None, 1, 0.5], []]
    rows += [[None, "0", " 0.25", "#DIV/0!"], [None, True, "#N/A"]]
    assert read(xlsx_bytes(data=rows), XLSX) == {
        "label": ["1", "0", "true"],
        "score": [0.5, 0.25, None],
    }


def test_choice_of_sheet():
    body = xlsx_bytes(empty=[], notes=[["Read me"]], one=[HEADER, [1, 1]], two=[HEADER, [0, 2]])
    assert read(body, XLSX)["score"] == [1]
    assert read(body, XLSX, sheet="Two")["score"] == [2]
    with pytest.raises(Unusable, match=r"no sheet 'three'.*'notes', 'one', 'two'"):
        read(body, XLSX, sheet="three")


def test_date_cells_are_local():
    body = xlsx_bytes(data=[["at"], [datetime(2024, 1, 31, 14, 5)], [date(2024, 2, 1)]])
    times = read_table(pa.py_buffer(body), XLSX, {"at": "time"}, DEFAULTS).columns["at"]
    expected = [datetime(2024, 1, 31, 13, 5), datetime(2024, 1, 31, 23)]
    assert instants(times, ZoneInfo("Europe/Berlin")).tolist() == expected


@pytest.mark.parametrize("cell", ["<0.01", "#DIV/0!"])
def test_a_bad_cell_is_named_by_its_row_in_excel(cell):
    with pytest.raises(Unusable, match=f"'{cell}' in row 5 of sheet 'data'"):
        read(xlsx_bytes(data=[[], HEADER, [1, 0.5], [], [0, cell]]), XLSX)


def test_a_far_cell_is_refused_before_the_rectangle_is_allocated():
    with pytest.raises(TooLarge, match="counting empty cells"):
        read(xlsx_bytes(data={"A1": "label", "B1": "score", "XFD1048576": 1}), XLSX)


def test_inflated_parts_count():
    body = with_part(xlsx_bytes(data=[HEADER]), "xl/padding.xml", f"<a>{' ' * 2**21}</a>")
    with pytest.raises(TooLarge, match="once inflated"):
        read(body, XLSX, budget=limited(max_body_bytes=2**20))


@pytest.mark.parametrize(("announced", "length"), [(1, 30_000), (10**12, 1)])
def test_shared_strings_count_wherever_they_are_used(announced, length):
    strings = f'<sst uniqueCount="{announced}"><si><t>{"x" * length}</t></si></sst>'
    rows = '<row><c t="s"><v>0</v></c></row>' * 100
    body = with_part(xlsx_bytes(data=[]), "xl/sharedStrings.xml", strings)
    sheet = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    body = with_part(body, "xl/worksheets/sheet1.xml", sheet)
    with pytest.raises(TooLarge, match="once inflated"):
        read(body, XLSX, budget=limited(max_body_bytes=2**20))
