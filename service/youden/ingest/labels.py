"""Which of two labels is the positive class. It is never guessed."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from youden.errors import Unusable, listed, quoted
from youden.ingest import cells
from youden.ingest.columns import Column
from youden.stats.arrays import Flags

CONVENTIONS = (
    ("0", "1"),
    ("-1", "1"),
    ("false", "true"),
    ("no", "yes"),
    ("negative", "positive"),
)
_WHOLE_NUMBER = re.compile(r"\+?(-?\d+)(?:[.,]0*)?")
_IN_OTHER_NOTATION = re.compile(
    r"[+-]?(?:[.,]0+|0(?:[.,]0*)?|\d(?:[.,]\d{1,40}e[+-]?|e[+-])\d{1,3})"
)
"""Zero as SPSS writes it or with a sign, and an exponent. 1e5 is left alone: it may be a code."""


class UnknownPositive(Unusable):
    """Carries the labels that were found, so that a client can offer the choice."""

    def __init__(self, message: str, labels: list[str]) -> None:
        super().__init__(message)
        self.labels = labels


def canonical(label: str) -> str:
    """Letter case, outer spaces and the spelling of a whole number make no difference."""
    if label.isascii() and label.isdigit():
        return label
    text = unicodedata.normalize("NFC", label.strip().casefold()).replace("\N{MINUS SIGN}", "-")
    if _IN_OTHER_NOTATION.fullmatch(text):
        number = Decimal(text.replace(",", "."))
        return str(int(number)) if number == int(number) else text
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(text)) else text


def meaning(label: str) -> str:
    """The same text for every convention's positive label, and another for their negative ones."""
    spelt = canonical(label)
    return next((str(pair.index(spelt)) for pair in CONVENTIONS if spelt in pair), spelt)


def conventional_positive(values: set[str]) -> str | None:
    return next((pair[1] for pair in CONVENTIONS if values <= set(pair)), None)


@dataclass(frozen=True, slots=True)
class Classes:
    """A column of at most two classes."""

    column: Column
    categories: cells.Categories
    values: list[str | None]
    """Each category's canonical label; None for a spelling of "missing"."""

    @classmethod
    def read(cls, column: Column, positive_label: str | None) -> "Classes":
        categories = cells.categories(column, "label")
        spelt = [canonical(name) for name in categories.names]
        real = {value for value in spelt if value not in cells.MISSING_SPELLINGS}
        if positive_label is not None and canonical(positive_label) in spelt:
            real.add(canonical(positive_label))
        # Beside one grade, such as "Severe", "None" is the other grade.
        if len(real) == 1 and not conventional_positive(real) and "none" in spelt:
            real.add("none")
        classes = cls(column, categories, [value if value in real else None for value in spelt])
        if len(real) > 2:
            classes._refuse_third()
        return classes

    @property
    def present(self) -> set[str]:
        return {value for value in self.values if value is not None}

    def rows_of(self, value: str | None) -> Flags:
        codes = self.categories.codes
        matching = [code for code, own in enumerate(self.values) if own == value]
        return np.asarray(codes == matching[0] if len(matching) == 1 else np.isin(codes, matching))

    def missing(self) -> Flags:
        is_null = self.categories.codes < 0
        return is_null | self.rows_of(None) if None in self.values else is_null

    def positive(self, positive_label: str | None) -> str:
        """The canonical positive label."""
        present = self.present
        if positive_label is None:
            if found := conventional_positive(present):
                return found
            raise UnknownPositive(
                f"{self.column.title} holds {listed(self.names)}. "
                "Say which class is positive with `positive_label`.",
                self.names,
            )
        positive = canonical(positive_label)
        if len(present) == 2 and positive not in present:
            raise UnknownPositive(
                f"`positive_label` is {quoted(positive_label)}, but {self.column.title} holds "
                f"{listed(self.names)}. Give one of those.",
                self.names,
            )
        return positive

    @property
    def names(self) -> list[str]:
        """One spelling of each class."""
        pairs = zip(self.values, self.categories.names, strict=True)
        return list({value: name for value, name in pairs if value is not None}.values())

    def _refuse_third(self) -> None:
        codes, first_rows = np.unique(self.categories.codes, return_index=True)
        seen: dict[str, int] = {}
        for row, code in sorted(zip(first_rows.tolist(), codes.tolist(), strict=True)):
            if code >= 0 and (value := self.values[code]) is not None:
                seen.setdefault(value, row)
        raise Unusable(
            f"{self.column.title} holds {len(seen)} classes, not two: {listed(self.names)}. "
            f"The third first appears at {self.column.locate(list(seen.values())[2])}. "
            "Recode them as two, or use `multiclass`."
        )


def predicted_positive(predictions: Classes, labels: Classes, positive_label: str | None) -> Flags:
    """Predictions are spelt like the labels; or both follow a convention, which may differ."""
    positive = labels.positive(positive_label)
    own = conventional_positive(predictions.present)
    if own and conventional_positive(labels.present | {positive}) == positive:
        return predictions.rows_of(own)
    known = labels.present | {positive}
    # Labels of one class leave room for the other's name, if the caller named the positive one.
    if len(predictions.present | known) > (2 if positive_label else len(known)):
        raise Unusable(
            f"{predictions.column.title} holds {listed(sorted(predictions.present))}, but the "
            f"labels are {listed(sorted(labels.present))}. Spell predictions like the labels."
        )
    return predictions.rows_of(positive)
