"""Spellings of one name across episodes."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from mediadialog.ingest.speakers.labels import Words, is_numbered, is_position
from mediadialog.ingest.speakers.people import Person

_SHORTEST_NAME = 9
_LONG_NAME = 14
_FAMILIAR_EPISODES = 20
_MOST_TARGETS = 1_000  # the commonest names, which keeps the work linear


class Spellings:
    """Counts names episode by episode, then gives each its usual spelling.

    Case, accents and punctuation never tell two people apart. A slip of a letter may, so it is merged
    only from a rare host into a commoner host, or from a one-off into a very familiar name, and never
    when the two spellings share an episode.
    """

    def __init__(self) -> None:
        self._forms: defaultdict[Words, Counter[str]] = defaultdict(Counter)
        self._episodes: defaultdict[Words, set[int]] = defaultdict(set)
        self._hosts: defaultdict[Words, set[str | None]] = defaultdict(set)  # with their programmes
        self._merged: dict[Words, Words] = {}
        self._hosts_by_surname: defaultdict[str, set[Words]] = defaultdict(set)

    def count(self, episode: int, people: Iterable[Person], hosts: Collection[Person], program: str | None) -> None:
        for person in people:
            if len(person.words) > 1:
                self._forms[person.words][person.name] += 1
                self._episodes[person.words].add(episode)
                if person in hosts:
                    self._hosts[person.words].add(program)

    def settle(self, *, keep: Collection[Words] = ()) -> None:
        named = [words for words in self._forms if _is_personal_name(words) and words not in keep]
        named.sort(key=lambda words: (-len(self._episodes[words]), words))
        hosts = [words for words in named if words in self._hosts]
        familiar = [words for words in named if len(self._episodes[words]) >= _FAMILIAR_EPISODES]
        self._merge(hosts, into=[words for words in hosts if len(self._episodes[words]) > 1], slips=2)
        self._merge([w for w in named if len(self._episodes[w]) == 1], into=familiar, slips=1)
        for words in hosts:
            self._hosts_by_surname[words[-1]].add(self._merged.get(words, words))

    def usual_names(self, people: Iterable[Person], program: str | None, texts: Sequence[str]) -> dict[Person, str]:
        """A bare surname is a known host's only in their programme, or where the episode says their first name."""
        names = {}
        for person in people:
            words = person.words
            if len(words) == 1 and person.role in ("host", None) and (hosts := self._hosts_by_surname.get(words[0])):
                opening, whole = re.findall(r"\w+", " ".join(texts[:8]).lower()), " ".join(texts).lower()
                own = {host for host in hosts if person.role and program and program in self._hosts[host]}
                fitting = own or {host for host in hosts if host[0] in opening or " ".join(host) in whole}
                words = fitting.pop() if len(fitting) == 1 else words
            is_own = len(words) == 1 or person.name.startswith(("Mr. ", "Ms. ", "Mrs. ", "Dr. ")) or ")" in person.name
            names[person] = person.name if is_own else self._usual(words)
        return names

    def _usual(self, words: Words) -> str:
        forms = self._forms[self._merged.get(words, words)]
        return max(forms, key=forms.__getitem__)

    def _merge(self, variants: list[Words], *, into: list[Words], slips: int) -> None:
        if not into:
            return
        targets = [" ".join(words) for words in into[:_MOST_TARGETS]]
        for words in variants:
            name, episodes = " ".join(words), self._episodes[words]
            cutoff = slips if len(name) >= _LONG_NAME else 1
            close = process.extract(name, targets, scorer=OSA.distance, score_cutoff=cutoff, limit=None)
            for index in sorted(index for _, _, index in close):
                target = self._merged.get(into[index], into[index])
                others = self._episodes[target]
                if len(others) >= 2 * len(episodes) and others.isdisjoint(episodes):
                    self._merged.setdefault(words, target)
                    break


def _is_personal_name(words: Words) -> bool:
    letters = "".join(words)
    return len(letters) >= _SHORTEST_NAME and letters.isalpha() and not is_numbered(words) and not is_position(words)
