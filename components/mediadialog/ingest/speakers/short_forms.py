"""The shorter labels under which a person may go on speaking."""

from collections.abc import Iterator
from functools import lru_cache

from mediadialog.ingest.speakers.labels import Label, Words, is_numbered, is_position
from mediadialog.ingest.speakers.vocabulary import SUFFIXES


def surname(words: Words) -> str:
    return words[-2] if len(words) > 1 and words[-1] in SUFFIXES else words[-1]


@lru_cache(maxsize=1 << 14)
def short_forms(label: Label) -> frozenset[Words]:
    return frozenset(_shortenings(label))


def _shortenings(label: Label) -> Iterator[Words]:
    """For Mary Lou Del Rio (MD): DEL RIO, RIO, M RIO, M L RIO, Mary Rio, Mary, MLDR, MR and MD."""
    words = label.words
    if is_numbered(words) and words[0] != "unidentified":
        return
    initials = tuple(word[0] for word in words)
    if is_position(words):  # PM and Q
        yield from (initials, ("".join(initials),))
        return
    if label.description and label.description.isupper() and len(label.description) <= 4:
        yield (label.description.lower(),)
    for full in {words, words[:-1] if len(words) > 1 and words[-1] in SUFFIXES else words}:
        yield from (full[start:] for start in range(len(full)) if not is_position(full[start:]) or label.titles)
        yield from ((*initials[:count], full[-1]) for count in range(1, len(full)))
    if len(words) > 1 and words[0] != "unidentified":
        yield from [words[:1]] * (len(words[0]) > 2)
        yield from ((words[0], words[-1]), initials, ("".join(initials),), (initials[0] + initials[-1],))
