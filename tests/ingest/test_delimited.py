import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.ingest.tables import as_lists, limited, read, read_table
from youden.errors import TooLarge, UnknownFormat, Unparseable, Unusable
from youden.ingest.formats import MissingColumn

CLEAN = "label,score\n1,0.75\n0,0.25\n1,2\n"
EXPECTED = {"label": ["1", "0", "1"], "score": [0.75, 0.25, 2]}
TWINS = {
    "clean": CLEAN,
    "no last line end": CLEAN.strip(),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "cr crlf": CLEAN.replace("\n", "\r\r\n"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-be"),
    "utf-32": CLEAN.encode("utf-32"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 'label,score\n1,"0,75"\n0,"0,25"\n1,2\n',
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "titles": "Label and score, by case\n\nMade:,today\n" + CLEAN,
    "title over semicolons": "Label, score and more\n" + CLEAN.replace(",", ";"),
    "empty rows": '\n,\nlabel,score\n1,0.75\n,\n\n0,0.25\n  \n"",""\n1,2\n,,,\n',
    "empty row of the right width": CLEAN + ",\n",
    "spaces and case": " Label , SCORE\n1 , 0.75\n 0, 0.25 \n1, 2\n",
    "spaces before quotes": 'n, "label", score\n"a, ""b""", "1", 0.75\n"c, ", 0, "0.25"\n,1,2\n',
    "write.csv": '"","label","score"\n"1",1,0.75\n"2",0,0.25\n"3",1,2\n',
    "write.table": '"label" "score"\n"1" 1 0.75\n"2" 0 0.25\n"3" 1 2\n',
    "row names": "label,score\n1,1,0.75\n2,0,0.25\n3,1,2\n",
    "delimiter after rows": "label,score\n1,0.75,\n0,0.25,\n1,2,\n",
    "delimiter after header": "label,score,\n1,0.75\n0,0.25\n1,2\n",
    "notes": 'label,note,note,score\n1,"a\n""b"", c",,0.75\n0,5" nail,,0.25\n1,,,2\n',
    "spark": 'label,json,score\n1,"{\\"a\\":1,\\"b\\":\\"x\\"}",0.75\n0,"\\\\ \\"",0.25\n1,\\N,2\n',
    "a backslash before a closing quote": 'label,dir,score\n1,"C:\\",0.75\n0,"D:\\",0.25\n1,,2\n',
    "write.table with quotes in text": (
        '"label" "note" "score"\n"1" 1 "a \\"b c\\"" 0.75\n"2" 0 "5\\" d" 0.25\n"3" 1 NA 2\n'
    ),
    "a title as wide as the header": "aSAH study, Geneva\n" + CLEAN,
    "a title of the same names": "Label, score\n" + CLEAN.replace(",", ";"),
    "joined by cat": "label,score\n1,0.75\nlabel,score\n0,0.25\n1,2\n",
    "psql": " label | score\n-------+------\n  1 | 0.75\n  0 | 0.25\n  1 |    2\n(3 rows)\n\n",
    "markdown": "|label|score|\n|---|---:|\n|1|0.75|\n|0|0.25|\n|1|2|\n",
    "shift-jis elsewhere": "label,名前,score\n1,表ソ、,0.75\n0,山田,0.25\n1,,2\n".encode("sjis"),
    "cp1250 elsewhere": "label,x,score\n1,Ťažký,0.75\n0,Łódź,0.25\n1,ť,2\n".encode("cp1250"),
    "utf-16 of emoji": f"label,x,score\n1,{'😀' * 9000},0.75\n0,,0.25\n1,,2\n".encode("utf-16"),
    "exact name wins": "label,Score,score\n1,9,0.75\n0,9,0.25\n1,9,2\n",
}


@pytest.mark.parametrize("media_type", ["text/csv", "text/tab-separated-values"])
@pytest.mark.parametrize("body", TWINS.values(), ids=TWINS)
def test_twins_of_a_clean_file(body, media_type):
    assert read(body, media_type) == EXPECTED


@pytest.mark.parametrize(("encoding", "charset"), [("cp1252", None), ("cp850", "cp850")])
def test_legacy_text_far_down_the_file(encoding, charset):
    body = ("city,n\n" + "NA,1\n" * 10_000 + "São Paulo,2\n").encode(encoding)
    cities = read(body, wanted={"city": "key"}, charset=charset)["city"]
    assert cities[-2:] == ["NA", "São Paulo"]


def test_a_stray_byte_garbles_no_other_name():
    body = "city,n\nZürich,1\n東京,2\n".encode() + b"Caf\xe9,3\n"
    assert read(body, wanted={"city": "key"})["city"] == ["Zürich", "東京", "Café"]


@pytest.mark.parametrize("closing", ['the end"', "never closed"])
@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1), (0, 2, 1)])
def test_a_quote_swallows_no_rows(order, closing):
    rows = [("label", "score", "text"), ("0", "1", "fine"), ("0", "2", '"Great film')]
    rows += [("1", "3", "dull"), ("1", "4", closing)]
    body = "".join("\t".join(row[at] for at in order) + "\n" for row in rows)
    assert read(body) == {"label": ["0", "0", "1", "1"], "score": [1, 2, 3, 4]}
    with pytest.raises(Unparseable, match="quote opens in row 2"):
        read(body.replace("\t", ","))


