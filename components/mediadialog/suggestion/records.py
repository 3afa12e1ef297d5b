"""What `suggest` returns."""

from typing import TypedDict

from mediadialog.retrieval.config import LinkProtocol


class Source(TypedDict):
    id: str
    title: str
    passage: str
    date: str
    url: str | None


class Suggestion(TypedDict):
    question: str
    type: dict[str, bool]
    kinds: list[str]
    as_requested: bool
    sources: list[Source]


class Suggestions(TypedDict):
    model: str
    version: str
    protocol: LinkProtocol
    host: str | None
    date: str
    requested: list[str]
    suggestions: list[Suggestion]
