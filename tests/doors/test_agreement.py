"""Every endpoint of the catalogue gives the same numbers through every door."""

import io
import json
import os
import re
import subprocess
import sys

import pyarrow as pa
import pyarrow.csv
import pytest
from pyarrow import parquet

import youden
from tests.support import ARROW, ROOT
from youden.analyses.shared.endpoint import ROWS
from youden.cli.flags import flag
from youden.engine.catalogue import NAMES, endpoint
from youden.engine.validation import as_pairs
from youden.ingest.sources import Parts
from youden.python.sources import source_of
from youden.python.wire import as_table


def function(holder, name):
    return getattr(holder, name.replace("-", "_"))


def example_as_table(name):
    """The example's rows and the options that go with them; None if it has no rows."""
    called = endpoint(name)
    if called.body_model is None:
        return pa.table(ROWS), {}
    parts = as_table(called, source_of(called, (), called.example))
    if not isinstance(parts, Parts):
        return None
    return parts.parts[0], parts.options.model_dump(include=set(parts.options.given()))


WITH_FIELDS = [name for name in NAMES if endpoint(name).body_model]
WITH_TABLES = [name for name in NAMES if example_as_table(name)]


@pytest.mark.parametrize("name", WITH_FIELDS)
def test_fields(name, server, client, command):
    body = endpoint(name).example
    expected = server.client.post(f"/v1/{name}", json=body).raise_for_status().json()
    assert function(youden, name)(**body) == expected
    assert function(client, name)(**body) == expected
    for more in ([], ["--url", server.url]):
        done = command(name, "-", "--format", "json", *more, stdin=json.dumps(body).encode())
        assert (done.err, json.loads(done.out)) == ("", expected)


@pytest.mark.parametrize("name", WITH_TABLES)
def test_tables(name, server, client, command):
    table, options = example_as_table(name)
    expected = function(youden, name)(table, **options)
    if name in WITH_FIELDS:
        assert expected == function(youden, name)(**endpoint(name).example)
    parquet.write_table(table, "rows.parquet")
    for holder in (youden, client):
        assert function(holder, name)(table, **options) == expected
        assert function(holder, name)("rows.parquet", **options) == expected
    flags = [word for option, text in as_pairs(options) for word in (flag(option), text)]
    for more in ([], ["--url", server.url]):
        done = command(name, "rows.parquet", *flags, "--format", "json", *more)
        assert (done.err, json.loads(done.out)) == ("", expected)


@pytest.mark.parametrize("name", WITH_FIELDS)
def test_the_flat_table(name, server, client):
    body = endpoint(name).example
    local, remote = function(youden, name)(**body), function(client, name)(**body)
    table = local.table()
    assert table.num_rows > 0
    assert remote.table() == table
    stream, text = (
        server.client.post(f"/v1/{name}", json=body, headers={"accept": accept}).content
        for accept in (ARROW, "text/csv")
    )
    assert pa.ipc.open_stream(stream).read_all() == table
    assert b"".join(local.written("csv")) == text
    options = pyarrow.csv.ConvertOptions(column_types=table.schema, strings_can_be_null=True)
    assert pyarrow.csv.read_csv(io.BytesIO(text), convert_options=options) == table
    assert repr(local) == repr(remote)
    assert endpoint(name).summary in repr(local)
    assert "<table>" in local._repr_html_()


@pytest.mark.parametrize("name", NAMES)
def test_help(name, command):
    done = command(name, "--help")
    assert done.status == 0
    assert endpoint(name).summary in " ".join(done.out.decode().split())
    assert function(youden, name).__doc__.split()[:3] == endpoint(name).summary.split()[:3]


LONG_CALLS = """
import json, numpy as np, youden
random = np.random.default_rng(0)
y = random.random(60_000) < 0.4
p, q = 1 / (1 + np.exp(-random.normal(size=(2, len(y))) - y))
design = {"weights": random.random(len(y)), "clusters": random.integers(0, 30_000, len(y))}
for more in ({}, design):
    rows = {"labels": y, "scores": p, **more}
    for result in (
        youden.auc(**rows, max_fpr=0.9),
        youden.precision_recall(**rows, max_points=2),
        youden.measures(**rows, threshold=0.5),
        youden.calibration(**rows),
        youden.compare(**rows, baseline_scores=q),
        youden.compare(**rows, baseline_scores=q, measure="brier"),
        youden.compare_many(labels=y, named_scores={"p": p, "q": q, "pq": p * q}, **more),
        youden.multiclass(labels=y, class_scores={False: 1 - p, True: p}, **more),
        youden.drift(scores=q, baseline=rows),
    ):
        print(json.dumps(result))
"""


def test_no_digit_depends_on_the_threads_of_blas():
    one, two = (
        subprocess.check_output(
            [sys.executable, "-c", LONG_CALLS], env=os.environ | {"OPENBLAS_NUM_THREADS": threads}
        ).splitlines()
        for threads in "12"
    )
    assert [*map(json.loads, one)] == [*map(json.loads, two)]


def test_the_generated_files_are_current():
    done = subprocess.run(
        [sys.executable, ROOT / "scripts/generate", "--check"], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_a_type_checker_sees_the_options(tmp_path):
    program = [
        "import numpy as np, youden",
        "youden.auc(labels=[0, 1], scores=np.ones(2), max_fpr=np.float32(0.1)).table()",
        "youden.Client('http://x').roc('rows.csv', group_by='site', at_fpr=[0.1]).save('roc.png')",
        "youden.auc(labels=[0, 1], scors=[1, 2])",
        "youden.Client('http://x').auc('rows.csv', ci_method='de long')",
        "youden.acu()",
    ]
    (tmp_path / "program.py").write_text("\n".join(program))
    arguments = ["-m", "mypy", tmp_path / "program.py"]
    done = subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True)
    errors = re.findall(r"program\.py:(\d+: error: .*)", done.stdout)
    assert [error[0] for error in errors] == ["4", "5", "6"], done.stdout
    assert 'did you mean "scores"' in errors[0]
