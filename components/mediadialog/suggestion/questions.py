"""Turning sampled replies into distinct, complete questions."""

import re
from collections.abc import Iterable, Sequence

_FEWEST_WORDS = 3
_MOST_OVERLAP = 0.6


def as_question(reply: str) -> str | None:
    """The reply up to its last question mark. None when it asks nothing, or goes round in circles."""
    question = reply[: reply.rfind("?") + 1].strip()
    words = _words(question)
    phrases = list(zip(words, words[1:], words[2:], words[3:], strict=False))
    if len(words) < _FEWEST_WORDS or len(set(phrases)) < len(phrases) or "\ufffd" in question:
        return None
    return question + '"' * (question.count('"') % 2)


def distinct(questions: Iterable[str], already: Sequence[str]) -> list[str]:
    """Those that share most of their words with no earlier one, and with nothing in `already`."""
    seen, kept = [set(_words(text)) for text in already], []
    for question in questions:
        words = set(_words(question))
        if all(len(words & other) < _MOST_OVERLAP * len(words | other) for other in seen):
            seen.append(words)
            kept.append(question)
    return kept


def _words(text: str) -> list[str]:
    return re.findall(r"[\w']+", text.lower())
