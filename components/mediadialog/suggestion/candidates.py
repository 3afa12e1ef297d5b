"""Drafts that passed the checks, with their kinds by the labeller, and the order in which they are suggested."""

from collections.abc import Sequence
from typing import NamedTuple

from mediadialog.corpus.records import Episode
from mediadialog.discourse.labeller import Labeller
from mediadialog.discourse.records import Exchange
from mediadialog.generation.kinds import QuestionKind, kind_word
from mediadialog.suggestion.checks import as_question, distinct, in_hosts_voice, invented
from mediadialog.suggestion.records import Draft, Point, Suggestion
from mediadialog.suggestion.scene import scene_of, spoken_in, statements_in
from mediadialog.suggestion.words import overlap, stem, subjects_in, words_in

_SAME_SUBJECTS = 0.5
_SAME_POINT, _SAME_OPENING = 0.08, 0.04  # taken off a draft's merit


class Candidate(NamedTuple):
    suggestion: Suggestion
    merit: float


def described(
    questions: Sequence[str], points: Sequence[Point], history: str, kind: QuestionKind, labeller: Labeller
) -> list[Suggestion]:
    labels = labeller.columns([Exchange(history, question) for question in questions])
    types = [{name: bool(labels[name][row]) for name in labeller.card.kinds} for row in range(len(questions))]
    return [
        Suggestion(
            question=question,
            type=found,
            kinds=[kind_word(*pair) for pair in found.items()],
            as_requested=kind.items() <= found.items(),
            sources=list(point.sources),
            takes_up=point.words,
            reason=point.reason,
        )
        for question, point, found in zip(questions, points, types, strict=True)
    ]


class Pool:
    """The candidates for one moment of an interview."""

    def __init__(self, episode: Episode, kind: QuestionKind, labeller: Labeller) -> None:
        self._kind, self._labeller, self._history = kind, labeller, episode.turns[-1].text
        self._known = {stem(word) for turn in episode.turns for word in words_in(f"{turn.speaker} {turn.text}")}
        self._asked = [text for turn in episode.turns if turn.role == "host" for text in statements_in(turn.text)]
        scene = scene_of(episode.turns)
        self._recent = subjects_in(spoken_in(scene))
        self._answers = [Point(statement) for line in scene[::-1] if not line.by_host for statement in line.statements]
        self.waiting: list[Candidate] = []
        self.taken: list[Suggestion] = []

    def add(self, drafts: Sequence[Draft], points: Sequence[Point]) -> None:
        fit = {
            question: (draft, self._taken_up(question, point))
            for draft, point in zip(drafts, points, strict=True)
            if (question := as_question(draft.text)) and self._passes(question, point)
        }
        suggestions = described(
            list(fit), [point for _, point in fit.values()], self._history, self._kind, self._labeller
        )
        self.waiting += [
            Candidate(suggestion, draft.merit) for suggestion, (draft, _) in zip(suggestions, fit.values(), strict=True)
        ]

    def take(self, *, as_requested: bool = True) -> Suggestion | None:
        """The best one, counting against each what it has in common with those taken."""
        taken = [suggestion["question"] for suggestion in self.taken]
        self.waiting = [c for c in self.waiting if _is_another(c.suggestion["question"], taken)]
        fitting = [c for c in self.waiting if c.suggestion["as_requested"] or not as_requested]
        if not fitting:
            return None
        self.taken.append(max(fitting, key=lambda c: c.merit - self._sameness(c.suggestion)).suggestion)
        return self.taken[-1]

    def _passes(self, question: str, point: Point) -> bool:
        known = self._known | {stem(word) for word in words_in(point.words)}
        # A question from the notes must use what only its source says.
        wanted = subjects_in(point.words) - self._recent if point.reason == "notes" else self._recent
        return (
            in_hosts_voice(question)
            and not invented(question, known)
            and bool(subjects_in(question) & wanted or not wanted)
            and bool(distinct([question], self._asked))
        )

    def _taken_up(self, question: str, planned: Point) -> Point:
        """The model may stray from its point to other words nearby."""
        subjects = subjects_in(question)
        if subjects & subjects_in(planned.words):
            return planned
        return max([planned, *self._answers], key=lambda point: len(subjects & subjects_in(point.words)))

    def _sameness(self, suggestion: Suggestion) -> float:
        return sum(
            _SAME_POINT * (other["takes_up"] == suggestion["takes_up"])
            + _SAME_OPENING * (other["question"].split()[:2] == suggestion["question"].split()[:2])
            for other in self.taken
        )


def _is_another(question: str, taken: Sequence[str]) -> bool:
    subjects = subjects_in(question)
    return bool(distinct([question], taken)) and all(overlap(subjects, subjects_in(t)) < _SAME_SUBJECTS for t in taken)
