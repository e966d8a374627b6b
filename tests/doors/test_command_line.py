"""The commands, as a pipeline and a person use them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

import youden
from youden.analyses.shared.endpoint import ROWS

SITES = list("aabaabbbab")
LINES = [f"{y},{p},{site}\n" for y, p, site in zip(*ROWS.values(), SITES, strict=True)]
HEADER = "label,score,site\n"
CSV = HEADER + "".join(LINES)


@pytest.fixture(autouse=True)
def rows(command):
    Path("rows.csv").write_text(CSV)


@pytest.fixture
def streaming(monkeypatch):
    monkeypatch.setattr("youden.cli.inputs.MOST_BYTES_READ_WHOLE", 0)


def reply(done):
    assert (done.status, done.err) == (0, "")
    return json.loads(done.out)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def test_the_ways_to_give_data(command):
    records = [{"label": y, "score": p} for y, p in zip(*ROWS.values(), strict=True)]
    write(
        {
            "a.csv": HEADER + "".join(LINES[:4]),
            "b.csv": HEADER + "".join(LINES[4:]),
            "body.json": json.dumps(ROWS, indent=2),
            "records.json": "\n".join(map(json.dumps, records)),
        }
    )
    expected = youden.auc(**ROWS, max_fpr=0.5)
    options = "--max-fpr", "0.5", "--format", "json"
    for files in (["rows.csv"], ["a.csv", "b.csv"], ["body.json"], ["records.json"]):
        assert reply(command("auc", files[0], *options, *files[1:])) == expected
    for content in (CSV, json.dumps(ROWS)):
        assert reply(command("auc", *options, stdin=content.encode())) == expected


def test_flags_of_each_form(command):
    done = command("roc", "rows.csv", "--at-thresholds", "-1e-3,0.5", "--format", "json")
    assert reply(done) == youden.roc(**ROWS, at_thresholds=[-0.001, 0.5])
    for switch in (["--no-expected"], ["--expected", "false"]):
        done = command("thresholds", *switch, "rows.csv", "--format", "json")
        assert reply(done)["expected"] is None
    counts = {"tp": 5, "fp": 1, "fn": 2, "tn": 9}
    done = command("measures", "--confusion-matrix", json.dumps(counts), "--format", "json")
    assert reply(done) == youden.measures(confusion_matrix=counts)
    done = command("sample-size", "--auc", "0.8", "--format", "json")
    assert reply(done) == youden.sample_size(auc=0.8)


def test_another_file_as_the_baseline(command):
    write({"old.csv": HEADER + "".join(LINES[2:])})
    old = {name: values[2:] for name, values in ROWS.items()}
    done = command("compare", "rows.csv", "--baseline", "old.csv", "--format", "json")
    assert reply(done) == youden.compare(**ROWS, baseline=old)


def test_outputs(command):
    done = command("auc", "rows.csv", "-o", "a.json", "-o", "a.csv", "-o", "a.svg", "-o", "a.txt")
    assert (done.status, done.out) == (0, b"")
    assert json.loads(Path("a.json").read_text()) == youden.auc(**ROWS)
    assert Path("a.csv").read_bytes() == command("auc", "rows.csv", "--format", "csv").out
    assert Path("a.txt").read_bytes() == command("auc", "rows.csv").out
    assert "<svg" in Path("a.svg").read_text()
    assert command("auc", "rows.csv", "--score-column", "x", "-o", "a.json").status == 2
    assert json.loads(Path("a.json").read_text()) == youden.auc(**ROWS)


@pytest.mark.parametrize(
    ("name", "condition", "status"),
    [
        ("auc", "auc.value>=0.88", 0),
        ("auc", "auc > 0.88", 1),
        ("auc", "gini.lower>-1", 0),
        ("auc", "method==empirical", 0),
        ("auc", "groups[*].result.auc.value>=0.5", 0),
        ("auc", "groups.auc>=0.9", 1),
        ("auc", "groups[site=b].n_positive==3", 0),
        ("auc", "groups.0.n_positive==3", 1),
        ("auc", "groups[-1].key.site==b", 0),
        ("auc", "groups[site=c].auc>=0", 1),
        ("auc", "groups[7].auc>=0", 1),
        ("auc", "partial_auc.raw>=0", 1),
        ("thresholds", "best[0].sensitivity.lower>0", 0),
        ("roc", "tpr[-1]==1", 0),
        ("roc", "tpr>0", 1),
        ("auc", "auc.lowr>=0", 2),
        ("auc", "groups[*].acu>=0", 2),
        ("auc", "groups[x].auc>=0", 2),
        ("auc", "groups>=0", 2),
        ("auc", "auc.lower.x>=0", 2),
        ("auc", "auc>=high", 2),
        ("auc", "auc!=nan", 2),
        ("auc", "method>a", 2),
        ("auc", "auc", 2),
    ],
)
def test_requirements(command, name, condition, status):
    done = command(name, "rows.csv", "--group-by", "site", "--require", condition)
    assert done.status == status, done.err
    assert bool(done.out) == (status != 2)
    assert done.err.count("\n") == (status != 0)


def test_a_null_fails_any_requirement(command):
    done = command("auc", "--require", "auc!=0", stdin=b"label,score\n1,0.5\n")
    assert done.status == 1
    assert "auc.value is null" in done.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Give a command"),
        ("acu", "Did you mean `auc`"),
        ("auc", "There is no data"),
        ("auc absent.csv", "'absent.csv' cannot be read: No such file"),
        ("auc rows.csv --scor-column p", "Did you mean --score-column"),
        ("auc rows.csv --score-column p", "--label-column, --score-column"),
        ("auc rows.csv --max-fpr", "expected one argument"),
        ("auc rows.csv --max-fpr x", "--max-fpr should be a valid number"),
        ("auc rows.csv --max-fpr 0.1 --max-fpr 0.2", "given twice"),
        ("auc rows.csv --seed 1", "--seed cannot apply: --ci-method"),
        ("auc rows.csv --label-column site", "with --positive-label"),
        ("auc rows.csv --output a.html", "cannot be written as 'html'"),
        ("auc rows.csv --output absent/a.json", "Make it first"),
        ("auc rows.csv --rows best", "--format csv"),
        ("auc rows.csv --encoding klingon", "klingon"),
        ("auc rows.csv --url localhost", "--url should start with http"),
        ("auc rows.csv --binormal {}", "--binormal cannot go with a table"),
        ("auc --binormal {", "not valid JSON"),
        ("sample-size rows.csv", "takes no table"),
    ],
)
def test_bad_input_gets_one_line(command, arguments, message):
    done = command(*arguments.split())
    assert (done.status, done.out, done.err.count("\n")) == (2, b"", 1)
    assert message in done.err


def test_names_cannot_drive_the_terminal(command):
    content = CSV.replace(",a\n", ",\x1b]0;a\x07\u202e\n").encode()
    done = command("auc", "--group-by", "site", "--require", "groups.auc>1", stdin=content)
    for text in (done.out.decode(), done.err):
        assert text.replace("\n", "").isprintable()
        assert "]0;a" in text


def test_a_closed_pipe_leaves_the_gate_s_status():
    reader, writer = os.pipe()
    os.close(reader)
    arguments = ["-c", "from youden.cli import main; main()", "auc", "rows.csv", "--require=auc>1"]
    done = subprocess.run([sys.executable, *arguments], stdout=writer, stderr=subprocess.PIPE)
    unheard = subprocess.run([sys.executable, *arguments, "-x"], stdout=writer, stderr=writer)
    os.close(writer)
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)
    assert unheard.returncode == 2


def test_an_interruption_is_quiet(command, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("youden.python.local.run", interrupt)
    done = command("auc", "rows.csv")
    assert (done.status, done.err) == (130, "")


def test_summaries_of_a_folder_are_those_of_its_rows(command, streaming):
    """No part tells the classes, the decimal mark and the order of the dates all by itself."""
    parts = {
        "site=a/0": (["None", "None"], ["0,5", "850,5"], ["01/02/2024", "02/02/2024"]),
        "site=a/1": (["Severe", "Severe"], ["1.250", "2.300"], ["03/02/2024", "04/03/2024"]),
        "site=b/0": (["Severe", None], ["7", "8"], ["13/02/2024", "05/02/2024"]),
    }
    for name, columns in parts.items():
        write({f"parts/{name}.parquet": "", "parts/_SUCCESS": "", "parts/_temporary/x.csv": "x"})
        table = pa.table(dict(zip(["label", "score", "timestamp"], columns, strict=True)))
        parquet.write_table(table, f"parts/{name}.parquet")
    flags = "--group-by", "site", "--window", "month"
    done = command("summaries", "parts", *flags, "--positive-label", "Severe", "-o", "s.json")
    assert done.err == ""
    whole = youden.summaries("parts", group_by="site", window="month", positive_label="Severe")
    streamed = json.loads(Path("s.json").read_text())
    assert streamed | {"summary": ""} == whole | {"summary": ""}  # whose sums add in another order
    february = reply(command("auc", "s.json", *flags, "--format", "json"))["groups"][0]
    assert february["key"]["window"].startswith("2024-02")
    assert february["result"]["auc"]["value"] == 1


def test_summaries_refuse_a_third_class_in_another_part(command, streaming):
    write({"parts/a.csv": CSV, "parts/b.csv": "label,score\n2,0.5\n"})
    done = command("summaries", "parts")
    assert done.status == 2
    assert "3 classes" in done.err
    assert "b.csv" in done.err


def test_identical_parts_each_count(command, streaming):
    random = np.random.default_rng(0)
    table = pa.table({"label": random.integers(0, 2, 5000), "score": random.random(5000)})
    for name in ("a.parquet", "b.parquet"):
        parquet.write_table(table, name)
    streamed = reply(command("summaries", "a.parquet", "b.parquet", "--format", "json"))
    assert streamed["n_positive"] + streamed["n_negative"] == 10_000
    from_parts = youden.auc(summaries=streamed["summaries"])["auc"]["value"]
    assert from_parts == pytest.approx(youden.auc(table)["auc"]["value"], abs=1e-4)
