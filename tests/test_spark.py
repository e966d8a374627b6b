"""youden.spark on a real cluster: two executor processes, on loopback."""

import shutil
import subprocess
import sys
import time
from functools import reduce
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.doc_blocks import doc_block
from tests.support import ARROW, binormal_rows, to_arrow
from youden.errors import Refusal

pyspark = pytest.importorskip("pyspark", reason="pyspark is absent: install the extra `spark`")
if not shutil.which("java"):
    pytest.skip("Spark needs Java, which is absent", allow_module_level=True)

from pyspark.ml.functions import array_to_vector  # noqa: E402

from youden.spark import summarize, tasks  # noqa: E402

EXECUTORS = 2
# mapInArrow checks the version of pandas, through which no data passes here.
pytestmark = pytest.mark.filterwarnings("ignore:PySpark does not yet fully support pandas")


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    # Executors work under Spark's home, which would otherwise be the installed package.
    home = tmp_path_factory.mktemp("spark")
    for name in ("bin", "jars", "python"):
        (home / name).symlink_to(Path(pyspark.__file__).parent / name)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
        patch.setenv("SPARK_SCALA_VERSION", "2.13")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        settings = {
            "spark.master": f"local-cluster[{EXECUTORS},1,1024]",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.sql.shuffle.partitions": "2",
            "spark.sql.session.timeZone": "Asia/Tokyo",  # which must not move a window
            "spark.sql.unionOutputPartitioning": "false",  # or `frame_of` gets one partition
            "spark.sql.warehouse.dir": str(home / "warehouse"),
        }
        with pyspark.sql.SparkSession.builder.config(map=settings).getOrCreate() as session:
            deadline = time.monotonic() + 120
            while len(shuffled_bytes(session)) < EXECUTORS:
                assert time.monotonic() < deadline, "The executors did not start."
                time.sleep(0.1)
            yield session


def shuffled_bytes(spark):
    """What each executor has written to shuffles, by Spark's own accounts."""
    context = spark.sparkContext._jsc.sc()
    context.listenerBus().waitUntilEmpty()
    listed = context.statusStore().executorList(True)
    executors = map(listed.apply, range(listed.size()))
    return {each.id(): each.totalShuffleWrite() for each in executors if each.id() != "driver"}


@pytest.fixture
def frame_of(spark):
    """A frame with one partition for each table, in order."""

    def build(*parts):
        frames = [spark.createDataFrame(pa.table(part)).coalesce(1) for part in parts]
        frame = reduce(pyspark.sql.DataFrame.union, frames)
        assert frame.rdd.getNumPartitions() == len(parts)
        return frame

    return build


def labelled(labels):
    return {"label": labels, "score": [0.25 * (i + 1) for i in range(len(labels))]}


def test_both_executors_summarise_and_the_bounds_hold_the_exact_auc(spark, api):
    frame = spark.range(0, 400_000, numPartitions=8).selectExpr(
        "int(id % 3 = 0) AS label", "randn(1) + int(id % 3 = 0) AS score"
    )
    before = shuffled_bytes(spark)
    summaries = summarize(frame)
    written = [size - before[name] for name, size in shuffled_bytes(spark).items()]
    assert len(written) == EXECUTORS
    assert min(written) > 10_000  # a summary; a partition's distinct labels take under 200 bytes
    assert sum(written) < 8 * 64_000  # and no rows

    assert [list(entry) for entry in summaries] == [["summary", "key", "timestamp", "until"]]
    rows = to_arrow(frame.toArrow())
    result, exact = api.ok("auc", summaries=summaries), api.table("auc", rows, ARROW)
    bounds = result["binning_bounds"]
    assert bounds["lower"] <= exact["auc"]["value"] <= bounds["upper"] < bounds["lower"] + 0.001
    served = api.table("summaries", rows, ARROW)["summary"]
    assert result == api.ok("auc", summaries=[{"summary": served}])


