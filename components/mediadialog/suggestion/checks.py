"""What a draft must be before it is suggested: whole, in the host's voice, new, and free of invented facts."""

import re
from collections.abc import Iterable, Sequence

from mediadialog.suggestion.words import is_common, overlap, stem, words_in

_FEWEST_WORDS = 3
_MOST_OVERLAP = 0.6
_WRAPPING = re.compile(r"""^(?:[\s*"“-]|\d\.\s|(?:Host|Question):)+""")
_OTHER_VOICE = re.compile(r"\b(?:I|[Mm]y|[Tt]he (?:guest|host|speaker|interview(?:er|ee))|Guest|Host|Kind)\b")
_QUOTED = re.compile(r'["“][^"”]*["”]')
_NUMBER = re.compile(
    r"\d.*|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|(?:hundred|thousand|million|billion|trillion|dozen)s?|half|doubled?|tripled?"
)
_SENTENCE_START = re.compile(r"""(?:^|[.?!:]["”]?\s+)["“]?[^\W\d_]+(?!['’]s|\w)""")


def as_question(reply: str) -> str | None:
    """The reply up to its last question mark. None when it asks nothing, or goes round in circles."""
    question = _WRAPPING.sub("", " ".join(reply[: reply.rfind("?") + 1].split()))
    words = words_in(question.lower())
    phrases = list(zip(words, words[1:], words[2:], words[3:], strict=False))
    if len(words) < _FEWEST_WORDS or len(set(phrases)) < len(phrases) or "\ufffd" in question:
        return None
    return question + '"' * (question.count('"') % 2)


def distinct(questions: Iterable[str], already: Sequence[str]) -> list[str]:
    """Those that share most of their words with no earlier one, and with nothing in `already`."""
    seen, kept = [set(words_in(text.lower())) for text in already], []
    for question in questions:
        words = set(words_in(question.lower()))
        if all(overlap(words, other) < _MOST_OVERLAP for other in seen):
            seen.append(words)
            kept.append(question)
    return kept


def in_hosts_voice(question: str) -> bool:
    """Small models slip into the guest's "I", or talk about the guest to somebody else."""
    return not _OTHER_VOICE.search(_QUOTED.sub("", question))


def invented(question: str, known: set[str]) -> list[str]:
    """Its names and numbers whose stems are not `known`. A capital that opens a sentence makes no name."""
    words = words_in(_SENTENCE_START.sub(lambda start: start[0].lower(), question))
    facts = (word for word in words if _NUMBER.fullmatch(word.lower()) or (word[0].isupper() and not is_common(word)))
    return [word for word in facts if stem(word) not in known]
