"""What deserves a question: a claim in the last answer, a question that was dodged, or a point in the notes."""

import math
from collections.abc import Sequence

from mediadialog.corpus.records import Episode
from mediadialog.discourse.labeller import Labeller
from mediadialog.discourse.records import Exchange
from mediadialog.suggestion.records import Point, Source
from mediadialog.suggestion.scene import Line, scene_of, statements_in
from mediadialog.suggestion.words import subjects_in

_FEWEST_SUBJECTS = 2
_NOTES_TAKEN = 2


def points_for(episode: Episode, sources: Sequence[Source], labeller: Labeller) -> list[Point]:
    """Best first. `sources` are passages that have not come up, also best first."""
    claims = _claims(scene_of(episode.turns))
    notes = [Point(source["passage"], "notes", [source]) for source in sources]
    return [*claims[:1], *_dodged(episode, labeller), *notes[:_NOTES_TAKEN], *claims[1:], *notes[_NOTES_TAKEN:]]


def _claims(scene: Sequence[Line]) -> list[Point]:
    """The last answer's, and then earlier ones. With no answer yet, the host's own words give the subject."""
    lines = [line for line in scene if not line.by_host] or scene
    ranked = [statement for line in reversed(lines) for statement in _by_worth(line.statements)]
    solid = [statement for statement in ranked if len(subjects_in(statement)) >= _FEWEST_SUBJECTS]
    return [Point(statement) for statement in dict.fromkeys(solid or ranked)]


def _by_worth(statements: Sequence[str]) -> list[str]:
    """An answer's first words restate the question, and its last are often the loose end."""

    def worth(statement: str) -> float:
        place = 0.3 * (statement == statements[-1]) - 0.35 * (statement == statements[0])
        return math.log1p(len(subjects_in(statement))) + place - 0.2 * statement.endswith("?")

    return sorted(statements, key=worth, reverse=True)


def _dodged(episode: Episode, labeller: Labeller) -> list[Point]:
    if [turn.role == "host" for turn in episode.turns[-2:]] != [True, False]:
        return []
    history, question, answer = ["", *(turn.text for turn in episode.turns[-3:])][-3:]
    found, statements = labeller.columns([Exchange(history, question, answer)]), statements_in(question)
    if not (statements and found["asks"][0] and found["answered"][0] == "no"):
        return []
    return [Point(([text for text in statements if "?" in text] or statements)[-1], "unanswered")]
