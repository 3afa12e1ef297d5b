"""Whether a turn asks something.

The papers go by the question mark. Machine transcripts often have none, and there the word order decides.
The patterns keep to what both Python's and Polars' regular expressions accept.
"""

import re
from collections.abc import Iterable

from mediadialog.corpus.sentences import SHORT_FORM, split_sentences

_AUXILIARY = r"(?:do|does|did|is|are|was|were|can|could|will|would|should|has|have|had)(?:n['’]t)?|won['’]t|can['’]t"
_WH = r"(?:what|how|why|when|where|who|whom|whose|which)"
# Bounded, or a long run of them would be read again from each of its words.
_LEAD_IN = r"(?:(?:so|and|but|well|now|okay|ok|right|then|um|uh|yeah|i mean|you know)[, ]{1,4}){0,4}"
_START = rf"(?:^|[.!:;]\s+|\b(?:so|and|but|well|okay|um|uh|me|mean)[, ]+){_LEAD_IN}"
_SUBJECT = r"(?:you|we|they|he|she|there|i)"
_WH_ORDERS = [
    rf"{_START}{_WH}(?:['’]s| (?:{_AUXILIARY}|about|else|happens|happened next|makes|made))\b",
    rf"{_START}(?:how (?:many |much )?\w+|what (?:kinds? of|sort of) \w+|which \w+) (?:{_AUXILIARY})\b",
    rf"\b(?:what|how|why|where|when) (?:do|does|did|are|would|can|should|will) {_SUBJECT}\b",
]

# An interrogative word, and no sentence's end between it and a question mark.
INTERROGATIVE = rf"\b(?i:{_WH})\b(?:[^.!?]|\.[\w.,]|\. [a-z]|{SHORT_FORM})*\.?\?"
INTERROGATIVE_BY_WORD_ORDER = "(?i)" + "|".join(_WH_ORDERS)
QUESTION_BY_WORD_ORDER = "(?i)" + "|".join(
    [
        rf"(?:^|[.!:;]\s+){_LEAD_IN}(?:(?:is|was|does|isn['’]t) (?:it|that|this)|are (?:these|those))\b",
        rf"{_START}(?:{_AUXILIARY}) (?:{_SUBJECT}|your|anyone|anybody|any)\b",
        rf"{_START}(?:is|does|did|would|will|isn['’]t|doesn['’]t) (?:it|that|this|the)\b",
        *_WH_ORDERS,
        r"\b(?:do|don['’]t|did|would|could) you (?:think|feel|see|have|believe|know|say|tell|ever|want)\b",
    ]
)
_BY_WORD_ORDER = re.compile(QUESTION_BY_WORD_ORDER)
_FEWEST_WORDS = 3


def is_punctuated(texts: Iterable[str]) -> bool:
    """Whether an episode's transcriber used question marks at all."""
    return any("?" in text for text in texts)


def holds_question(text: str, *, punctuated: bool = True) -> bool:
    return "?" in text if punctuated else bool(_BY_WORD_ORDER.search(text))


def is_tag(sentence: str) -> bool:
    """A tag, such as "Right?", makes a question of the sentence before it."""
    return "?" in sentence and len(sentence.split()) < _FEWEST_WORDS and not sentence.lower().startswith(("wh", "how"))


def split_at_question(turn: str) -> tuple[str, str]:
    """What leads up to a turn's last question, which is the one that a labeller types, and the rest."""
    sentences, punctuated = split_sentences(turn), is_punctuated([turn])
    start = max((n for n, text in enumerate(sentences) if holds_question(text, punctuated=punctuated)), default=0)
    if start and is_tag(sentences[start]):
        start -= 1
    return " ".join(sentences[:start]), " ".join(sentences[start:])
