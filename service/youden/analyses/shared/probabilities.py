"""Scores as probabilities, for the analyses that need them to be."""

from youden.data.dataset import Dataset
from youden.errors import Unusable


def probabilities(data: Dataset) -> Dataset:
    """Rows were checked as they were read. Bins can only be checked here."""
    found = data.as_probabilities()
    if found is None:
        raise Unusable("Some scores lie outside 0 to 1, but here they must be probabilities.")
    return found
