"""What a speaker label says: `Dr. ANNA KESTREL (Director, Tenants Union)`, `OYELARAN, HOST`."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from mediadialog.corpus.records import Role, SpeakerKind
from mediadialog.ingest.speakers.vocabulary import (
    HONORIFICS,
    NAMELESS,
    PARTICLES,
    QUESTIONERS,
    ROLE_WORDS,
    SUFFIXES,
    TITLES,
    UNKNOWN_SPEAKER,
)

Words = tuple[str, ...]

LONGEST_LABEL = 300
_ROLE = "|".join(sorted((word for word in ROLE_WORDS if word != "other"), key=len, reverse=True))
_ROLE_SUFFIX = re.compile(
    rf"(?: ?, ?(?!former)(?:(?-i:[A-Z]{{2,5}}) (?:news )?)?| [-–] | (?=(?-i:host|reporting|BYLINE)$))({_ROLE})$", re.I
)
_ROLE_PREFIX = re.compile(r"(host|interviewer|moderator|guest|caller)[ ,-]+(?=[^\W\d]{2})", re.I)
_ON_TAPE = re.compile(r"(?:audio|video|clip|excerpt|recording) of ", re.I)
_JOB = re.compile(r"(.+?)(, | (?:--|[-–—]) )(.+)")
_CONTINUED = re.compile(r" cont(?:inued|inues|inuing|\W{0,2}d)?\.*$", re.I)
_BRACKETS = re.compile(r" ?[(\[]([^()\[\]]*)[)\]]?")
_CAPITALS = re.compile(r"(?:Ma?c|D[aei]|L[ae]|[A-Z]['’-])?[^\Wa-z\d_]{2}[^a-z]*")
_POSITIONS = TITLES | QUESTIONERS | frozenset(ROLE_WORDS)
_PUNCTUATION = str.maketrans('-.,_#"“”', " " * 8, "'’‘")
_NO_DESCRIPTION = re.compile(rf"{_ROLE}|other|ph|voice[- ]over|on[- ]camera|cont(?:inued|['’]?d)?\.*", re.I)


class Label(NamedTuple):
    name: str
    words: Words
    role: Role | None
    kind: SpeakerKind | None
    titles: Words
    description: str | None

    @property
    def honorific(self) -> str | None:
        return next((HONORIFICS[title] for title in self.titles if title in HONORIFICS), None)


def name_words(name: str) -> Words:
    """A name without its case, accents and punctuation: what two spellings are compared by."""
    bare = name.casefold()
    if not bare.isascii():
        bare = "".join(c for c in unicodedata.normalize("NFKD", bare) if not unicodedata.combining(c))
    return tuple(bare.translate(_PUNCTUATION).split()) or (name,)


def is_position(words: Words) -> bool:
    """Whether a label such as `PRIME MINISTER` or `Caller` names a position and no person."""
    return _POSITIONS.issuperset(words)


def is_numbered(words: Words) -> bool:
    """Whether a label such as `Speaker B` or `P12` only tells voices apart."""
    return words[0] in NAMELESS or len(words[-1]) == 1 or words[-1][-1].isdigit()


@lru_cache(maxsize=1 << 16)
def is_in_capitals(label: str) -> bool:
    """Whether a label has the broadcast style, with the name itself in capitals."""
    words = _BRACKETS.sub("", _ROLE_SUFFIX.sub("", _tidy(label))).rstrip("#0123456789 ").split()
    return bool(words) and len(words) <= 16 and _shouts(words[-1])


def _shouts(word: str) -> bool:
    return bool(_CAPITALS.fullmatch(word)) and word != word.lower()


@lru_cache(maxsize=1 << 16)
def could_be_broadcast_label(label: str) -> bool:
    opener = name_words(label)[0]
    return is_in_capitals(label) or bool(_ROLE_SUFFIX.search(_tidy(label))) or opener in TITLES or opener in NAMELESS


@lru_cache(maxsize=1 << 16)
def read_label(label: str, *, exact: bool = False) -> Label:
    """An `exact` label is an account's name, of which nothing is a job."""
    text = _tidy(label)
    asides = [aside.strip() for aside in _BRACKETS.findall(text)]
    name = _CONTINUED.sub("", _BRACKETS.sub("", text)).strip(" :*") or text or label
    role_word = next((aside.lower() for aside in asides if aside.lower() in ROLE_WORDS), None)
    if suffix := _ROLE_SUFFIX.search(name):
        role_word, name = suffix[1].lower(), name[: suffix.start()] or name
    elif (bare := name.lower().rstrip("#0123456789 ")) in ROLE_WORDS:
        role_word = bare
    elif prefix := _ROLE_PREFIX.match(name):
        role_word, name = prefix[1].lower(), name[prefix.end() :]
    elif _ON_TAPE.match(name):
        role_word = "clip"
    if not exact and (parts := _JOB.fullmatch(name)) and _is_name_and_job(*parts.groups()):
        name, _, job = parts.groups()
        asides.append(job)
        role_word = role_word or next((w for w in ("correspondent", "reporter") if w in job.lower()), None)
    if asides and name.startswith("The ") and not TITLES.isdisjoint(name_words(name)) and asides[0].istitle():
        name, asides[0] = asides[0], name  # `The Minister for Roads (Al Roy)`
    role, kind = ROLE_WORDS[role_word] if role_word else (None, None)
    if name.lower() == UNKNOWN_SPEAKER.lower():
        role = "other"
    titles, name = _split_titles(name, anywhere=not exact)
    description = next((aside for aside in asides if not _NO_DESCRIPTION.fullmatch(aside)), None)
    return Label(_readable(name), name_words(name), role, kind, titles, description)


