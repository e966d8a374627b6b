"""The points of a curve: how many a reply gets, and those that a figure draws."""

from youden.data.budget import Cost
from youden.data.dataset import Dataset
from youden.schemas.results import Reply
from youden.stats.arrays import Floats
from youden.stats.core.curve import Curve
from youden.stats.discrimination.binormal import Binormal
from youden.stats.discrimination.precision_recall import precision_at

EVERY_MODEL_POINT = 10_000
"""What `max_points` 0 means for a smooth curve."""
DRAWN_POINTS = 1000
"""More than a figure has pixels across."""


def model_thresholds(model: Binormal, most: int) -> Floats:
    return model.grid(most or EVERY_MODEL_POINT)


def curve_cost(data: Dataset, most: int, sign: int, *, is_smooth: bool = False) -> Cost:
    """Of a curve of at most so many points; 0 for all."""
    if is_smooth or data.form == "binormal":
        return Cost(points=most or EVERY_MODEL_POINT)
    every = data.n_entries(sign) + 1
    return Cost(points=min(most or every, every))


def drawn_curve(data: Dataset, sign: int, prevalence: float | None = None) -> Reply:
    """The empirical `fpr` and `tpr`, from the tally already made; and `precision` if asked."""
    curve = Curve.of(data.tally(sign))
    fpr, tpr = curve.rates(curve.thinned(DRAWN_POINTS))
    points = {"fpr": fpr, "tpr": tpr}
    if prevalence is not None:
        points["precision"] = precision_at(fpr, tpr, prevalence)
    return points
