"""What `suggest` returns, and what passes between its planner and a writer."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol, TypedDict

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


class Prompt(NamedTuple):
    """`opening` steers the reply, where the writer can be made to begin with it."""

    text: str
    opening: str = ""


class Draft(NamedTuple):
    """A draft with more `merit` is likelier to be worth asking. It is 0 where the writer cannot tell."""

    text: str
    merit: float = 0.0


class Writer(Protocol):
    name: str
    version: str
    drafts_a_point: int  # worth writing, which is more where their merit is well judged

    def write(self, prompts: Sequence[Prompt], seed: int) -> list[Draft]:
        """One draft for each prompt."""
