"""Fresh columns of each shape, and their bytes in each format."""

import io
import zipfile

import numpy as np
import openpyxl
import orjson
import polars as pl
import pyarrow as pa
import pyarrow.parquet
from scipy.special import expit

from tests.support import ARROW, to_arrow
from youden.ingest.formats import XLSX

SHAPES = (
    "distinct", "tied", "signed", "float32", "1% positives", "sorted", "text labels", "weights",
    "clusters",
)  # fmt: skip
MEDIA_TYPES = {
    "Arrow": ARROW,
    "Arrow file": "application/vnd.apache.arrow.file",
    "Parquet": "application/vnd.apache.parquet",
    "JSON": "application/json",
    "CSV": "text/csv",
    "TSV": "text/tab-separated-values",
    "NDJSON": "application/x-ndjson",
    "xlsx": XLSX,
}
MOST_XLSX_ROWS = 1_048_575
FIELDS = {
    "label": "labels",
    "score": "scores",
    "weight": "weights",
    "cluster": "clusters",
    "baseline_score": "baseline_scores",
}


def columns(shape, rows, *, paired=False):
    """Unseeded, so that nothing is tuned to one input."""
    generator = np.random.default_rng()
    labels = generator.random(rows) < (0.01 if shape == "1% positives" else 0.3)
    labels[:4] = True, True, False, False
    logits = generator.normal(size=rows) + 1.2 * labels - 1
    table = {
        "label": labels.astype(np.int8),
        "score": logits if shape == "signed" else expit(logits),
    }
    if shape == "tied":
        table["score"] = table["score"].round(2)
    elif shape == "float32":
        table["score"] = table["score"].astype(np.float32)
    elif shape == "sorted":
        order = logits.argsort()
        table = {name: column[order] for name, column in table.items()}
    elif shape == "text labels":
        table["label"] = pa.array(["negative", "positive"]).take(table["label"])
    elif shape == "weights":
        table["weight"] = generator.lognormal(0, 0.5, rows)
    elif shape == "clusters":
        table["cluster"] = generator.integers(rows // 5, size=rows)
    elif shape.endswith(" groups"):
        table["group"] = generator.integers(int(shape.split()[0].replace(",", "")), size=rows)
    if paired:
        table["baseline_score"] = expit(logits + generator.normal(size=rows))
    return table


def encoded(table, format_name, options):
    """The body and the query."""
    if format_name == "JSON":
        body = {FIELDS[name]: column for name, column in table.items() if name in FIELDS}
        body |= {"groups": {"group": table["group"]}} if "group" in table else {}
        return orjson.dumps(body | options, pa.Array.to_pylist, orjson.OPT_SERIALIZE_NUMPY), {}
    query = options | {f"{name}_column": name for name in table if name != "group"}
    query |= {"group_by": "group"} if "group" in table else {}
    if format_name == "Arrow":
        return to_arrow(table), query
    frame, sink = pl.from_arrow(pa.table(table)), io.BytesIO()
    {
        "Arrow file": frame.write_ipc,
        "Parquet": lambda sink: pyarrow.parquet.write_table(pa.table(table), sink),
        "CSV": frame.write_csv,
        "TSV": lambda sink: frame.write_csv(sink, separator="\t"),
        "NDJSON": frame.write_ndjson,
        "xlsx": lambda sink: _write_workbook(frame, sink),
    }[format_name](sink)
    return sink.getvalue(), query


def _write_workbook(frame, sink):
    """openpyxl writes the header; it would take a minute over a million rows."""
    workbook, header = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(frame.columns)
    workbook.save(header)
    row = "<row>" + "<c><v>{}</v></c>" * frame.width + "</row>"
    cells = frame.select(pl.format(row, *frame.columns).str.join()).item().encode()
    with (
        zipfile.ZipFile(header) as source,
        zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for name in source.namelist():
            target.writestr(
                name, source.read(name).replace(b"</sheetData>", cells + b"</sheetData>")
            )