def test_a_cell_of_several_lines_is_one():
    body = 'label,score,text\n1,2,"Well,\nyes, and, no\n\nSource: me"\n'
    assert read(body) == read(body.replace(",", "\t")) == {"label": ["1"], "score": [2]}


@pytest.mark.parametrize(
    ("body", "scores"),
    [
        ("score;x\n850;0,5\n1.250;1,5\n", [850, 1250]),
        ("score\tx\n" + "1.250\t1\n" * 99 + "2.300\t2,75\n", [1250] * 99 + [2300]),
        ('score,x\n1.250,"0,5"\n', [1250]),
        ("label;score\n0;1,125\n1;2,250\n", [1.125, 2.25]),
        ("score;x\n1.250;0.5\n", [1.25]),
        ("score;day\n1.250;31.01.2024\n", [1.25]),
        ("score\tx\n1,250\t0.5\n", [1250]),
        ("score;x\n0.5;1,2\n1.250;3,4\n", [0.5, 1.25]),
    ],
)
def test_the_file_shows_its_decimal_mark(body, scores):
    assert read(body, wanted={"score": "number"})["score"] == scores


@pytest.mark.parametrize("body", ["score\tx\n1,250\ta\n", "score;x\n1,250;0.5\n"])
def test_a_mark_that_nothing_settles_is_refused(body):
    with pytest.raises(Unusable, match="ambiguous"):
        read(body, wanted={"score": "number"})


def test_row_names_before_whole_numbers():
    assert read('"label","score"\n"1",0,3\n"2",1,4\n') == {"label": ["0", "1"], "score": [3, 4]}


@pytest.mark.parametrize(
    "footer",
    [
        "(3 rows)\n",
        "\n3 rows selected.\n",
        "\nMade by the registry",
        "\nSource: the registry, 2024\nAll rights reserved\n",
        ",\nNote: provisional,\n",
        "# end of export\n",
        "Total,\n",
    ],
)
def test_a_footer_is_skipped_with_a_note(footer):
    table = read_table(CLEAN + footer, "text/csv")
    assert as_lists(table) == EXPECTED
    assert [note.code for note in table.notes] == ["footer_skipped"]


@pytest.mark.parametrize("last", ["New York", "New York,ye", "New York,yes\n", "\nRome,ye", '"Ro'])
def test_a_cut_off_row_is_no_footer(last):
    with pytest.raises(Unparseable, match="row 3"):
        read("city,label,score\nNew York,yes,1\nRome,no,2\n" + last)


