"""A dialog as a generator gets it, and the targets that it is scored on."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from mediadialog.corpus.questions import split_at_question
from mediadialog.corpus.records import Episode, Turn
from mediadialog.corpus.splits import stable_fraction
from mediadialog.corpus.targets import target_turns
from mediadialog.generation.config import GeneratorConfig
from mediadialog.generation.kinds import LEAD_IN, QuestionKind, QuestionTypes, training_requests
from mediadialog.retrieval.links import Link


@dataclass(frozen=True, kw_only=True)
class Dialog:
    """By turn, `requests` are shown to the model, and `types` are only ever labels for a loss."""

    id: str
    turns: Sequence[Turn]
    targets: Sequence[int]
    grounding: Sequence[str] = ()
    requests: Mapping[int, str] = field(default_factory=dict)
    types: Mapping[int, QuestionKind] = field(default_factory=dict)


class Target(NamedTuple):
    """Tokens `start` to `end` of one encoded sequence. `bytes` counts its text and one for its end."""

    episode: str
    turn: int
    sequence: int
    start: int
    end: int
    bytes: int
    cut: bool


def some_dialogs(dialogs: Sequence[Dialog], count: int | None) -> list[Dialog]:
    """The same ones for every generator."""
    return sorted(dialogs, key=lambda dialog: stable_fraction("generate", dialog.id))[:count]


def grounding_texts(links: Iterable[Link], config: GeneratorConfig) -> list[str]:
    return [link.title if config.grounding == "headlines" else link.passage or link.title for link in links]


def make_dialogs(
    episodes: Iterable[Episode],
    links: Mapping[str, Sequence[Link]],
    config: GeneratorConfig,
    types: QuestionTypes | None = None,
    *,
    training: bool = False,
) -> list[Dialog]:
    """Only in `training` are guests' turns targets, or kinds of question given away."""
    dialogs = []
    for episode in episodes:
        targets, kinds = target_turns(episode.turns), types.by_episode.get(episode.id, {}) if types else {}
        requests = training_requests(episode.id, targets, kinds, config.seed) if training and config.requests else {}
        if training and config.guest_loss:
            guests = [index for index, turn in enumerate(episode.turns) if index and turn.role == "guest"]
            targets = sorted([*targets, *guests])
        grounding = grounding_texts(links.get(episode.id, ()), config)
        dialog = Dialog(
            id=episode.id, turns=episode.turns, targets=targets, grounding=grounding, requests=requests, types=kinds
        )
        dialogs.append(_with_lead_ins(dialog) if requests else dialog)
    return dialogs


def _with_lead_ins(dialog: Dialog) -> Dialog:
    """A requested question's preamble becomes a turn of its own, so that the cue stands right before the question."""
    turns, places, lead_ins = list[Turn](), list[int](), dict[int, str]()
    for index, turn in enumerate(dialog.turns):
        requested = index in dialog.requests and index in dialog.types
        preamble, rest = split_at_question(turn.text) if requested else ("", turn.text)
        if preamble:
            lead_ins[len(turns)] = LEAD_IN
            turns.append(turn._replace(text=preamble))
        places.append(len(turns))
        turns.append(turn._replace(text=rest))
    return replace(
        dialog,
        turns=turns,
        targets=sorted([*lead_ins, *(places[index] for index in dialog.targets)]),
        requests=lead_ins | {places[index]: request for index, request in dialog.requests.items()},
        types={places[index]: kind for index, kind in dialog.types.items()},
    )
