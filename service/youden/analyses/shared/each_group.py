"""The overall result plus one for each group, where no group's depends on another's."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeAlias, TypeVar

from youden.data.budget import Budget
from youden.data.dataset import Dataset
from youden.data.submission import Submission
from youden.schemas.results import Noted, Reply

OptionsT = TypeVar("OptionsT")
ResultT = TypeVar("ResultT")
Steps: TypeAlias = Iterator[ResultT | None]
"""An analysis that yields None between its parts, as often for any data, and last its result."""
IN_STEP = 32
"""So many groups take each step in turn. With its code still in the cache, that saves up to a
quarter of a small group's time."""


def for_each_group(
    analyse: Callable[[Dataset, OptionsT, Budget], Noted],
) -> Callable[[Submission, OptionsT, Budget], Reply]:
    def one_step(data: Dataset, options: OptionsT, budget: Budget) -> Steps[Noted]:
        yield analyse(data, options, budget)

    return for_groups_in_step(one_step)


def for_groups_in_step(
    analyse: Callable[[Dataset, OptionsT, Budget], Steps[Noted]],
) -> Callable[[Submission, OptionsT, Budget], Reply]:
    def analyse_all(submission: Submission, options: OptionsT, budget: Budget) -> Reply:
        (overall,) = _finished([analyse(submission.overall, options, budget)], budget)
        reply: Reply = dict(overall)
        if submission.groups is not None:
            budget.datasets = 1 + len(submission.groups)  # only now: groups never move the whole
            groups, reply["groups"] = submission.groups.last_pass(), []
            while some := list(islice(groups, IN_STEP)):
                results = _finished([analyse(data, options, budget) for _, data in some], budget)
                reply["groups"] += [
                    {"key": key, "result": result}
                    for (key, _), result in zip(some, results, strict=True)
                ]
        return reply

    return analyse_all


def _finished(analyses: list[Steps[Noted]], budget: Budget) -> list[Noted]:
    results: list[Noted] = []
    while not results:
        for steps in analyses:
            budget.checkpoint()
            if (result := next(steps)) is not None:
                results.append(result)
    return results