def test_a_total_is_no_case_unless_it_is_a_name():
    rows = "id,label,score,site\na,1,2,x\nb,0,1,y\n"
    assert read(rows + "Total,1,3,\n")["score"] == [2, 1]
    assert read(rows + "Total,1,3,z\n")["score"] == [2, 1, 3]
    assert read(rows + "Total,1,3,z\nTotal,0,4,\n")["score"] == [2, 1, 3, 4]


def test_a_row_with_only_other_cells_is_missing_rather_than_empty():
    assert read("id,label,score\n7,,\n,,\n8,1,.\n") == {"label": [None, "1"], "score": [None, None]}


def test_one_column_settles_the_separators_of_another():
    wanted = {"score": "number", "n": "number"}
    assert read("score;n\n0,5;1.234\n", wanted=wanted) == {"score": [0.5], "n": [1234]}
    assert read('score,n\n0.5,"1,234"\n', wanted=wanted) == {"score": [0.5], "n": [1234]}


def test_a_fraction_after_many_integers_and_across_blocks():
    scores = read("label,score\n" + "1,3\n" * 300_000 + "0,0.4\n", wanted={"score": "number"})
    assert scores["score"] == [3] * 300_000 + [0.4]


@pytest.mark.parametrize(
    ("body", "refusal", "message"),
    [
        ("Title\nlabel,score\n\n1,1\n0,<0.01\n", Unusable, r"'<0.01' in row 2 \(line 5\)"),
        (CLEAN + "1\n", Unparseable, r"2 cells but row 4 \(line 5\) has 1"),
        ("label,score\n1,0,75\n0,0,25\n", Unparseable, r"row 1 \(line 2\) has 3"),
        ('label,score,n\n1,1,a\n1,2,"b\n0,3,c\n', Unparseable, "quote opens in row 2"),
        ('label,score,n\n1,2,"b\n0,3,"c\n', Unparseable, "quote opens in row 1"),
        ("label,score,score\n1,2,3\n", Unusable, "Columns 2 and 3 are both named 'score'"),
        (f"label,score\n1,{2**53}\n0,{2**53 + 1}\n", Unusable, "too many digits"),
        (CLEAN.replace("\n", ""), Unparseable, "is one line"),
        ("\n\n", Unparseable, "is empty"),
        (b"\xef\xbb\xbflabel,score\n\x81,1\n", Unparseable, r"not text in .* row 1 \(line 2\)"),
    ],
)
def test_refusals(body, refusal, message):
    with pytest.raises(refusal, match=message):
        read(body)


@pytest.mark.parametrize("body", ["y,p\n1,0.5\n0,0.2\n", "Results\ny;p\n1;0,5\n0;0,2\n"])
def test_a_missing_column_lists_those_found(body):
    with pytest.raises(MissingColumn, match="Its columns are: 'y', 'p'") as refusal:
        read(body)
    assert refusal.value.columns == ["y", "p"]


@pytest.mark.parametrize("charset", ["klingon", "zlib", "unicode_escape"])
def test_unknown_charsets(charset):
    with pytest.raises(UnknownFormat, match=charset):
        read(CLEAN, charset=charset)


def test_limits():
    assert read(CLEAN + "\r\n\n", budget=limited(max_rows=3, max_columns=2)) == EXPECTED
    with pytest.raises(TooLarge, match="MAX_COLUMNS"):
        read(CLEAN, budget=limited(max_columns=1))


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.text('ab,;"\n é', max_size=6), st.floats(-1e9, 1e9)), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_comes_back(rows, delimiter, quoting):
    body = io.StringIO()
    csv.writer(body, delimiter=delimiter, quoting=quoting).writerows([("key", "score"), *rows])
    assert read(body.getvalue(), wanted={"key": "key", "score": "number"}) == {
        "key": [key.strip() or None for key, _ in rows],
        "score": [score for _, score in rows],
    }


def test_a_cell_of_several_lines_may_hold_one_that_looks_like_a_row():
    text = 'review,label,score\n"Sizes:\n3, 4, 5\nall good",1,2\nfine,0,1\n'
    assert read(text) == {"label": ["1", "0"], "score": [2, 1]}
