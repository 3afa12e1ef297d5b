"""Whether some words could name a speaker, and which known label they are a slip for."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz.distance import OSA

from mediadialog.ingest.notes import is_note
from mediadialog.ingest.speakers.labels import is_in_capitals, is_numbered, is_position, name_words, read_label
from mediadialog.ingest.speakers.vocabulary import ABBREVIATIONS, NAMELESS, PARTICLES, word_set

# What stands before a colon between segments, and on a cover sheet or in a footer.
_INTERLUDES = word_set("ad ads advertisement break chapter intro jingle music note notes outro sponsor sponsors topic")
_FIELDS = _INTERLUDES | word_set(
    """address appearances attendees audio background channel contact contents copyright date description duration
    editor email ends episode fax file guests highlights hosts id interview keywords language length links location
    meeting page pages participants phone place producer producers program programme project published re recorded
    related report source speakers subject subjects summary tags tel time title topics transcriber transcript url venue
    website"""
)
_OPENS_PROSE = word_set(
    """about actually after also and anyway at basically but by caution correction deadline disclaimer edit example
    finally first for from here honestly how however i if importantly in it lastly like listen look meanwhile my next
    no now ok okay on one plan plus ps quote remember say second see so that the then third this three tip todo two
    update warning we well what when why with yeah yes you"""
)
_WORD_AND_STOP = re.compile(r"(\w{2,})\. ")
_DAMAGE = re.compile(r"[^\w\s.,'’‘&#/-]|[^\W\d_]\d+[^\W\d]|\b\d+[A-Z]{2}|[A-Z]{2}[a-z]{1,2}[A-Z]{2}")
_MOST_KNOWN = 40


def is_interlude(label: str) -> bool:
    return not _INTERLUDES.isdisjoint(name_words(label))


@lru_cache(maxsize=1 << 14)
def is_field(label: str) -> bool:
    """`Subjects` and `Media contact` are fields. `Susan Page` is not, and so longer ones go by their first word."""
    if read_label(label).kind == "clip":
        return False
    words = name_words(label.replace("/", " "))
    return words[0] in _FIELDS or words[-1] in (
        "id",
        "date",
        "contact",
        "break",
        "producer",
        "participants",
        "keywords",
    )


def opens_prose(label: str) -> bool:
    words = re.sub(r"['’](?:s|m|re|ll|ve)\b|,", " ", label.lower()).split() or [""]
    is_initials = len(label) <= 3 and label.isupper()
    return not is_initials and words[0] in _OPENS_PROSE and not (words[0] == "the" and label.split()[-1][0].isupper())


def is_damaged(label: str) -> bool:
    """As a scanner leaves a name: `R0BERTS`, `ROBlERTS`, `ROB~RTS`."""
    return bool(_DAMAGE.search(re.sub(r"\(.*\)|[,|].*| --? .*|[\"“”]", "", label)))


@lru_cache(maxsize=1 << 14)
def is_name(text: str) -> bool:
    label = read_label(text)
    words = label.name.split()
    if is_note(text) or not any(map(str.isalpha, label.name)):
        return False
    if is_position(label.words) or (label.role and len(words) <= 5) or label.words[0] in NAMELESS:
        return len(words) <= 6
    if len(words) > 6 or len(label.name) > 60 or opens_prose(text) or not words[0][0].isalpha():
        return False
    if sum(map(str.isdigit, label.name)) > 4 or any(map(str.isdigit, words[:-1])):
        return False
    if len(words) > 1 and label.words[-1] in ("of", "by", "with", "for", "to", "and", "the"):
        return False
    if any(word.lower() not in ABBREVIATIONS for word in _WORD_AND_STOP.findall(label.name)):
        return False  # it began in the sentence before
    return not words[0].islower() and all(not word.islower() or word in PARTICLES for word in words)


@lru_cache(maxsize=1 << 14)
def letters(label: str) -> str:
    """A label's name and titles, without case, spaces or punctuation."""
    read = read_label(label)
    return "".join(filter(str.isalnum, "".join((*read.titles, *read.words))))


class KnownLabels:
    """The labels that a document is sure of."""

    def __init__(self, labels: Iterable[str]) -> None:
        self.uses = Counter(labels)
        by_use = [label for label, _ in self.uses.most_common()]
        self._spellings = {letters(label): label for label in reversed(by_use)}
        self._names = {read_label(label).words[start:] for label in by_use for start in (0, -1)}
        self._common = [label for label in by_use[:_MOST_KNOWN] if self.uses[label] > 1]

    def names(self, text: str) -> bool:
        """Whether `text` has the name or the surname of someone known."""
        return read_label(text).words in self._names

    def spelling(self, text: str) -> str | None:
        """The usual label of which `text` is another spelling, or a rare slip of the keys."""
        usual = self._spellings.get(letters(text))
        if usual and usual != text:
            return usual
        rare = self.uses[text]
        slips = (label for label in self._common if self.uses[label] >= max(2, 3 * rare) and _is_slip(text, label))
        return next(slips, usual)


def _is_slip(text: str, usual: str) -> bool:
    typed, meant = read_label(text), read_label(usual)
    if is_numbered(meant.words) or typed.words == meant.words or is_position(typed.words):
        return False
    if is_position(meant.words):
        return OSA.distance(letters(text), letters(usual)) <= len(letters(usual)) // 3 > 1
    first, second = "".join(typed.words), "".join(meant.words)
    if len(typed.words) == len(meant.words):  # Mark and Mary Roy differ by a letter too, so only long words may
        differing = [pair for pair in zip(typed.words, meant.words, strict=True) if pair[0] != pair[1]]
        first, second = ("".join(side) for side in zip(*differing, strict=True))
    shortest = min(len(first), len(second))
    allowed = 2 if shortest >= (7 if is_in_capitals(usual) else 10) else 1
    return shortest >= 5 and OSA.distance(first, second) <= allowed
