"""Finding the wanted columns among a table's headers."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from youden.errors import TooLarge, Unparseable, Unusable, listed, quoted
from youden.ingest.columns import Column
from youden.ingest.formats.members import NoSuchMember, Steps, folded, member, readings, vectors
from youden.ingest.formats.upload import Upload


class EmptyFile(Unparseable):
    """A file with no header and no rows. Among several parts, it is passed over."""

    def __init__(self, message: str = "The file is empty. Use one with a header and rows.") -> None:
        super().__init__(message)


class MissingColumn(Unusable):
    """The table lacks a wanted column. `columns` are those that it has."""

    def __init__(self, missing: Sequence[str], columns: Sequence[str]) -> None:
        self.missing = missing
        self.columns = [name for name in columns if name.strip()]
        super().__init__(
            f"The table has no column {listed(missing, 5)}. "
            f"Its columns are: {listed(self.columns) or 'none'}. A header must name them; "
            "choose among them with `label_column`, `score_column` and the like."
        )


class Place(NamedTuple):
    """Where a wanted name is: a column's position, and the steps to a member of it."""

    position: int
    steps: Steps = ()


def title(name: str) -> str:
    return f"column {quoted(name)}"


def check_width(upload: Upload, width: int) -> None:
    limit = upload.budget.limits.max_columns
    if width > limit:
        raise TooLarge.past("Too many columns", limit, "max_columns", "Send only those in use.")


def find_places(upload: Upload, headers: Sequence[str]) -> dict[str, Place]:
    """Where each wanted name is. Letter case and outer spaces matter only to break a tie."""
    check_width(upload, len(headers))
    if not upload.wanted:
        named = [name for name in dict.fromkeys(headers) if name.strip()]
        last = {name: position for position, name in enumerate(headers)}
        return {name: Place(last[name]) for name in named}
    exact = _positions(headers)
    loose = {} if exact.keys() >= upload.wanted.keys() else _positions(map(folded, headers))
    places = {name: place for name in upload.wanted if (place := _place(name, exact, loose))}
    if missing := [name for name in upload.required if name not in places]:
        raise MissingColumn(missing, headers)
    if not places:
        raise MissingColumn(list(upload.wanted), headers)
    return places


def _positions(headers: Iterable[str]) -> dict[str, list[int]]:
    positions: dict[str, list[int]] = {}
    for position, header in enumerate(headers):
        positions.setdefault(header, []).append(position)
    return positions


def _place(name: str, exact: dict[str, list[int]], loose: dict[str, list[int]]) -> Place | None:
    for root, steps in readings(name):
        found = exact.get(root) or loose.get(folded(root), [])
        if len(found) > 1:
            raise Unusable(
                f"Columns {found[0] + 1} and {found[1] + 1} are both named {quoted(root)}. "
                "Rename or remove one."
            )
        if found:
            return Place(found[0], steps)
    return None


def wanted_columns(
    upload: Upload, headers: Sequence[str], places: dict[str, Place], read: dict[int, Column]
) -> dict[str, Column]:
    """What each name means, given the whole columns that were read, by position."""
    columns = {}
    for name, place in places.items():
        stored = read[place.position]
        whole = Column(title(name), stored.values, stored.locate, stored.decimal_comma)
        try:
            columns[name] = member(whole, place.steps, upload.budget)
        except NoSuchMember:
            if name in upload.optional:
                continue
            raise MissingColumn([name], headers) from None
        if upload.kind(name) == "vector":
            columns[name] = vectors(columns[name], upload.budget)
    return columns
