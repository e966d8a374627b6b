"""Which of a table's columns a call names, and what each is for."""

from youden.data.budget import Budget
from youden.data.submission import Needs, Submission
from youden.errors import Unusable, quoted
from youden.ingest.columns import Kind
from youden.ingest.formats import read_parts
from youden.ingest.roles import ROLES, RowColumns
from youden.ingest.rows import read_rows
from youden.ingest.sources import Part
from youden.schemas.data import Columns
from youden.schemas.grouping import WINDOW_OPTIONS


def named_columns(
    options: Columns, scores: Kind = "number"
) -> tuple[dict[str, str], dict[str, Kind]]:
    """The column that has each role, and the kind of each column to read."""
    names = {
        role.field: name
        for role in ROLES
        if (name := getattr(options, role.option, None)) is not None
    }
    if "predictions" in names:
        options.refuse("score_column", because="`prediction_column` is given")
        del names["scores"]
    if listed_columns := _score_columns(options):
        if len(set(listed_columns)) < len(listed_columns):
            raise Unusable("`score_columns` names a column twice. Name each once.")
        if "predictions" in names:
            options.refuse("score_columns", because="`prediction_column` is given")
        options.refuse("score_column", because="`score_columns` is given")
        names.pop("scores", None)
    if options.window is None:
        options.refuse("timestamp_column", *WINDOW_OPTIONS, because="no `window` is given")
        del names["timestamps"]
    if "baseline_scores" in names:
        options.refuse("baseline_prediction_column", because="`baseline_score_column` is given")
    if ("split" in names) != (getattr(options, "baseline_value", None) is not None):
        raise Unusable("Give both `split_column` and `baseline_value`, or neither.")
    if "split" in names:
        paired = "baseline_score_column", "baseline_prediction_column"
        options.refuse(*paired, because="`split_column` is given")
    if names["labels"] in (names.get("scores"), *_score_columns(options)):
        raise Unusable(f"The column {quoted(names['labels'])} cannot be both label and score.")

    wanted: dict[str, Kind] = dict.fromkeys(options.group_by, "key")
    kinds = {role.field: role.kind for role in ROLES} | {"scores": scores}
    uses = [(name, kinds[role]) for role, name in names.items()]
    uses += [(name, "number") for name in _score_columns(options)]
    for name, kind in uses:
        wanted[name] = kind if wanted.get(name, kind) == kind else "key"
    return names, wanted


def read_table_data(
    parts: list[Part], options: Columns, needs: Needs, budget: Budget
) -> Submission:
    scores: Kind = "vector" if needs.outcome == "many_classes" else "number"
    names, wanted = named_columns(options, scores)
    # A label column that was named must be there, so that a misspelling is no silent loss.
    may_lack_labels = needs.outcome == "optional" and "label_column" not in options.given()
    optional = {options.label_column} if may_lack_labels else set()
    table = read_parts(parts, wanted, budget, sheet=options.sheet, optional=optional)
    columns = RowColumns(
        {role: table.columns[name] for role, name in names.items() if name in table.columns},
        {name: table.columns[name] for name in _score_columns(options)},
        {name: table.columns[name] for name in options.group_by},
    )
    baseline_value = getattr(options, "baseline_value", None)
    submission = read_rows(columns, options, needs, budget, baseline_value)
    submission.notes += table.notes
    submission.sheet = table.sheet
    return submission


def _score_columns(options: Columns) -> list[str]:
    return getattr(options, "score_columns", [])