def _tidy(label: str) -> str:
    return " ".join(label.split())[:LONGEST_LABEL]


def _is_name_and_job(name: str, separator: str, job: str) -> bool:
    """`Lee, Ann` is one name, and so is `Al Roy, Jr.`"""
    if name_words(job)[0] in SUFFIXES and " " not in job:
        return False
    if separator != ", " and " " in name and name_words(name)[0] not in NAMELESS and not is_position(name_words(name)):
        return True
    return (" " in name or " " in job) if is_in_capitals(name) else (" " in name and (" " in job or job.isupper()))


def _split_titles(name: str, *, anywhere: bool) -> tuple[Words, str]:
    words = name.split()
    plain = [word.lower().rstrip(".") for word in words]
    if len(words) > 1 and plain[0] == "the" and plain[1] in TITLES:
        words, plain = words[1:], plain[1:]
    presides = plain[:1] == ["speaker"] and len(plain) > 1 and _shouts(words[1]) and len(plain[1]) > 5
    if not words or (plain[0] in NAMELESS and not presides):
        return (), name
    first = next((index for index, word in enumerate(plain) if word not in TITLES and word != "speaker"), 0)
    if anywhere:  # `WHITE HOUSE ADVISER AL ROY`, `SECRETARY OF STATE AL ROY`
        first = max([first, *(index + 1 for index, word in enumerate(plain[:-2]) if word in TITLES)])
    if first and plain[first] in ("of", "for"):
        first = len(words) - 2 - (plain[-2] in PARTICLES) if len(words) - first >= 4 else 0
    # Whatever precedes a whole name in capitals is a title too: `King ABDULLAH II`.
    while first < len(words) - 2 and words[first].istitle() and len(plain[first]) > 2:
        if not all(map(_shouts, words[-2:])):
            break
        first += 1
    if not words[first][0].isalpha() or is_position(tuple(plain)):  # `Senator 2` and `Deputy Prime Minister`
        first = 0
    return tuple(plain[:first]), " ".join(words[first:])


def _readable(name: str) -> str:
    if "_" in name or len(name) <= 2 or not is_in_capitals(name) or re.fullmatch(r"\w+\d|[^\WAEIOUY]{3}", name):
        return name
    if "|" in name:  # an account's name, with its organisation
        return name
    titled = re.sub(r"\bMc(\w)", lambda match: f"Mc{match[1].upper()}", name.title())
    return re.sub(r"\b(Ii|Iii|Iv)$", lambda match: match[0].upper(), titled)
