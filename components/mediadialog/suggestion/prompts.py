"""What an instruction-tuned model is told. The shipped adapter learned these very words."""

from collections.abc import Sequence

from mediadialog.generation.kinds import QuestionKind, kind_word
from mediadialog.suggestion.records import Point, Prompt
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


def prompt_for(scene: Sequence[Line], point: Point, kind: QuestionKind, draw: int = 0) -> Prompt:
    """What prompts have in common comes first, so that it is read once. `draw` chooses among the openings."""
    words = [kind_word(attribute, holds) for attribute, holds in sorted(kind.items())]
    cues = ", ".join(_CUES.get(word, word) for word in words) or "any"
    lines = [_TASK, "", *map(str, scene), "", f'{_LEADS[point.reason]}: "{point.words}"', f"Kind: {cues}"]
    steerable = set(words) & set().union(*_OPENINGS.values())
    openings = [opening for opening, kinds in _OPENINGS.items() if steerable <= kinds]
    return Prompt("\n".join(lines), openings[draw % len(openings)])


def is_over(reply: str) -> bool:
    return "?" in reply or "\n" in reply.lstrip()
