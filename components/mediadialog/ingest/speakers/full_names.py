"""A surname's owner, from an episode's title and header: `Interview with Ann Roy` above lines labelled `ROY`."""

import re
from collections.abc import Sequence

from mediadialog.ingest.speakers.labels import is_position, name_words, read_label
from mediadialog.ingest.speakers.people import Person
from mediadialog.ingest.speakers.vocabulary import TITLES, word_set

_WORD = r"[^\W\d_a-z][\w'’-]+"
_NAME = re.compile(rf"(?:\b(?i:with|by|and|host|{'|'.join(sorted(TITLES))})\.?|:) +(?=({_WORD}) ({_WORD})\b)")
_NOT_FIRST_NAMES = TITLES | word_set("the radio channel with and by host")


def complete_names(people: Sequence[Person], about: str) -> None:
    """Without this, two hosts of one surname in different episodes would be counted as one."""
    lone = [p for p in people if len(p.words) == 1 and len(p.words[0]) > 2 and not is_position(p.words)]
    if not lone or not about:
        return
    found: dict[str, dict[tuple[str, ...], str]] = {}
    for first, last in _NAME.findall(about):
        last = re.sub("['’]s$", "", last)
        if first.lower() not in _NOT_FIRST_NAMES and not first.lower().endswith(("'s", "’s")):
            label = read_label(f"{first} {last}")
            found.setdefault(" ".join(name_words(last)), {}).setdefault(label.words, label.name)
    surnames = [person.words[-1] for person in people[:200]]
    for person in lone:
        if len(names := found.get(person.words[0], {})) == 1 and surnames.count(person.words[0]) == 1:
            person.as_labelled = person.name
            ((person.words, person.name),) = names.items()
