"""`youden summaries` of files too large to hold, with a progress bar."""

import sys
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from youden.cli.inputs import NOUN, STANDARD_INPUT, Inputs
from youden.engine.streaming import summarise_files
from youden.engine.validation import from_text
from youden.ingest.sources import Parts
from youden.python.files import listed_files
from youden.python.local import result_of
from youden.python.result import Result
from youden.schemas.data import Columns

SECONDS_BEFORE_BAR = 0.5


def streamed(inputs: Inputs) -> Result | None:
    """None unless the inputs are tables on disk, which can be read twice."""
    if not inputs.paths or STANDARD_INPUT in inputs.paths:
        return None
    files = listed_files(inputs.paths)
    if not all(path.is_file() for path, _ in files) or not isinstance(inputs.source(), Parts):
        return None
    return None