def test_groups_and_windows_are_those_of_the_service(frame_of, api):
    rows, generator = 3000, np.random.default_rng(0)
    labels, scores = binormal_rows(rows, decimals=1)
    clocks_go_back = np.datetime64("2025-10-25T23:00", "us")
    times = clocks_go_back + generator.integers(0, 4 * 3600, rows).astype("timedelta64[s]")
    table = pa.table(
        {
            "Outcome": np.where(labels, "Fraud", "fine"),
            "model.score": pa.array(scores, mask=generator.random(rows) < 0.02),
            "weight": np.where(labels, 1.0, 8.0),
            "rows": generator.integers(0, 3, rows),
            "country": generator.choice(["FR", "NA", "DE"], rows),
            "tier": generator.integers(1, 3, rows),
            "at": pa.array(times, pa.timestamp("us", "UTC")),
        }
    )
    grouping = {"group_by": ["country", "tier"], "window": "hour", "timezone": "Europe/Paris"}
    options = grouping | {
        "label_column": "outcome",
        "score_column": "model.score",
        "weight_column": "weight",
        "frequency_column": "rows",
        "timestamp_column": "at",
        "positive_label": "fraud",
        "missing": "drop",
    }
    summaries = summarize(frame_of(table[:1000], table[1000:]), **options)

    served = api.table("summaries", to_arrow(table), ARROW, **options)["summaries"]
    assert len(served) == 3 * 2 * 4
    assert [entry | {"summary": ""} for entry in summaries] == [
        entry | {"summary": ""} for entry in served
    ]
    result = api.ok("auc", summaries=summaries, **grouping)
    assert result == api.ok("auc", summaries=served, **grouping)
    assert result["n_dropped"] > 0


@pytest.mark.parametrize(
    ("parts", "options", "message"),
    [
        ((["a", "b"], ["a", "c"]), {"positive_label": "a"}, "holds 3 classes"),
        ((["cat"], ["dog"]), {"positive_label": "bird"}, "`positive_label` is 'bird'"),
        (([0], [-1]), {}, "Say which class is positive"),
        (([0, 1],), {"label_column": "outcome"}, "no column 'outcome'"),
        (([0, 1],), {"score_column": "risk"}, "no column 'risk'.*'label', 'score'"),
        (([0, 1],), {"timezone": "Europe/Paris"}, "`timezone` cannot apply"),
        (([0, 1],), {"window": "fortnight"}, "`window` should be"),
    ],
)
def test_what_the_service_refuses_is_refused_across_parts(frame_of, parts, options, message):
    with pytest.raises(Refusal, match=message):
        summarize(frame_of(*map(labelled, parts)), **options)


@pytest.mark.parametrize(
    ("parts", "positive_label"),
    [
        ((["Severe"], ["None", "None"]), "severe"),  # "None" is a class
        ((["cat", "None"], ["dog"]), "cat"),  # "None" is missing
        ((["NA"], ["no"], ["YES "]), None),
        (([0.0, float("nan")], [1.0]), 1),
    ],
)
def test_labels_mean_what_they_do_in_the_whole_frame(frame_of, api, parts, positive_label):
    tables = [pa.table(labelled(part)) for part in parts]
    options = {"positive_label": positive_label, "missing": "drop"}
    served = api.table("summaries", to_arrow(pa.concat_tables(tables)), ARROW, **options)
    summaries = summarize(frame_of(*tables), **options)
    assert api.ok("auc", summaries=summaries) == api.ok(
        "auc", summaries=[{"summary": served["summary"]}]
    )


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        ("score", ["0,5", "850,5", "1.250", "2.300"]),
        ("timestamp", ["13/02/2024", "13/02/2024", "01/02/24", "1/02/24"]),
        ("timestamp", ["1706706300000.5", "1706706300000", None, "NA"]),
        ("timestamp", [1706706300, 1706706301, 2024013114, 2024013115]),
    ],
)
def test_cells_are_read_as_in_the_whole_frame(frame_of, api, column, cells):
    table = pa.table(labelled([0, 0, 1, 1]) | {column: cells})
    options = {"window": "6h"} if column == "timestamp" else {}
    summaries = summarize(frame_of(table[:2], table[2:]), **options)
    assert summaries == api.table("summaries", to_arrow(table), ARROW, **options)["summaries"]


