"""What a speaker label says: `Dr. ANNA KESTREL (Director, Tenants Union)`, `OYELARAN, HOST`."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from mediadialog.corpus.records import Role, SpeakerKind

UNKNOWN_SPEAKER = "Unknown speaker"

ROLE_WORDS: dict[str, tuple[Role, SpeakerKind | None]] = {
    **dict.fromkeys(
        ("host", "co-host", "cohost", "guest host", "anchor", "interviewer", "moderator", "presenter"), ("host", None)
    ),
    **dict.fromkeys(("guest", "interviewee", "respondent", "participant"), ("guest", None)),
    **dict.fromkeys(("byline", "reporting", "reporter", "correspondent"), ("guest", "reporter")),
    "caller": ("guest", "caller"),
    **dict.fromkeys(("clip", "archive", "on tape", "recording"), ("other", "clip")),
    "other": ("other", None),
}
_ROLE = "|".join(sorted((word for word in ROLE_WORDS if word != "other"), key=len, reverse=True))
_ROLE_SUFFIX = re.compile(
    rf"(?:\s*,\s*(?:(?-i:[A-Z]{{2,5}}) )?|\s+[-–]\s+|\s+(?=(?-i:host|reporting)$))({_ROLE})$", re.IGNORECASE
)
_ROLE_PREFIX = re.compile(r"(host|interviewer|moderator|guest|caller)[ ,-]+(?=[^\W\d]{2})", re.IGNORECASE)
_BRACKETS = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]?")
_CAPITALS = re.compile(r"(?:Ma?c|D[aei]|L[ae]|[A-Z]['’-])?[^\Wa-z\d_]{2}[^a-z]*")

_TITLES = frozenset(
    """mr mrs ms miss dr prof professor sen senator senator-elect rep representative congressman congresswoman
    gov governor pres president president-elect vice prime minister secretary sec mayor ambassador rev
    reverend gen general lt lieutenant col colonel capt captain sgt sergeant adm admiral former sir dame
    rabbi judge chief attorney assemblyman assemblywoman councilman councilwoman""".split()  # noqa: SIM905
)
_SUFFIXES = frozenset({"jr", "sr"})
_NAMELESS = frozenset({"unidentified", "unknown", "speaker"})
_GENDERS: dict[str, str] = {"mr": "Mr.", "mrs": "Mrs.", "ms": "Ms.", "miss": "Ms."}


class Label(NamedTuple):
    name: str
    words: tuple[str, ...]
    role: Role | None
    kind: SpeakerKind | None
    honorific: str | None
    description: str | None


def name_words(name: str) -> tuple[str, ...]:
    """A name without its case, accents and punctuation: what two spellings are compared by."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return tuple(re.sub(r"[-.,_#\"“”]", " ", re.sub("['’]", "", bare)).split()) or (name,)


def is_in_capitals(label: str) -> bool:
    """Whether a label has the broadcast style, with the name itself in capitals."""
    words = _BRACKETS.sub("", _ROLE_SUFFIX.sub("", label)).rstrip("#0123456789 ").split()
    return bool(words) and len(words) <= 8 and bool(_CAPITALS.fullmatch(words[-1]))


@lru_cache(maxsize=1 << 16)
def could_be_broadcast_label(label: str) -> bool:
    opener = name_words(label)[0]
    return is_in_capitals(label) or bool(_ROLE_SUFFIX.search(label)) or opener in _TITLES | _NAMELESS


@lru_cache(maxsize=1 << 16)
def read_label(label: str) -> Label:
    asides = [aside.strip() for aside in _BRACKETS.findall(label)]
    name = " ".join(_BRACKETS.sub("", label).split()).strip(" :*") or label
    role_word = next((aside.lower() for aside in asides if aside.lower() in ROLE_WORDS), None)
    if suffix := _ROLE_SUFFIX.search(name):
        role_word, name = suffix[1].lower(), name[: suffix.start()] or name
    elif (bare := name.lower().rstrip("#0123456789 ")) in ROLE_WORDS:
        role_word = bare
    elif prefix := _ROLE_PREFIX.match(name):
        role_word, name = prefix[1].lower(), name[prefix.end() :]
    role, kind = ROLE_WORDS[role_word] if role_word else (None, None)
    if name.lower() == UNKNOWN_SPEAKER.lower():
        role = "other"

    titles, name = _split_titles(name)
    words = name_words(name)
    return Label(
        name=_readable(name),
        words=words,
        role=role,
        kind=kind,
        honorific=next((_GENDERS[title] for title in titles if title in _GENDERS), None),
        description=next((a for a in asides if a.lower() not in (*ROLE_WORDS, "ph", "voice-over")), None),
    )


def surname_words(words: tuple[str, ...]) -> tuple[str, ...]:
    return words[:-1] if len(words) > 1 and words[-1] in _SUFFIXES else words


def _split_titles(name: str) -> tuple[list[str], str]:
    words = name.split()
    plain = [word.lower().rstrip(".") for word in words]
    if not words or plain[0] in _NAMELESS:
        return [], name
    first = next((index for index, word in enumerate(plain) if word not in _TITLES), 0)
    # Whatever precedes a whole name in capitals is a title too: `King ABDULLAH II`.
    while first < len(words) - 2 and words[first].istitle() and len(plain[first]) > 2:
        if not all(_CAPITALS.fullmatch(word) for word in words[-2:]):
            break
        first += 1
    return plain[:first], " ".join(words[first:])


def _readable(name: str) -> str:
    if "_" in name or len(name) <= 2 or not is_in_capitals(name) or re.fullmatch(r"\w+\d", name):
        return name
    if "|" in name:  # an account's name, with its organisation
        return name
    titled = re.sub(r"\bMc(\w)", lambda match: f"Mc{match[1].upper()}", name.title())
    return re.sub(r"\b(Ii|Iii|Iv)$", lambda match: match[0].upper(), titled)
