"""Where a table starts and ends among rows of text: titles above it, and notes below."""

import re
from collections.abc import Sequence
from typing import TypeAlias

from youden.errors import quoted
from youden.ingest.cells import MISSING_SPELLINGS
from youden.ingest.formats.members import folded, readings
from youden.ingest.formats.upload import Upload
from youden.schemas.results import Note

Row: TypeAlias = Sequence[str]

SAMPLE_ROWS = 12
HEAD_ROWS = 101 + SAMPLE_ROWS
"""Up to 100 rows of titles, the header, and a sample of the rows under it."""
TAIL_ROWS = 40

_JUDGED_COLUMNS = 64  # enough to tell a row of data from a row of words
_NUMBER = re.compile(r"\s*[-+\N{MINUS SIGN}]?(?:[.,]?\d[\d.,' ]*(?:e[-+]?\d+)?%?|inf)\s*", re.I)
_TOTAL = re.compile(r"(?:grand )?totals?:?", re.I)
_CREDIT = re.compile(r"(?:source|note)s?:", re.I)
_REMARK = re.compile(r"\(.* .*\)$|\d+ rows?\b|(?:#+|\*+|//|--) ?[^\W\d].* |[^\W\d][\w ]*: ")
_PHRASE = re.compile(r"[^\W\d].*(?: |:$)|\w [^\W\d]")


def numeric_columns(rows: Sequence[Row]) -> list[int]:
    """The positions at which over a third of these rows have a number."""
    counts = [0] * _JUDGED_COLUMNS
    for row in rows:
        for position, cell in enumerate(row[:_JUDGED_COLUMNS]):
            counts[position] += _NUMBER.fullmatch(cell) is not None
    return [position for position, count in enumerate(counts) if 3 * count > len(rows)]


def is_data(row: Row, numeric: Sequence[int]) -> bool:
    """Whether a row has a number where the table has numbers, and no word there."""
    if not numeric:
        return _filled(row) > 1 or (_filled(row) == len(row) == 1 and " " not in row[0].strip())
    cells = [row[position] for position in numeric if position < len(row)]
    return any(map(_NUMBER.fullmatch, cells)) and not any(map(_is_word, cells))


def count_named(upload: Upload, row: Row) -> int:
    """How many of the names that the table must have are in a row."""
    if {*row}.issuperset(upload.required):
        return len(upload.required)
    cells = {folded(cell) for cell in row[: upload.budget.limits.max_columns + 1]}
    return sum(any(folded(root) in cells for root, _ in readings(n)) for n in upload.required)


def header_row(upload: Upload, rows: Sequence[Row]) -> int:
    """Which of a table's first rows, none of them empty, is its header.

    It is the first with every wanted name, or the last of several such in a row. Failing that, it
    has the most of them, is above the data, has words over the most columns of numbers, is the
    fullest, and is the nearest to the data.
    """
    named = [count_named(upload, row) for row in rows[: HEAD_ROWS - SAMPLE_ROWS]]
    if upload.required and len(upload.required) in named:
        at = named.index(len(upload.required))
        while named[at + 1 : at + 2] == [named[at]]:
            at += 1
        return at
    last = rows[len(rows) // 2 :][-SAMPLE_ROWS:]
    numeric, width = numeric_columns(last), max(map(_filled, last), default=0)
    data = [is_data(row, numeric) for row in rows] if numeric else []
    start = next((at for at in range(len(data)) if all(data[at : at + 2])), len(rows))

    def rank(at: int) -> tuple[int, ...]:
        row = rows[at]
        words = sum(_is_word(row[position]) for position in numeric if position < len(row))
        fullness = _filled(row[1:] if width > 2 else row)  # an index often has no name
        could_head = 2 * _filled(row) > width or words == len(numeric) > 0
        is_above = at < start
        nearness = at if numeric and is_above else -at
        return named[at], could_head, is_above, words, fullness, nearness

    if not rows:
        return 0
    return rows.index(rows[max(range(len(named)), key=rank)])  # joined files repeat it


def footer_row(tail: Sequence[Row], sample: Sequence[Row]) -> int | None:
    """Which of a table's last rows, empty ones included, starts the notes under it.

    Notes hold no data, and open with a total, with a remark such as (4 rows), or with a phrase
    after an empty row. A row that was cut short does neither, and is left to be refused.
    """
    numeric, start = numeric_columns(sample), None
    width = len(sample[0]) if sample else 0
    for at in reversed(range(len(tail))):
        cells = [cell.strip() for cell in tail[at] if cell.strip()]
        if not cells:
            continue
        if _is_total(tail[at], [*tail[:at], *sample]):
            start = at
        elif is_data(tail[at], numeric) and not _CREDIT.match(cells[0]):
            break
        follows_gap = at > 0 and not _filled(tail[at - 1])
        is_alone = len(cells) == 1 or len(tail[at]) != width or _CREDIT.match(cells[0])
        if (is_alone and _REMARK.match(cells[0])) or (follows_gap and _PHRASE.search(cells[0])):
            start = at
    return start


def skipped(footer: Sequence[Row]) -> Note:
    """The note that tells which rows under a table were left out."""
    rows = [" ".join(cell.strip() for cell in row if cell.strip()) for row in footer]
    count = sum(map(bool, rows))
    what = "1 line under the table was" if count == 1 else f"{count} lines under the table were"
    return Note(
        "footer_skipped", "", f"{what} taken for notes and left out: {quoted(rows[0], 80)}."
    )


def _is_total(row: Row, others: Sequence[Row]) -> bool:
    """A row that is named Total, as no other is, and that leaves out what they fill."""
    if not _TOTAL.fullmatch(row[0].strip()):
        return False
    named = (other for other in others if other[:1] == row[:1] and other != row)
    return not any(named) and _filled(row) < max(map(_filled, others), default=0)


def _is_word(cell: str) -> bool:
    text = cell.strip().lower()
    if text in MISSING_SPELLINGS or _NUMBER.fullmatch(text):
        return False
    return any(map(str.isalpha, text))


def _filled(row: Row) -> int:
    return sum(1 for cell in row[:_JUDGED_COLUMNS] if cell.strip())
