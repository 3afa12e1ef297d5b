"""A dialog as a generator gets it, and the targets that it is scored on."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mediadialog.corpus.records import Episode, Turn
from mediadialog.corpus.targets import target_turns
from mediadialog.generation.config import GeneratorConfig
from mediadialog.retrieval.links import Link


@dataclass(frozen=True, kw_only=True)
class Dialog:
    id: str
    turns: Sequence[Turn]
    targets: Sequence[int]
    grounding: Sequence[str] = ()


class Target(NamedTuple):
    """Tokens `start` to `end` of one encoded sequence. `bytes` counts its text and one for its end."""

    episode: str
    turn: int
    sequence: int
    start: int
    end: int
    bytes: int
    cut: bool


def grounding_texts(links: Iterable[Link], config: GeneratorConfig) -> list[str]:
    return [link.title if config.grounding == "headlines" else link.passage or link.title for link in links]


def make_dialogs(
    episodes: Iterable[Episode],
    links: Mapping[str, Sequence[Link]],
    config: GeneratorConfig,
    *,
    training: bool = False,
) -> list[Dialog]:
    dialogs = []
    for episode in episodes:
        targets = target_turns(episode.turns)
        if training and config.guest_loss:
            guests = [index for index, turn in enumerate(episode.turns) if index and turn.role == "guest"]
            targets = sorted([*targets, *guests])
        grounding = grounding_texts(links.get(episode.id, ()), config)
        dialogs.append(Dialog(id=episode.id, turns=episode.turns, targets=targets, grounding=grounding))
    return dialogs
