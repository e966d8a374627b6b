"""The formats' media types, and how a file's name and first bytes tell them."""

import re
from pathlib import PurePosixPath

import pyarrow as pa

from youden.errors import Remedy, UnknownFormat, listed, quoted

CSV = "text/csv"
TSV = "text/tab-separated-values"
ARROW_STREAM = "application/vnd.apache.arrow.stream"
ARROW_FILE = "application/vnd.apache.arrow.file"
PARQUET = "application/vnd.apache.parquet"
NDJSON = "application/x-ndjson"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
XLSM = "application/vnd.ms-excel.sheet.macroenabled.12"
XLS = "application/vnd.ms-excel"
ODS = "application/vnd.oasis.opendocument.spreadsheet"

SUFFIXES = {
    ".csv": CSV,
    ".txt": CSV,
    ".tsv": TSV,
    ".tab": TSV,
    ".arrows": ARROW_STREAM,
    ".arrow": ARROW_FILE,
    ".feather": ARROW_FILE,
    ".ipc": ARROW_FILE,
    ".parquet": PARQUET,
    ".pq": PARQUET,
    ".ndjson": NDJSON,
    ".jsonl": NDJSON,
    ".xlsx": XLSX,
    ".xlsm": XLSM,
    ".xls": XLS,
    ".ods": ODS,
}
"""Any may be followed by one of `COMPRESSED_SUFFIXES`."""
COMPRESSED_SUFFIXES = (".gz", ".zst")
UNTOLD = ("application/octet-stream", "application/gzip", "application/x-gzip", "application/zstd")
"""Media types that say nothing of the table inside."""
MEDIA_TYPES = (*dict.fromkeys(SUFFIXES.values()), *UNTOLD)
"""All that a table may be sent as, in lower case."""
WORKBOOKS = (XLSX, XLSM, XLS, ODS)

_ARROW = (ARROW_STREAM, ARROW_FILE)
_TABLES = "Use a CSV, Excel, OpenDocument, Parquet, Arrow or NDJSON file."
# First bytes, what they are, and the media types that may start with them, the likeliest first.
_SIGNATURES: list[tuple[bytes, str, tuple[str, ...]]] = [
    (rb"PK\x03\x04", "a workbook or zip archive", WORKBOOKS),
    (rb"\xd0\xcf\x11\xe0", "a workbook", (XLS, *WORKBOOKS)),
    (rb"PAR1[\x00-\x1f]", "Parquet", (PARQUET,)),
    (rb"ARROW1\0", "an Arrow file", (ARROW_FILE, ARROW_STREAM)),
    (rb"\xff{4}", "an Arrow stream", _ARROW),
    (rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*)?\{\s*"', "JSON", (NDJSON,)),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|II\*\0|MM\0\*|\0{3}.ftyp", "an image", ()),
    (rb"%PDF-", "a PDF document", ()),
    (rb"(?:\xef\xbb\xbf)?\s*<(?i:\?xml|!doctype|html|svg|table)\b", "a web page or XML", ()),
    (rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x1f\x8b\x08", "a compressed archive", ()),
    (rb"\$FL[23]@|<stata_dta>|RD[XA]\d\n|X\n\0{3}", "saved by SPSS, Stata or R", ()),
    (rb"--\S+\r\n(?i:content-disposition)", "a multipart form", ()),
]
_ANY_SIGNATURE = re.compile(b"|".join(b"(%s)" % start for start, _, _ in _SIGNATURES), re.DOTALL)


def by_suffix(name: str | None) -> str | None:
    """The media type that a file's name tells, if it tells one."""
    path = PurePosixPath((name or "").lower())
    if path.suffix in COMPRESSED_SUFFIXES:
        path = PurePosixPath(path.stem)
    return SUFFIXES.get(path.suffix)


def format_of(body: pa.Buffer, stated: str | None, name: str | None = None) -> str:
    """The media type to read a file as. One that was stated must fit the first bytes."""
    stated = None if stated is None or stated in UNTOLD else stated.lower()
    if stated is not None and stated not in MEDIA_TYPES:
        raise UnknownFormat(f"{quoted(stated)} is no table format. Use {listed(MEDIA_TYPES)}.")
    found = _ANY_SIGNATURE.match(body[:128].to_pybytes())
    if not found or not found.lastindex:
        told = stated or by_suffix(name) or CSV
        # Windows gives CSV files this media type, and many exports named .xls are text.
        return CSV if told == XLS else told
    _, what, fitting = _SIGNATURES[found.lastindex - 1]
    if not fitting:
        raise UnknownFormat(f"The file is {what}, not a table. {_TABLES}")
    if stated is not None and stated not in fitting:
        raise UnknownFormat(f"The file is {what} ({fitting[0]}), not {stated}.", Remedy.FORMAT)
    return fitting[0]
