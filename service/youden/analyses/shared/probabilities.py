"""Scores as probabilities, for the analyses that need them to be."""

from youden.data.dataset import Dataset
from youden.errors import Unusable
from youden.stats.calibration.losses import ClassSums
from youden.stats.summary.summary import Label, Summary


def probabilities(data: Dataset) -> Dataset:
    """Rows were checked as they were read. Bins can only be checked here."""
    found = data.as_probabilities()
    if found is None:
        raise Unusable("Some scores lie outside 0 to 1, but here they must be probabilities.")
    return found


def class_sums(data: Dataset) -> ClassSums:
    """What a summary kept of its scores before it binned them."""
    if not isinstance(data.source, Summary):
        return None, None
    return data.source.sums[Label.POSITIVE], data.source.sums[Label.NEGATIVE]
