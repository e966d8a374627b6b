"""What a column can be for: the one table of roles, for JSON fields and for tables alike."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from youden.ingest.columns import Column, Kind
from youden.stats.arrays import Numbers


@dataclass(frozen=True, slots=True)
class Role:
    field: str
    """Its name in JSON, and in `RowColumns`."""
    option: str
    """The option that names its column in a table."""
    kind: Kind


ROLES = (
    Role("labels", "label_column", "label"),
    Role("scores", "score_column", "number"),
    Role("predictions", "prediction_column", "label"),
    Role("baseline_scores", "baseline_score_column", "number"),
    Role("baseline_predictions", "baseline_prediction_column", "label"),
    Role("weights", "weight_column", "number"),
    Role("frequencies", "frequency_column", "number"),
    Role("clusters", "cluster_column", "key"),
    Role("timestamps", "timestamp_column", "time"),
    Role("times", "time_column", "number"),
    Role("split", "split_column", "key"),
)
NAMED_SCORES = "named_scores", "class_scores"
"""JSON fields that hold several scores by name. A table lists them in `score_columns`."""
SCORE_FIELDS = "scores", "baseline_scores", "positive_scores", "negative_scores"
"""And those that hold one."""


@dataclass(slots=True)
class RowColumns:
    """Columns of one length."""

    by_role: dict[str, Column]
    named_scores: Mapping[str, Column] = field(default_factory=dict)
    keys: Mapping[str, Column] = field(default_factory=dict)
    cluster_codes: Numbers | None = None
    """Given when another table's clusters must share them."""

    def all(self) -> list[Column]:
        return [*self.by_role.values(), *self.named_scores.values(), *self.keys.values()]
