"""Tables in every accepted format, read into the columns that a request names."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import pyarrow as pa

from youden.data.budget import Budget
from youden.errors import UnknownFormat, Unparseable, Unusable, listed, quoted
from youden.ingest.columns import Column, Kind
from youden.ingest.formats import media_types
from youden.ingest.formats.arrow import read_arrow
from youden.ingest.formats.delimited import read_csv, read_tsv
from youden.ingest.formats.headers import MissingColumn
from youden.ingest.formats.media_types import XLSX
from youden.ingest.formats.ndjson import read_ndjson
from youden.ingest.formats.parquet import read_parquet
from youden.ingest.formats.upload import Upload
from youden.ingest.formats.xlsx import read_xlsx
from youden.ingest.inflate import inflate
from youden.ingest.sources import File, Part
from youden.schemas.results import Note

__all__ = ["READERS", "XLSX", "MissingColumn", "Table", "read_parts", "read_table"]

READERS: Mapping[str, Callable[[Upload], dict[str, Column]]] = {
    media_types.CSV: read_csv,
    media_types.TSV: read_tsv,
    media_types.ARROW_STREAM: read_arrow,
    media_types.ARROW_FILE: read_arrow,
    media_types.PARQUET: read_parquet,
    media_types.NDJSON: read_ndjson,
    XLSX: read_xlsx,
}


@dataclass(slots=True)
class Table:
    columns: dict[str, Column]
    notes: list[Note] = field(default_factory=list)
    sheet: str | None = None


def read_parts(
    parts: list[Part], wanted: Mapping[str, Kind], budget: Budget, *, sheet: str | None = None
) -> Table:
    """The wanted columns of a table. Takes the parts out of the list, so that each is freed."""
    part = parts.pop()
    assert isinstance(part, File)
    assert part.media_type is not None
    body = inflate(part.body, part.content_encoding, budget)
    return Table(
        read_table(body, part.media_type, wanted, budget, sheet=sheet, charset=part.charset)
    )


def read_table(
    body: pa.Buffer,
    media_type: str,
    wanted: Mapping[str, Kind],
    budget: Budget,
    *,
    sheet: str | None = None,
    charset: str | None = None,
) -> dict[str, Column]:
    """The wanted columns, all of one length, under the names that the caller gave them."""
    if media_type not in READERS:
        raise UnknownFormat(f"{quoted(media_type)} is no table format. Use {listed(READERS)}.")
    if sheet is not None and media_type != XLSX:
        raise Unusable("sheet applies only to an Excel workbook. Leave it out.")
    if not wanted:
        return {}
    if not body.size:
        raise Unparseable("The body is empty. Send the file with curl --data-binary @FILE.")
    media_types.refuse_another_format(body, media_type)
    return READERS[media_type](Upload(body, wanted, budget, sheet, charset))
