"""Labels of any number of classes, with a score for each class or a predicted class."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from youden.data.cases import SCORE, ManyClasses
from youden.data.grouping import place
from youden.errors import TooLarge, Unusable, listed, quoted
from youden.ingest import cells
from youden.ingest.columns import Column
from youden.ingest.labels import canonical
from youden.ingest.roles import RowColumns
from youden.ingest.values import Findings, read_scores
from youden.schemas.data import Reading
from youden.stats.arrays import Flags, Numbers

MOST_CLASSES = 1000
"""The confusion matrix then has a million cells."""
_MISSING = cells.MISSING_SPELLINGS - {"none"}
"""Among grades or kinds, "None" is one of them."""


def read_many_classes(
    columns: RowColumns, reading: Reading, findings: Findings
) -> tuple[ManyClasses, dict[str, Numbers], Flags | None]:
    """The outcome; each class's scores in its order, or the predicted codes; the unlabelled."""
    reading.refuse("positive_label", because="each class is the positive one in its turn")
    if reading.missing == "adjust":
        raise Unusable("`missing` `adjust` is for two classes. Set `missing` to `drop`.")
    named: list[str] = getattr(reading, "classes", [])
    labels, predictions = columns.by_role["labels"], columns.by_role.get("predictions")
    found = [
        cells.categories(column, "label", most_labels=2 * MOST_CLASSES)
        for column in (labels, predictions)
        if column is not None
    ]
    if predictions is None:
        by_class = _scores_by_class(columns, named, found[0].names)
        names, lacks = list(by_class), "has no score"
    else:
        names, lacks = named or _met([name for own in found for name in own.names]), "is no class"
    _check_classes(names)
    codes = _codes(labels, found[0], names, lacks)
    unlabelled = findings.drop(labels, codes < 0)
    if predictions is None:
        scores = {n: read_scores(c, findings, probabilities=False) for n, c in by_class.items()}
    else:
        scores = {SCORE: _codes(predictions, found[1], names, lacks)}
        findings.drop(predictions, scores[SCORE] < 0)
    return ManyClasses(codes, names), scores, unlabelled


def _met(names: list[str]) -> list[str]:
    """One spelling of each class, sorted as groups are."""
    spellings = {canonical(name): name for name in sorted(names, reverse=True)}
    return sorted((name for value, name in spellings.items() if value not in _MISSING), key=place)


def _check_classes(names: Sequence[str]) -> None:
    if len(names) > MOST_CLASSES:
        raise TooLarge(f"There are {len(names):,} classes, and the limit is {MOST_CLASSES:,}.")
    seen: dict[str, str] = {}
    for name in names:
        if canonical(name) in seen:
            both = listed([seen[canonical(name)], name])
            raise Unusable(f"The classes {both} are one, spelt twice. Give each class once.")
        seen[canonical(name)] = name


def _codes(column: Column, found: cells.Categories, names: list[str], lacks: str) -> Numbers:
    """Each row's index in `names`, or -1 where it is missing."""
    known = {canonical(name): code for code, name in enumerate(names)}
    table = np.full(len(found.names) + 1, -1, np.int16)
    for own, name in enumerate(found.names):
        if canonical(name) in known:
            table[own] = known[canonical(name)]
        elif canonical(name) not in cells.MISSING_SPELLINGS:
            row = column.locate(int((found.codes == own).argmax()))
            raise Unusable(
                f"{column.title} has {quoted(name)} at {row}, which {lacks}. The classes are "
                f"{listed(names)}. Name each as the labels spell it; in a table, with `classes`."
            )
    return table[found.codes]


def _scores_by_class(columns: RowColumns, named: list[str], labels: list[str]) -> dict[str, Column]:
    scores = list(columns.named_scores.values())
    names = named or list(columns.named_scores)
    if vectors := columns.by_role.get("scores"):
        scores = _members(vectors)
        names = named or [str(index) for index in range(len(scores))]
        if not named and not {canonical(name) for name in _met(labels)} <= set(names):
            raise Unusable(
                f"{vectors.title} holds lists, and the labels are not their places, from 0. "
                "Give `classes` in the order of the lists."
            )
    if len(scores) < 2:
        raise Unusable("Give a score for each class, of which there are at least two.")
    if len(names) != len(scores):
        raise Unusable(
            f"`classes` names {len(names):,}, but there are {len(scores):,} scores for each row. "
            "Name one class for each score, in their order."
        )
    _check_classes(names)
    return dict(zip(names, scores, strict=True))


def _members(vectors: Column) -> list[Column]:
    """A column for each place in lists of one length. A null list is missing in all."""
    lengths = np.asarray(pc.list_value_length(vectors.values).fill_null(-1))
    is_present = lengths >= 0
    length = max(int(lengths[is_present.argmax()]), 0) if len(lengths) else 0
    if (is_odd := is_present & (lengths != length)).any():
        row = int(is_odd.argmax())
        raise Unusable(
            f"{vectors.title} has {lengths[row]:,} scores at {vectors.locate(row)}, and "
            f"{length:,} before it. Give each row one score for each class."
        )
    if length > MOST_CLASSES:
        raise TooLarge(f"There are {length:,} classes, and the limit is {MOST_CLASSES:,}.")
    flat: Any = pc.list_flatten(vectors.values)
    by_place = np.full((length, len(lengths)), np.nan)
    by_place.T[is_present] = np.asarray(flat).reshape(np.count_nonzero(is_present), length)
    return [replace(vectors, values=pa.chunked_array([pa.array(own)])) for own in by_place]
