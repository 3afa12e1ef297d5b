"""What an instruction-tuned model is told. The shipped adapter learned these very words."""

from collections.abc import Sequence

from mediadialog.generation.kinds import QuestionKind, kind_word
from mediadialog.suggestion.records import Request
from mediadialog.suggestion.scene import Line

TEMPERATURE, TOP_K, MOST_TOKENS = 0.6, 12, 48

_TASK = "Write one short, specific question that the host could ask the guest next. Reply with the question alone."
_LEADS = {"answer": "Take up", "unanswered": "The guest did not answer", "notes": "Bring in this from the host's notes"}
_CUES = {"polar": "yes-or-no", "subjective": "opinion", "combative": "challenging"}

# The first words that suit each kind, for a model that has not learned the cues.
_OPENINGS = {
    "What": {"open", "factual", "friendly"},
    "How did": {"open", "factual", "friendly"},
    "Why do you think": {"open", "subjective", "friendly"},
    "What do you think": {"open", "subjective", "friendly"},
    "Did you": {"polar", "factual", "friendly"},
    "Have you": {"polar", "factual", "friendly"},
    "Do you think": {"polar", "subjective", "friendly"},
    "But isn't": {"polar", "subjective", "combative"},
    "But didn't": {"polar", "factual", "combative"},
    "But why should": {"open", "subjective", "combative"},
    "But what evidence": {"open", "factual", "combative"},
}


def prompt_for(scene: Sequence[Line], request: Request) -> str:
    """What requests have in common comes first, so that it is read once."""
    lines = [_TASK, "", *map(str, scene), "", f'{_LEADS[request.point.reason]}: "{request.point.words}"']
    cues = [_CUES.get(word, word) for word in _words(request.kind)]
    return "\n".join([*lines, f"Kind: {', '.join(cues) or 'any'}"])


def opening_for(kind: QuestionKind, draw: int) -> str:
    wanted = set(_words(kind)) & set().union(*_OPENINGS.values())
    fitting = [opening for opening, kinds in _OPENINGS.items() if wanted <= kinds]
    return fitting[draw % len(fitting)]


def is_over(reply: str) -> bool:
    return "?" in reply or "\n" in reply.lstrip()


def _words(kind: QuestionKind) -> list[str]:
    return [kind_word(attribute, holds) for attribute, holds in sorted(kind.items())]
