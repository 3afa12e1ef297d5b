"""What `suggest` returns, and what passes between its planner and a writer."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, Protocol, TypedDict

from mediadialog.corpus.records import Episode
from mediadialog.retrieval.config import LinkProtocol

Reason = Literal["answer", "unanswered", "notes"]


class Source(TypedDict):
    id: str
    title: str
    passage: str
    date: str | None
    url: str | None


class Suggestion(TypedDict):
    question: str
    type: dict[str, bool]
    kinds: list[str]
    as_requested: bool
    sources: list[Source]
    takes_up: str
    reason: Reason


class Suggestions(TypedDict):
    model: str
    version: str
    protocol: LinkProtocol
    host: str | None
    date: str
    requested: list[str]
    suggestions: list[Suggestion]


class Point(NamedTuple):
    """Words that deserve a question."""

    words: str
    reason: Reason = "answer"
    sources: Sequence[Source] = ()


class Request(NamedTuple):
    point: Point
    kind: Mapping[str, bool]


class Draft(NamedTuple):
    """`likelihood` is the mean log probability of its tokens, or 0 where the writer does not say."""

    text: str
    likelihood: float = 0.0


class Writer(Protocol):
    name: str
    version: str

    def write(self, episode: Episode, requests: Sequence[Request], seed: int) -> list[Draft]:
        """One draft for each request."""
