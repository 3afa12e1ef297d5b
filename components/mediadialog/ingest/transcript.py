"""What a reader finds in a file, before anyone is identified."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mediadialog.corpus.records import Heading, Role, SpeakerKind

# Labels in a column are `stated`. A meeting's account names are `exact` too: none is short for another.
# `typed` ones were found in running text.
Labels = Literal["stated", "exact", "typed"]


class Line(NamedTuple):
    """A paragraph, cue or row as found. With no label, it continues the line before."""

    label: str | None
    text: str
    start: float | None = None
    end: float | None = None
    role: Role | None = None
    kind: SpeakerKind | None = None
    seconds: float | None = None  # spoken, where that is less than from start to end


@dataclass(slots=True)
class Removed:
    """What was taken out of a file: how much of each kind, and the first of it."""

    counts: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)

    def add(self, kind: str, text: str, count: int = 1) -> None:
        self.counts[kind] += count
        self.examples.setdefault(kind, text[:200])


class Transcript(NamedTuple):
    """`preamble` is the text above the first speaker, and `billing` the roles that it gives to names."""

    heading: Heading
    lines: list[Line]
    style: str = "a field for the speaker"
    labels: Labels = "stated"
    preamble: str = ""
    billing: Mapping[str, Role] = {}
    removed: Removed | None = None
