"""Telling `Name:` from a sentence that happens to have a colon."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mediadialog.ingest.dates import read_seconds
from mediadialog.ingest.speakers.labels import ROLE_WORDS, is_in_capitals, read_label

CLOCK = r"\d{1,3}:\d{1,2}(?::\d{1,2})?(?:[.,]\d+)?"

_STAMP = rf"[\[(]?({CLOCK})(?: ?[-–] ?{CLOCK})?[\])]?"
_LABELLED = re.compile(
    rf"(?:{_STAMP}\s*[-–]?\s*)?(?:>>\s*|[-*>]\s+)?(\*\*|__|\*|)"
    rf"((?:\+\d|[^\W_])(?:[^:：()\[\]?!*]|\([^():]{{1,150}}\)){{0,80}}?)\2?(?:\s*{_STAMP})?\2?\s?[:：](?!//|\d\d)\2?"
    rf"\s*(?:[\[(]({CLOCK})[\])]\s*)?(.*)",
    re.DOTALL,
)
_PARTICLES = frozenset({"al", "bin", "da", "de", "del", "der", "di", "du", "el", "la", "le", "van", "von", "y"})
_NOT_NAMES = frozenset(
    """actually also and anyway basically but caution correction deadline disclaimer edit example finally first here's
    honestly however i importantly it lastly like listen look meanwhile my next no note notes now ok okay one plan plus
    ps quote remember say second see so source summary the then third this three tip todo transcript two update warning
    we well yeah yes you""".split()  # noqa: SIM905
)


class Labelled(NamedTuple):
    label: str | None
    text: str
    start: float | None = None


def split_labels(paragraphs: Sequence[str]) -> list[Labelled]:
    """Each paragraph's label, if it has one. An unlikely name counts when it comes back."""
    matches = [_LABELLED.fullmatch(text) if ":" in text[:260] or "：" in text[:260] else None for text in paragraphs]
    uses = Counter(match[3].strip().casefold() for match in matches if match)
    labels = {match[3].strip() for match in matches if match}
    names = {label for label in labels if _looks_like_name(label)}
    # Where nearly every paragraph has a label, an odd one is an account's name, such as `bob's iPhone`.
    first = next((index for index, match in enumerate(matches) if match), 0)
    trusting = not names or sum(map(bool, matches)) >= 0.8 * len(matches[first:])
    names |= {
        label
        for label in labels
        if len(label.split()) <= (5 if label.startswith("+") else 3)
        and label.split()[0].lower().strip(",") not in _NOT_NAMES
        and (trusting or uses[label.casefold()] > 1)
    }
    names |= {label for label in labels if " " in label and label.istitle() and uses[label.casefold()] > 1}
    return [
        Labelled(match[3].strip(), match[6], read_seconds(match[1] or match[4] or match[5]))
        if match and (match[3].strip() in names or match[2] or match[1])
        else Labelled(None, text)
        for text, match in zip(paragraphs, matches, strict=True)
    ]


def _looks_like_name(text: str) -> bool:
    label = read_label(text)
    words = label.name.split()
    if text == "I" or text.lower() in ROLE_WORDS or (label.role and len(words) <= 5):
        return True
    if not 0 < len(words) <= 6 or words[0].lower().strip(",") in _NOT_NAMES or words[0].isdigit():
        return is_in_capitals(text) and len(words) > 1 and words[0].lower() in ("the", "i")
    return not words[0].islower() and all(not word.islower() or word in _PARTICLES for word in words)
