"""What a figure is drawn from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from youden.schemas.results import Reply


@dataclass(frozen=True, slots=True)
class Subject:
    reply: Reply
    options: Any
    backdrop: Reply
    """What the endpoint adds for its figure, such as the curve behind an AUC."""

    @property
    def score_name(self) -> str:
        name = getattr(self.options, "score_column", "score")
        return "Score" if name == "score" else name


def of_each(reply: Reply, pick: Callable[[Reply], Reply]) -> Reply:
    """A reply made of one part of the overall result and of each group's."""
    picked = ((group["key"], pick(group["result"])) for group in reply.get("groups", ()))
    return {**pick(reply), "groups": [{"key": key, "result": part} for key, part in picked if part]}
