"""Labels inside a row, where a line break was lost: `...still open?JO ROY (Chemist): I own it.`"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mediadialog.ingest.layout.names import KnownLabels, is_name
from mediadialog.ingest.speakers.labels import LONGEST_LABEL, is_in_capitals, read_label
from mediadialog.ingest.speakers.vocabulary import ABBREVIATIONS, PARTICLES, ROLE_WORDS, TITLES

_COLON = re.compile(r":(?!//|\d\d)\s*")
_TRAILER = re.compile(r"(?:, (?:host|byline))?(?: ?\([^()]{1,150}\))*$")
_WORD = re.compile(r"[^\W\d_][\w'’]*(?:-[^\W\d_][\w'’]*)*")
_BREAK = re.compile(r"""(?:[.?!…:)\]–—-]["”’']*\s*|\S["”]\s*|\t\s*|\s{3})$""")
_HARD_BREAK = re.compile(r"[?!…:\[\]\t]|--|\.\.|\s{3}|\s[-–—]\s|[-–—]\s(?=\w)|\([^()]*\)(?!,)|^[^(]*\)")
_STOP = re.compile(r"(\w+)[\"”]?\.[\"”]?( ?)(?=\w(\w?))")
_MOST_WORDS = 16


class Inline(NamedTuple):
    """`opens` says that it stands where a sentence could begin."""

    start: int
    end: int
    label: str
    opens: bool


def inline_candidates(text: str, position: int = 0) -> Iterator[list[Inline]]:
    """For each colon after `position`, the labels that could end there, longest first."""
    for colon in _COLON.finditer(text, position):
        floor = max(position, colon.start() - LONGEST_LABEL)
        position, before = colon.end(), text[floor : colon.start()].rstrip(" ")
        if before.count("(") > before.count(")"):  # within a note
            continue
        name_end = _TRAILER.search(before).start() if before.endswith((")", "t", "e")) else len(before)  # type: ignore[union-attr]
        found: list[Inline] = []
        for word in reversed(list(_WORD.finditer(before, 0, name_end))[-_MOST_WORDS:]):
            if (word[0].islower() and word[0] not in PARTICLES) or _spans_sentences(before[word.start() : name_end]):
                break
            start = floor + word.start()
            opens = not word.start() or bool(_BREAK.search(text[max(0, start - 8) : start]))
            found.append(Inline(start, position, " ".join(before[word.start() :].split()), opens))
        if found:
            yield found[::-1]


def _spans_sentences(text: str) -> bool:
    """A full stop may follow a title or an initial, but `D.C.ROY` is a sentence's end and a name."""
    return bool(_HARD_BREAK.search(text)) or any(
        word.lower() not in ABBREVIATIONS and (len(word) > 1 or (more and not space))
        for word, space, more in _STOP.findall(text)
    )


def new_label(candidates: list[Inline]) -> Inline | None:
    """The candidate that could introduce somebody: the longest that opens a sentence and is in one case throughout."""
    shouted = is_in_capitals(candidates[-1].label)
    for candidate in candidates:
        if candidate.opens and is_name(candidate.label) and (not shouted or _all_capitals(candidate.label)):
            return candidate
    return None


def _all_capitals(label: str) -> bool:
    name = label.split("(")[0].replace(",", " ").split()
    allowed = TITLES | PARTICLES | ROLE_WORDS.keys() | {"unidentified", "man", "woman"}
    return all(
        word.isupper() or is_in_capitals(word) or not word[0].isalpha() or word.lower().rstrip(".") in allowed
        for word in name
    )


def known_label(candidates: list[Inline], known: KnownLabels) -> Inline | None:
    """The candidate that names someone known. `I asked Ann: why?` does not, having neither capitals nor a break."""
    for candidate in candidates:
        label = candidate.label
        if is_in_capitals(label):
            if (known.names(label) or known.spelling(label)) and _all_capitals(label):
                return candidate
        elif candidate.opens and label in known.uses:
            return candidate
    return None


def choose_label(candidates: list[Inline], known: KnownLabels) -> tuple[Inline | None, bool]:
    """The label that ends at one colon, if any, and whether it is of someone known."""
    new, old = new_label(candidates), known_label(candidates, known)
    if old and not new and old.label not in known.uses:  # `...hello, Al AL ROY, BYLINE:`
        new = next((c for c in candidates if "." not in c.label and _all_capitals(c.label) and is_name(c.label)), None)
    longest = min(filter(None, (new, old)), default=None)
    if longest and old and len(old.label) <= 2:  # initials have no first name
        return old, True
    if longest and not read_label(longest.label).titles:
        # A first name may precede a known surname. What precedes a usual full name is left over from elsewhere.
        usual = max(candidates, key=lambda candidate: known.uses[candidate.label] * (" " in candidate.label))
        if " " in usual.label and known.uses[usual.label] > 2 * max(1, known.uses[longest.label]):
            return usual, True
    return longest, old is not None
