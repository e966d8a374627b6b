"""One measure across groups."""

import math
from itertools import product

import numpy as np
import pyarrow as pa
from scipy.special import chdtrc, ndtri

from benchmarks.coverage.trials import Test, judged
from youden.data.budget import Budget
from youden.engine.catalogue import endpoint
from youden.engine.run import run
from youden.ingest.sources import Fields
from youden.schemas.fields import JsonArray

LAYOUTS = {
    "2 of 25": [25] * 2,
    "10 and 500": [10, 500],
    "4 of 100": [100] * 4,
    "5 of 10 to 400": [10, 20, 50, 100, 400],
    "12 of 15": [15] * 12,
    "25 of 5 to 200": [5, 10, 20, 50, 200] * 5,
}
"""The positives in each group, which has twice as many negatives."""
DESIGNS = "plain", "weights", "shared clusters"


def scored(generator, positive, truth, measure, spread=1.0, noise=None):
    """Scores whose AUC, or whose sensitivity at 0, is each row's `truth`."""
    noise = generator.normal(size=len(positive)) if noise is None else noise
    shift = ndtri(truth) * (np.hypot(1, spread) if measure == "auc" else spread)
    return np.where(positive, shift + spread * noise, noise)


def compared(measure, group, columns, **chosen):
    def array(values):
        return JsonArray(pa.chunked_array([values]))

    fields = {name: array(values) for name, values in columns.items()} | chosen
    fields |= {"groups": {"g": array(group)}, "measure": measure}
    if measure != "auc":
        fields["threshold"] = 0.0
    return run(endpoint("compare-groups"), Fields(fields), Budget()).reply


def cochran(groups):
    """The textbook's test, which weights each group by its own variance."""
    values, errors = np.array(
        [(g["estimate"].value, g["estimate"].standard_error) for g in groups]
    ).T
    weights = 1 / np.maximum(errors, 1e-6) ** 2
    return chdtrc(len(values) - 1, weights @ (values - np.average(values, weights=weights)) ** 2)


def few_groups(generator, measure, best, drop, layout, design):
    """The second group is worse by `drop`. Every other group's positives are twice as spread."""
    sizes = np.array(LAYOUTS[layout])
    truths = np.full(len(sizes), best)
    truths[1] -= drop
    group = np.arange(len(sizes)).repeat(3 * sizes)
    place = np.concatenate([np.arange(3 * size) for size in sizes])
    columns, noise = {"labels": place % 3 == 0}, generator.normal(size=len(group))
    if design == "weights":
        columns["weights"] = generator.lognormal(0, 0.7, len(group))
    elif design == "shared clusters":  # a patient has two rows in each group that is large enough
        columns["clusters"] = clusters = place // 6 * 3 + place % 3
        noise = (noise + generator.normal(size=place.max() + 1)[clusters]) / math.sqrt(2)
    spread = 1.0 + group % 2
    columns["scores"] = scored(generator, columns["labels"], truths[group], measure, spread, noise)
    reply, case = compared(measure, group, columns), "unequal" if drop else "equal"
    adjusted = [one["p_value_adjusted"] for one in reply["groups"]]
    return {
        "Mean of groups": judged(reply["mean"], truths.mean()),
        f"Gap of {case} groups": judged(reply["gap"], drop),
        f"Ratio of {case} groups": judged(reply["ratio"], truths[1] / best),
        "Test: all groups are equal": Test(reply["p_value"], cochran(reply["groups"]), not drop),
        "Test: no group differs from the rest": Test(np.nanmin(adjusted), math.nan, not drop),
    }


def many_groups(generator, measure, best, scatter, users, rows, average):
    """Users of `rows` rows on average, whose own values lie up to `scatter` from `best`."""
    group = np.arange(users).repeat(generator.geometric(1 / rows, users))
    truths = best + generator.uniform(-scatter, scatter, users)
    labels = generator.random(len(group)) < 0.3
    scores = scored(generator, labels, truths[group], measure, 1.0 + group % 2)
    columns = {"labels": labels, "scores": scores}
    reply = compared(measure, group, columns, list_groups=False, average=average)
    found = {
        "Mean of many small groups": judged(reply["mean"], best),
        "Test: many small groups are equal": Test(reply["p_value"], math.nan, not scatter),
    }
    return found if scatter else found | {"Gap of many equal groups": judged(reply["gap"], 0.0)}


MEASURES = "auc", "sensitivity"
STUDIES = {
    "few groups": (few_groups, product(MEASURES, (0.75, 0.95), (0, 0.15), LAYOUTS, DESIGNS)),
    "many groups": (
        many_groups,
        [
            (measure, *truth, *layout)
            for measure, truth, layout in product(
                MEASURES,
                ((0.7, 0), (0.97, 0), (0.75, 0.2)),
                ((60, 8, "equal"), (3000, 4, "rows"), (3000, 30, "equal")),
            )
        ],
    ),
}
