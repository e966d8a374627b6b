"""Finding the wanted columns among a table's headers."""

import unicodedata
from collections.abc import Iterable, Sequence

from youden.errors import TooLarge, Unusable, listed, quoted
from youden.ingest.formats.upload import Upload

MOST_ROWS_ABOVE_HEADER = 100


class MissingColumn(Unusable):
    def __init__(self, missing: Sequence[str], columns: Sequence[str]) -> None:
        self.columns = [name for name in columns if name.strip()]
        super().__init__(
            f"The table has no column {listed(missing, 5)}. "
            f"Its columns are: {listed(self.columns) or 'none'}. A header must name them; "
            "choose among them with label_column, score_column and the like."
        )


def title(name: str) -> str:
    return f"column {quoted(name)}"


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def check_width(upload: Upload, width: int) -> None:
    limit = upload.budget.limits.max_columns
    if width > limit:
        raise TooLarge.past("Too many columns", limit, "max_columns", "Send only those in use.")


def find_columns(upload: Upload, headers: Sequence[str]) -> dict[str, int]:
    """Each wanted name's position. Letter case and outer spaces matter only to break a tie."""
    check_width(upload, len(headers))
    loose = [folded(header) for header in headers]
    positions = {}
    for name in upload.wanted:
        among, sought = (headers, name) if name in headers else (loose, folded(name))
        found = [position for position, header in enumerate(among) if header == sought]
        if len(found) > 1:
            raise Unusable(
                f"Columns {found[0] + 1} and {found[1] + 1} are both named {quoted(name)}. "
                "Rename or remove one."
            )
        if found:
            positions[name] = found[0]
    if len(positions) < len(upload.wanted):
        raise MissingColumn([name for name in upload.wanted if name not in positions], headers)
    return positions


def find_header_row(upload: Upload, rows: Iterable[Sequence[str]]) -> int:
    """The first row with every wanted name, so that titles and notes above it are passed over.

    Failing that, the likeliest row, whose cells the refusal will list.
    """
    sought = {folded(name) for name in upload.wanted}
    best, best_rank = 0, (0, 0)
    for index, row in zip(range(MOST_ROWS_ABOVE_HEADER + 1), rows, strict=False):
        cells = {folded(cell) for cell in row[: upload.budget.limits.max_columns + 1]}
        if sought <= cells:
            return index
        rank = (len(sought & cells), sum(cell[:1].isalpha() for cell in cells))
        if rank > best_rank:
            best, best_rank = index, rank
    return best
