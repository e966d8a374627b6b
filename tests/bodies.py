"""Bodies of any size for any endpoint, made from its example."""

import numpy as np

from youden.analyses.shared.endpoint import Analysis
from youden.engine.catalogue import endpoints
from youden.ingest.roles import ROLES
from youden.stats.measures import MEASURES

OF_ROWS = {e.name: e for e in endpoints() if isinstance(e, Analysis) and "labels" in e.example}
"""Each endpoint of data, by name; `measures` gets rows in place of its example's matrix."""
OF_ROWS["measures"] = next(e for e in endpoints() if e.name == "measures")
SETTINGS = {"region": {"max_fpr": 0.9}, "target": {"target": 0.8}}


def example_of(name):
    if name == "measures":
        return OF_ROWS["auc"].example | {"threshold": 0.5}
    return OF_ROWS[name].example


def takes(name, option):
    return option in OF_ROWS[name].body_model.model_fields


def with_rows(body, change):
    """The body with `change(field, values)` in place of each array of rows, its baseline's too."""
    rows = len(body.get("labels") or body["scores"])

    def changed(field, value):
        if field == "baseline":
            return with_rows(value, change)
        if isinstance(value, dict):
            return {name: changed(field, item) for name, item in value.items()}
        is_of_rows = isinstance(value, list) and len(value) == rows
        return change(field, value) if is_of_rows else value

    return {field: changed(field, value) for field, value in body.items()}


def enlarged(body, rows, seed=0):
    """The example's rows over and over, with scores and times that all differ."""
    generator = np.random.default_rng(seed)

    def repeated(field, values):
        values = np.resize(np.array(values), rows)
        if field.endswith(("scores", "times")):
            return values * generator.uniform(0.5, 1, rows)
        return values

    return with_rows(body, repeated)


def choosing(measure):
    """The options that a measure of the list needs."""
    definition = MEASURES[measure]
    options = {"measure": measure} | (
        {"threshold": 0.5} if definition.reads == "predictions" else {}
    )
    for setting in definition.takes:
        options |= SETTINGS.get(setting, {})
    return options


def as_table(body):
    """The columns of a body of rows, and the options that name them."""
    roles = {role.field: role.option for role in ROLES}
    columns, options = {}, {}
    for field, value in body.items():
        if field in roles:
            columns[field], options[roles[field]] = value, field
        elif isinstance(value, dict):
            columns |= value
            options["group_by" if field == "groups" else "score_columns"] = list(value)
        else:
            options[field] = value
    return columns, options