@pytest.mark.parametrize(
    ("column", "cells", "message"),
    [
        ("score", ["0,5", "0.5"], "another decimal mark"),
        ("score", ["5%", "0.5"], "no % sign"),
        ("timestamp", ["13/02/2024", "02/13/2024"], "another order"),
        ("timestamp", [1706706300, 1706706300000], "no one unit"),
    ],
)
def test_parts_that_are_written_two_ways_are_refused(frame_of, column, cells, message):
    table = pa.table(labelled([0, 1]) | {column: cells})
    with pytest.raises(Refusal, match=message):
        summarize(frame_of(table[:1], table[1:]), window="day" if column == "timestamp" else None)


def test_members_of_vectors_and_structs_and_a_null_group(spark, api):
    rows = spark.sql(
        "SELECT named_struct('Y', y, 'sites', array(site)) AS case, array(1 - p, p) AS ps "
        "FROM VALUES (0, 0.25D, 'a'), (1, 0.5D, 'a'), (0, 0.75D, NULL), (1, 0.125D, NULL) "
        "AS rows(y, p, site)"
    )
    frame = rows.withColumn("probability", array_to_vector("ps"))
    frame = frame.union(frame.limit(1).selectExpr("case", "ps", "if(false, probability, NULL)"))
    options = {"label_column": "case.y", "group_by": "case.sites[0]", "missing": "drop"}
    summaries = summarize(frame, score_column="probability[1]", **options)
    result = api.ok("auc", summaries=summaries, group_by=["case.sites[0]"])
    assert (result["auc"]["value"], result["n_dropped"]) == (0.25, 1)
    assert [entry["key"]["case.sites[0]"] for entry in summaries] == ["a", None]
    with pytest.raises(Refusal, match=r"no column 'ps\.score'"):
        summarize(frame, score_column="ps.score", **options)


def test_a_refusal_counts_rows_through_a_partition_of_several_parts(spark):
    rows = tasks.ROWS_PER_PART + 50_000
    frame = spark.range(0, rows, numPartitions=1).selectExpr(
        "id % 2 AS label", f"if(id = {rows - 1}, NULL, id) AS score"
    )
    with pytest.raises(
        Refusal, match=f"^column 'score' has a missing value at row {rows} of partition 0"
    ):
        summarize(frame)


def test_groups_are_limited_over_all_parts(frame_of, monkeypatch):
    monkeypatch.setenv("YOUDEN_MAX_GROUPS", "3")
    parts = [labelled([0, 1]) | {"site": sites} for sites in (["a", "b"], ["c", "d"])]
    with pytest.raises(Refusal, match="YOUDEN_MAX_GROUPS"):
        summarize(frame_of(*parts), group_by="site")


def test_rows_without_labels_keep_their_scores(frame_of, api):
    table = pa.table(labelled([0, 1, None, 1]))
    served = api.table("summaries", to_arrow(table), ARROW)["summaries"]
    assert summarize(frame_of(table[:2], table[2:])) == served
    scores = table.select(["score"])
    result = api.ok("summaries", summaries=summarize(frame_of(scores)))
    assert (result["n_missing_label"], result["n_positive"]) == (4, 0)


def test_an_empty_frame_has_no_summaries(spark):
    assert summarize(spark.range(0).selectExpr("id AS label", "id AS score")) == []


def test_the_manual_s_example_runs(spark, server, tmp_path):
    path = tmp_path / "predictions.parquet"
    times = np.array(["2026-03-02T23:59", "2026-03-03T00:00"], "datetime64[us]").repeat(2)
    rows = labelled([0, 1, 1, 0]) | {"weight": [9, 1, 1, 9], "country": ["BR"] * 4}
    pq.write_table(pa.table(rows | {"timestamp": times}), path)
    example, code = {}, doc_block("spark.md", "python", "pyspark", server.url)
    exec(code.replace(path.name, str(path)), example)
    assert [group["result"]["auc"]["value"] for group in example["result"]["groups"]] == [1, 0]


def test_a_partition_is_read_no_further_than_the_part_in_hand():
    batch = pa.record_batch({"scores": np.zeros(tasks.ROWS_PER_PART // 4)})
    batches = iter([batch] * 9)
    parts = tasks.parts(batches)
    assert len(next(parts)) == tasks.ROWS_PER_PART
    assert batches.__length_hint__() == 5
    assert [len(part) for part in parts] == [tasks.ROWS_PER_PART, len(batch)]


def test_the_service_never_imports_pyspark():
    code = "import sys, youden.cli, youden.server.app; sys.exit('pyspark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
