"""What scores, weights and frequencies may be, and what happens to a missing one."""

from dataclasses import dataclass, field

import numpy as np

from youden.data.dataset import PROBABILITY_SLACK
from youden.errors import Unusable
from youden.ingest import cells
from youden.ingest.columns import Column
from youden.schemas.fields import JsonArray
from youden.schemas.results import Note
from youden.stats.arrays import LARGEST, MOST_COUNTED, Flags, Floats, Numbers
from youden.stats.kernels.parallel import on_chunks

HEAVIEST = 1e100
"""Masses are squared and multiplied, which past this could overflow."""
LIGHTEST = 1e-150
_DROP = "Fill them in, or set `missing` to `drop` to leave those rows out."


@dataclass(slots=True)
class Findings:
    """The rows that have a missing value, and what else the caller should hear of."""

    may_drop: bool
    dropped: Flags | None = None
    notes: list[Note] = field(default_factory=list)

    def allow_missing(self, column: Column, is_missing: Flags, remedy: str = _DROP) -> None:
        """Refuse these rows, unless missing values are allowed."""
        if not self.may_drop:
            raise Unusable(
                f"{column.title} has a missing value at {column.locate(int(is_missing.argmax()))} "
                f"({np.count_nonzero(is_missing):,} in all). {remedy}"
            )

    def drop(self, column: Column, is_missing: Flags) -> Flags | None:
        """Refuse or drop these rows. Returns them, or None if there are none."""
        if not np.count_nonzero(is_missing):
            return None
        self.allow_missing(column, is_missing)
        self.dropped = is_missing if self.dropped is None else self.dropped | is_missing
        return is_missing


def number_column(array: JsonArray, name: str, unit: str = "row") -> Column:
    """JSON has numbers, so a string or a boolean among them is a slip, not a spelling."""
    if array.first_non_number is not None:
        index, value = array.first_non_number
        kind = "a boolean" if isinstance(value, bool) else "a string"
        raise Unusable(
            f"`{name}` holds {kind} at {unit} {index + 1}. Send numbers, without quotes."
        )
    return Column(f"`{name}`", array.values, lambda index: f"{unit} {index + 1}")


def refuse_where(column: Column, values: Numbers, is_bad: Flags, rule: str) -> None:
    if is_bad.any():
        index = int(is_bad.argmax())
        shown = str(values[index]).removesuffix(".0")  # every digit that tells it from a good one
        raise Unusable(f"{column.title} is {shown} at {column.locate(index)}. {rule}")


def _within(column: Column, findings: Findings, low: float, high: float, rule: str) -> Numbers:
    """Numbers from low to high; NaN where a row is dropped."""
    values = cells.numbers(column)
    if len(values) and not (low <= float(values.min()) and float(values.max()) <= high):
        findings.drop(column, np.isnan(values))
        wide = values.astype(float, copy=False)
        refuse_where(column, values, (wide < low) | (wide > high), rule)
    return values


def read_scores(column: Column, findings: Findings, *, probabilities: bool) -> Numbers:
    if probabilities:
        rule = "Here scores must be probabilities from 0 to 1; convert logits or percentages first."
        return _within(column, findings, -PROBABILITY_SLACK, 1 + PROBABILITY_SLACK, rule)
    scores = cells.numbers(column)
    if not all(on_chunks(lambda part: np.isfinite(scores[part]).all(), len(scores))):
        findings.drop(column, np.isnan(scores))
        _note_infinite(column, scores, findings)
    return scores


def _note_infinite(column: Column, scores: Numbers, findings: Findings) -> None:
    """A tally reads an infinite score as the largest double, so no row may have that one too."""
    ends = scores[np.isinf(scores)]
    if not len(ends):
        return
    alike = [LARGEST * sign for sign in (-1, 1) if (ends * sign > 0).any()]
    rule = "That cannot be told from the infinite scores beside it. Make it infinite too."
    refuse_where(column, scores, np.isin(scores, np.array(alike)), rule)
    message = f"{column.title} has {len(ends):,} infinite scores. They rank past all the others."
    findings.notes.append(Note("infinite_scores", "scores", message))


def read_weights(column: Column, findings: Findings) -> Floats:
    rule = f"A weight cannot be negative, infinite or above {HEAVIEST:g}."
    weights = _within(column, findings, 0, HEAVIEST, rule).astype(float, copy=False)
    if len(weights) and not weights.min() >= LIGHTEST:
        rule = f"A weight under {LIGHTEST:g} cannot be squared. Scale the weights up, or send 0."
        refuse_where(column, weights, (weights > 0) & (weights < LIGHTEST), rule)
    return weights


def read_times(column: Column, findings: Findings) -> Floats:
    rule = "A time is how long the row was followed: a finite number, from 0 up."
    return _within(column, findings, 0, LARGEST, rule).astype(float, copy=False)


def read_frequencies(column: Column, findings: Findings) -> Numbers:
    rule = "A frequency is a whole number of rows, from 0 up. Send sampling weights as weights."
    values = np.nan_to_num(_within(column, findings, 0, MOST_COUNTED, rule), nan=1)
    counts = values.astype(np.int64)
    refuse_where(column, values, counts != values, rule)
    if values.sum(dtype=float) > MOST_COUNTED:
        raise Unusable(
            f"{column.title} adds up to more than 2^53, which cannot be counted exactly."
        )
    return counts
