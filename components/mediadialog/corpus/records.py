"""What the readers produce, and what everything after them works on."""

import datetime
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Role = Literal["host", "guest", "other"]
SpeakerKind = Literal["reporter", "caller", "clip"]
Split = Literal["train", "dev", "test"]
RoleSource = Literal["labels", "given", "inferred", "none"]
DateOrder = Literal["dmy", "mdy"]

SPLITS: tuple[Split, ...] = ("train", "dev", "test")


class Turn(NamedTuple):
    """One speaker's unbroken run, merged from `lines` lines. `seconds` is the time spoken, without the gaps."""

    speaker: str
    role: Role
    text: str
    kind: SpeakerKind | None = None
    start: float | None = None
    end: float | None = None
    lines: int = 1
    seconds: float | None = None


class CastMember(NamedTuple):
    """A person's part in one episode. `doubt` runs from 0, where the file or the user said so, to 1 for a toss-up."""

    speaker: str
    role: Role
    kind: SpeakerKind | None
    turns: int
    reason: str
    doubt: float


def append_turn(turns: list[Turn], turn: Turn) -> None:
    """Adds a turn, joining it to the last one when the speaker has not changed. A clip of them stays apart."""
    if turns and turns[-1].speaker == turn.speaker and (turns[-1].kind == "clip") == (turn.kind == "clip"):
        last = turns.pop()
        seconds = None if last.seconds is None or turn.seconds is None else round(last.seconds + turn.seconds, 3)
        turn = last._replace(
            text=f"{last.text} {turn.text}", end=turn.end, lines=last.lines + turn.lines, seconds=seconds
        )
    turns.append(turn)


@dataclass(slots=True, kw_only=True)
class Heading:
    """What is known of an episode apart from its speech."""

    id: str
    source: str = ""
    date: datetime.date | None = None
    unreadable_date: str | None = None
    program: str | None = None
    title: str | None = None
    url: str | None = None
    split: Split | None = None
    metadata: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True, kw_only=True)
class Episode(Heading):
    turns: list[Turn]
    roles_from: RoleSource = "labels"
    cast: list[CastMember] = field(default_factory=list)

    @property
    def host(self) -> str | None:
        """The host with the most turns."""
        counts = Counter(turn.speaker for turn in self.turns if turn.role == "host")
        return counts.most_common(1)[0][0] if counts else None

    @property
    def two_party(self) -> bool:
        """One host, one guest and no tape. Speech that the source left unattributed is no party."""
        parties = {(turn.speaker, turn.role) for turn in self.turns if turn.role != "other" or turn.kind}
        return sorted(role for _, role in parties) == ["guest", "host"]


class Article(NamedTuple):
    id: str
    title: str
    text: str
    date: datetime.date | None
    url: str | None = None
    source: str = ""
    byline: str = ""
