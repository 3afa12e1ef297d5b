"""Kinds of question: as stored by the label stage, and as words that a generator can be asked for."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from mediadialog.corpus.splits import stable_fraction
from mediadialog.discourse.attributes import kinds_among
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.outputs import read_json
from mediadialog.workspace.tables import read_records

QuestionKind = Mapping[str, bool]
STATEMENT, LEAD_IN, QUESTION = "statement", "lead-in", "question"
_OPPOSITES = {"polar": "open", "subjective": "factual", "combative": "friendly"}


class QuestionTypes(NamedTuple):
    attributes: list[str]
    by_episode: dict[str, dict[int, QuestionKind]]


def read_question_types(folder: Path) -> QuestionTypes:
    """The constant file data/none stands for no labels."""
    if folder.is_file():
        return QuestionTypes([], {})
    types = QuestionTypes(kinds_among(read_json(folder / "summary.json")["thresholds"]), {})
    for row in read_records(folder / "questions.parquet", ["episode", "turn", *types.attributes]):
        episode, turn = row.pop("episode"), row.pop("turn")
        types.by_episode.setdefault(episode, {})[turn] = row
    return types


def kind_word(attribute: str, holds: bool) -> str:
    return attribute if holds else _OPPOSITES.get(attribute, f"not-{attribute}")


def parse_kind(words: Iterable[str], attributes: Iterable[str]) -> QuestionKind:
    """From words such as `open` and `combative`, in the attributes' order."""
    meanings = {kind_word(attribute, holds): (attribute, holds) for attribute in attributes for holds in (True, False)}
    wanted = {word.strip().lower() for word in words}
    if unknown := wanted - meanings.keys():
        raise InputError(f"There is no kind of question '{min(unknown)}'. Choose from {', '.join(meanings)}.")
    kind = dict(meaning for word, meaning in meanings.items() if word in wanted)
    if len(kind) < len(wanted):
        raise InputError(f"A question cannot be {' and '.join(sorted(wanted))} at once. Drop one of the opposites.")
    return kind


def request_for(kind: QuestionKind) -> str:
    return ", ".join([QUESTION, *(kind_word(attribute, holds) for attribute, holds in kind.items())])


def training_requests(
    episode: str, targets: Iterable[int], types: Mapping[int, QuestionKind], seed: int
) -> dict[int, str]:
    """Half of the targets get none, so that the model also works unasked. The rest name some of their attributes.

    Statements are marked too. If only questions were, an unmarked turn would more often be a statement.
    """
    requests = {}
    for turn in targets:
        if stable_fraction(seed, episode, turn) < 0.5:
            named = {
                a: holds for a, holds in types.get(turn, {}).items() if stable_fraction(seed, episode, turn, a) < 0.7
            }
            requests[turn] = request_for(named) if turn in types else STATEMENT
    return requests
