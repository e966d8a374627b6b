"""Which of a written date's three fields is the year, the month and the day."""

import numpy as np

from youden.ingest.cells.text import refuse_first
from youden.ingest.columns import Column
from youden.ingest.time.written import Fields
from youden.stats.arrays import Flags

REMEDY = "Write times as in RFC 3339, like 2024-01-31T14:05:00Z."


def year_month_day(
    column: Column, written: dict[str, Fields], filled: Flags
) -> tuple[Fields, Fields, Fields]:
    """A date such as 01/02/03 takes its order from the column's other dates, or is refused."""
    one, two, three = written["first"], written["second"], written["third"]
    year_first = (written["first_length"] == 4) & (one >= 0)
    short_year = ~year_first & (written["third_length"] == 2)
    refuse_first(
        column,
        filled & ~year_first & ~short_year & (written["third_length"] != 4),
        f"has no year of two or four digits. {REMEDY}",
    )
    in_digits = _in_digits(written)
    undotted = in_digits & (written["mark"] != ord("."))  # with dots, the day comes first
    day_first, month_first, year_last = telling_dates(written)
    if not year_last.any():
        problem = f"is ambiguous: its year may come first or last. {REMEDY}"
        refuse_first(column, undotted & short_year, problem)
    if day_first.any() and month_first.any():
        refuse_first(
            column,
            day_first if day_first.argmax() > month_first.argmax() else month_first,
            f"has day and month in another order than earlier rows. {REMEDY}",
        )
    if not day_first.any() and not month_first.any():
        problem = f"is ambiguous: no row tells whether it is day/month or month/day. {REMEDY}"
        refuse_first(column, undotted & (one != two), problem)
    is_month_first = (one < 0) | (in_digits & month_first.any())
    century = np.where(three < 69, 2000, 1900).astype(np.int16)  # as POSIX has it
    return (
        np.where(year_first, one, three + century * short_year),
        np.abs(np.where(is_month_first, one, two)),
        np.where(year_first, three, np.where(is_month_first, two, one)),
    )


def telling_dates(written: dict[str, Fields]) -> list[Flags]:
    """The dates that show the day to be first, those that show the month, and the year last."""
    one, two, three = written["first"], written["second"], written["third"]
    in_digits = _in_digits(written)
    no_year_month_day = (written["first_length"] == 1) | (two > 12) | (three > 31) | (three == 0)
    return [
        in_digits & (one > 12),
        in_digits & (two > 12) & (one <= 12),
        in_digits & no_year_month_day,
    ]


def _in_digits(written: dict[str, Fields]) -> Flags:
    """Where neither a month's name nor a leading year of four digits shows the order."""
    is_read = (written["mark"] != 0) & (written["first_length"] != 4)
    return np.asarray(is_read & (written["first"] >= 0) & (written["second"] >= 0))
