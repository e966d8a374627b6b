"""Small helpers that the readers' tests share."""

import io

import openpyxl
import pyarrow as pa
from pyarrow import parquet

from youden.data.budget import Budget
from youden.ingest import cells, formats
from youden.ingest.columns import Column
from youden.ingest.sources import File
from youden.settings import Settings

WANTED = {"label": "label", "score": "number"}
DEFAULTS = Budget(Settings())


def limited(**limits):
    return Budget(Settings(**limits))


def column(values, kind=None, **options):
    if not isinstance(values, pa.ChunkedArray):
        values = pa.chunked_array(
            [values if isinstance(values, pa.Array) else pa.array(values, kind)]
        )
    return Column("column 'x'", values, **options)


def names(values, kind="key"):
    found = cells.categories(values, kind)
    assert len(set(found.names)) == len(found.names)
    assert set(found.codes.tolist()) - {-1} == set(range(len(found.names)))
    assert found.codes.dtype.kind == "i"
    return [found.names[code] if code >= 0 else None for code in found.codes]


def floats(values):
    return [None if number != number else number for number in cells.numbers(values).tolist()]


def read_table(body, media_type, wanted=WANTED, budget=DEFAULTS, charset=None, **options):
    body = pa.py_buffer(body.encode() if isinstance(body, str) else body)
    return formats.read_parts([File(body, media_type, charset)], wanted, budget, **options)


def read(body, media_type="text/csv", wanted=WANTED, budget=DEFAULTS, **options):
    """A table as plain lists, with None for missing."""
    return as_lists(read_table(body, media_type, wanted, budget, **options), wanted)


def as_lists(table, wanted=WANTED):
    columns = table.columns
    return {
        name: floats(columns[name]) if kind == "number" else names(columns[name], kind)
        for name, kind in wanted.items()
    }


def arrow_bytes(table, new=pa.ipc.new_stream, rows=None, **options):
    sink = io.BytesIO()
    with new(sink, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(table, rows)
    return sink.getvalue()


def parquet_bytes(table, **options):
    sink = io.BytesIO()
    parquet.write_table(table, sink, **options)
    return sink.getvalue()


def xlsx_bytes(**sheets):
    """Each sheet is a list of rows, or a mapping from references to cells."""
    workbook, sink = openpyxl.Workbook(), io.BytesIO()
    workbook.remove(workbook.active)
    for name, contents in sheets.items():
        sheet = workbook.create_sheet(name)
        if isinstance(contents, dict):
            for reference, cell in contents.items():
                sheet[reference] = cell
        else:
            for row in contents:
                sheet.append(row)
    workbook.save(sink)
    return sink.getvalue()


def damaged(body, rng):
    body = bytearray(body)
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(body))
        body[place] = rng.choice([0, 1, 127, 255, rng.randrange(256), rng.choice(body)])
    return bytes(body[: rng.randrange(len(body))] if rng.random() < 0.1 else body)
