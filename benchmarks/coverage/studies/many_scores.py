"""The tests of `compare-many`."""

import math
from itertools import product

import numpy as np

from benchmarks.coverage.populations import population
from benchmarks.coverage.trials import Test, run
from youden.analyses.compare_many import compare_many
from youden.data.cases import Cases, TwoClasses
from youden.data.dataset import Dataset
from youden.data.submission import Submission

SHAPES = ("normal 1",), ("ratings 1",), ("normal 1", "normal 2", "left-skewed")
SIZES = (20, 20), (40, 80), (25, 250)


def many(generator, chosen, scores, shapes, auc, gain, correlation, sizes):
    """The scores take the shapes in turn. The last is better by `gain`; the first is repeated."""
    positive = np.arange(sum(sizes)) < sizes[0]
    own = generator.normal(size=(scores + 1, len(positive)))
    deviates = math.sqrt(correlation) * own[-1] + math.sqrt(1 - correlation) * own[:-1]
    named = {}
    for index, row in enumerate(deviates):
        people = population(shapes[index % len(shapes)], auc + (gain if index == scores - 1 else 0))
        named[str(index)] = people.scores(row, positive)
    named["repeat"] = named["0"]
    submission = Submission(Dataset("rows", Cases(TwoClasses(positive), named)))
    default, textbook = (
        run(
            compare_many,
            submission,
            "compare-many",
            reference="0",
            ci_method=method,
            **dict(chosen),
        )
        for method in ("auto", "delong")
    )
    omnibus = [result["omnibus"]["p_value"] for result in (default, textbook)]
    if gain:
        return {"Test: many scores differ": Test(*omnibus, is_null_true=False)}
    least = (min(d["p_value_adjusted"] for d in r["differences"]) for r in (default, textbook))
    return {
        "Test: many scores are equal": Test(*omnibus),
        "Test: any adjusted difference of equal scores": Test(*least),
    }


OTHERS = (("measure", "average_precision"),), (("measure", "sensitivity"), ("threshold", 0.5))
STUDIES = {
    "many": (
        many,
        [
            *product([()], (3, 6), SHAPES, (0.75, 0.95), [0], [0.8], SIZES),
            ((), 3, ("normal 2", "left-skewed"), 0.9, 0, 0.8, (25, 250)),
            *product([()], [50], SHAPES[::2], (0.5, 0.9), [0], [0.3], SIZES[::2]),
            *product([()], (3, 6), SHAPES[:1], [0.85], [0.08], [0.8], SIZES),
            *product(OTHERS, [4], SHAPES[:1], [0.85], [0], [0.8], SIZES),
        ],
    ),
}
