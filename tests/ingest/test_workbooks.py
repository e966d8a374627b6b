import io
import random
import zipfile
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pandas as pd
import pyarrow as pa
import pytest

from tests.ingest.tables import (
    DEFAULTS,
    WANTED,
    as_lists,
    damaged,
    limited,
    read,
    read_table,
    xlsx_bytes,
)
from youden.errors import Refusal, TooLarge, Unparseable, Unusable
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


def test_the_sheet_is_named_and_so_are_its_rivals():
    body = xlsx_bytes(notes=[["Read me"]], a=[HEADER, [1, 1]], b=[[*HEADER, "site"], [0, 2, "x"]])
    for wanted, sheet, rival in [(WANTED, "a", "b"), (WANTED | {"site": "key"}, "b", "a")]:
        table = read_table(body, XLSX, wanted)
        (note,) = table.notes
        assert (table.sheet, note.code) == (sheet, "other_sheets")
        assert f"are also in '{rival}'" in note.message
    assert read_table(body, XLSX, sheet="b").notes == []


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_workbooks_saved_by_libreoffice(suffix):
    """A hidden sheet, then one with a title, merged sites, a date, an error and a source line."""
    body = (Path(__file__).parent / "workbooks" / f"study.{suffix}").read_bytes()
    wanted = WANTED | {"site": "key"}
    table = read_table(body, None, wanted | {"day": "time"})
    assert as_lists(table, wanted) == {
        "label": ["0", "1", "0", "1"],
        "score": [0.25, 0.5, None, 2],
        "site": ["Genève", "Genève", "Genève", "Bern"],
    }
    assert instants(table.columns["day"], ZoneInfo("UTC"))[0].item() == datetime(2024, 1, 31)
    assert (table.sheets, [note.code for note in table.notes]) == (["cases"], ["footer_skipped"])
    rng = random.Random(0)
    for _ in range(40):
        with suppress(Refusal):
            read(damaged(body, rng), None)


def test_an_xls_whose_sectors_loop_is_refused():
    body = bytearray((Path(__file__).parent / "workbooks" / "study.xls").read_bytes())
    table = 512 * (1 + int.from_bytes(body[60:64], "little"))
    body[table : table + 512] = bytes(512)  # every small sector leads to the first
    with pytest.raises(Unparseable, match="loop"):
        read(bytes(body), None)


def test_an_index_as_pandas_writes_it():
    frame = pd.DataFrame({"site": list("aab"), "n": [1, 2, 1], "label": [0, 1, 0], "score": 2})
    frame.set_index(["site", "n"]).to_excel(sink := io.BytesIO())
    assert read(sink.getvalue(), XLSX, {"site": "key"}) == {"site": ["a", "a", "b"]}


@pytest.mark.parametrize(
    "row",
    [
        '<table:table-row table:number-rows-repeated="1000000"><table:table-cell '
        'table:number-columns-repeated="16000" office:value-type="float" office:value="1"/>',
        '<table:table-row><table:table-cell office:value-type="string"><text:p>'
        '<text:s text:c="2000000000"/></text:p></table:table-cell>',
    ],
)
def test_repeats_in_an_opendocument_count(row):
    body = (Path(__file__).parent / "workbooks" / "study.ods").read_bytes()
    content = f'<a><table:table table:name="a">{row}</table:table-row></table:table></a>'
    with pytest.raises(TooLarge, match="once inflated"):
        read(with_part(body, "content.xml", content), None)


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
