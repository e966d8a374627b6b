"""What an endpoint is: all that the engine and the doors know of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, NotRequired, TypeVar

from pydantic import create_model
from typing_extensions import TypedDict

from youden.caching import cached_property
from youden.data.budget import Budget, Cost
from youden.data.dataset import Dataset
from youden.data.grouping import Key
from youden.data.submission import Needs, Submission
from youden.ingest.sources import Part
from youden.schemas.data import Columns, Data
from youden.schemas.fields import Request
from youden.schemas.results import Noted, Reply

OptionsT = TypeVar("OptionsT", bound=Request)
ROWS: dict[str, Any] = {
    "labels": [0, 0, 0, 1, 0, 1, 0, 1, 1, 1],
    "scores": [0.05, 0.1, 0.25, 0.35, 0.4, 0.55, 0.6, 0.7, 0.85, 0.95],
}
"""For examples."""


@dataclass(frozen=True, kw_only=True)
class Endpoint(Generic[OptionsT]):
    name: str
    summary: str
    example: dict[str, Any]
    """A JSON body, which the docs show and the tests send through every door."""
    options: type[OptionsT]
    result: type

    @property
    def title(self) -> str:
        return self.name.title().replace("-", "")

    @property
    def body_model(self) -> type[Request] | None:
        """A JSON body: the options, beside any data. None if it takes only tables."""
        return self.options

    @property
    def query_model(self) -> type[Request] | None:
        """What goes with a table: the options, and its columns' names. None if it takes none."""
        return None

    @property
    def reply(self) -> type:
        """The result, with whatever the engine adds to it."""
        return self.result


@dataclass(frozen=True, kw_only=True)
class Calculation(Endpoint[OptionsT]):
    """An endpoint that takes a few numbers."""

    calculate: Callable[[OptionsT, Budget], Noted]
    backdrop: Callable[[Reply, OptionsT], Reply] | None = None
    """What its figure draws that its reply lacks."""


@dataclass(frozen=True, kw_only=True)
class Inspection(Endpoint[OptionsT]):
    """An endpoint that looks at a table itself, not at cases."""

    inspect: Callable[[list[Part], OptionsT, Budget], Noted]

    @property
    def body_model(self) -> None:
        return None

    @property
    def query_model(self) -> type[Request]:
        return self.options


@dataclass(frozen=True, kw_only=True)
class Analysis(Endpoint[OptionsT]):
    """An endpoint that takes data."""

    analyse: Callable[[Submission, OptionsT, Budget], Reply]
    needs: Callable[[OptionsT], Needs] = lambda options: Needs()
    cost: Callable[[Dataset, OptionsT], Cost] | None = None
    """Of one dataset. All are added up and checked against the limits before any work starts."""
    backdrop: Callable[[Reply, OptionsT, Submission], Reply] | None = None
    """What its figure draws that its reply lacks."""
    data: type[Data] = Data
    columns: type[Columns] = Columns
    repeats_for_groups: bool = True
    """Whether `groups` holds a result of the same shape for each group."""

    @cached_property
    def body_model(self) -> type[Request]:
        return self._with_options("Request", self.data)

    @cached_property
    def query_model(self) -> type[Request]:
        return self._with_options("Query", self.columns)

    @cached_property
    def reply(self) -> type:
        typed_dict: Any = TypedDict
        added: dict[str, Any] = {"sheet": NotRequired[str]}
        if self.repeats_for_groups:
            group = typed_dict(f"{self.title}Group", {"key": Key, "result": self.result})
            added["groups"] = NotRequired[list[group]]  # type: ignore[valid-type]
        bases = self.result, typed_dict("Added", added)
        return type(self.result)(f"{self.title}Response", bases, {})

    def _with_options(self, suffix: str, base: type[Request]) -> type[Request]:
        bases = self.options, base
        return create_model(self.title + suffix, __base__=bases, __doc__=base.__doc__)
