"""The few cells of a whole frame that settle how each part of it is read."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial

import pyarrow as pa
from pyspark import sql  # type: ignore[import-not-found, unused-ignore]

from youden.ingest.columns import Column
from youden.ingest.formats.headers import title
from youden.ingest.precedents import telling
from youden.ingest.roles import ROLES
from youden.spark.tasks import Batches, Records, mapped, parts, unrefused

KINDS = {role.field: role.kind for role in ROLES}


def find_precedents(rows: sql.DataFrame, names: Mapping[str, str]) -> dict[str, list[str]]:
    """The telling cells, as text, of each role whose type leaves its reading open."""
    text = sql.types.StringType, sql.types.BinaryType
    open_names = {
        role: name
        for role, name in names.items()
        if isinstance(stored := rows.schema[role].dataType, text)
        or (KINDS[role] == "time" and isinstance(stored, sql.types.NumericType))
    }
    if not open_names:
        return {}
    records = mapped(rows.select(*open_names), partial(_survey, open_names)).distinct().collect()
    found = defaultdict(list)
    for role, cell in sorted(unrefused(map(tuple, records))):
        found[role].append(cell)
    return {
        role: list(telling(KINDS[role], Column(title(names[role]), pa.chunked_array([texts]))))
        for role, texts in found.items()
    }


def _survey(names: Mapping[str, str], batches: Batches) -> Records:
    for part in parts(batches):
        for role, name in names.items():
            for cell in telling(KINDS[role], Column(title(name), part[role])):
                yield role, cell
