"""Calls that run in this process, where no limit binds them."""

from functools import partial
from typing import Any

from youden.analyses.shared.endpoint import Endpoint
from youden.data.budget import Budget
from youden.engine.output import written
from youden.engine.run import Answer, run
from youden.engine.serialization import as_parsed
from youden.ingest.sources import Source
from youden.python.calls import Calls
from youden.python.result import Result


class Local(Calls):
    """The functions of the `youden` package are this class's methods."""

    def answer(self, endpoint: Endpoint[Any], source: Source) -> Result:
        return result_of(run(endpoint, source, Budget()))


def result_of(answer: Answer) -> Result:
    """The engine's answer as a caller gets it."""
    draw = partial(written, answer, budget=Budget())
    return Result(answer.endpoint.name, as_parsed(answer.reply), draw)


LOCAL = Local()
