"""Spellings of one name across episodes."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from mediadialog.ingest.speakers.people import Person

Words = tuple[str, ...]

_SHORTEST_NAME = 9
_LONG_NAME = 14
_FAMILIAR_EPISODES = 20


class Spellings:
    """Counts names episode by episode, then gives each its usual spelling.

    Case, accents and punctuation never tell two people apart. A slip of a letter may, so it is merged
    only from a rare host into a commoner host, or from a one-off into a very familiar name, and never
    when the two spellings share an episode.
    """

    def __init__(self) -> None:
        self._forms: defaultdict[Words, Counter[str]] = defaultdict(Counter)
        self._episodes: defaultdict[Words, set[int]] = defaultdict(set)
        self._hosts: set[Words] = set()
        self._merged: dict[Words, Words] = {}
        self._hosts_by_surname: defaultdict[str, set[Words]] = defaultdict(set)

    def count(self, episode: int, people: Iterable[Person]) -> None:
        for person in people:
            if len(person.words) > 1:
                self._forms[person.words][person.name] += 1
                self._episodes[person.words].add(episode)
                if person.role == "host":
                    self._hosts.add(person.words)

    def settle(self, *, keep: Collection[Words] = ()) -> None:
        named = [words for words in self._forms if _is_personal_name(words) and words not in keep]
        named.sort(key=lambda words: (-len(self._episodes[words]), words))
        hosts = [words for words in named if words in self._hosts]
        familiar = [words for words in named if len(self._episodes[words]) >= _FAMILIAR_EPISODES]
        self._merge(hosts, into=hosts, slips=2)
        self._merge([w for w in named if len(self._episodes[w]) == 1], into=familiar, slips=1)
        for words in hosts:
            self._hosts_by_surname[words[-1]].add(self._merged.get(words, words))

    def usual(self, person: Person) -> str:
        words = person.words
        if len(words) == 1 and person.role == "host" and len(self._hosts_by_surname[words[0]]) == 1:
            (words,) = self._hosts_by_surname[words[0]]
        elif len(words) == 1 or person.name.startswith(("Mr. ", "Ms. ", "Mrs. ")):
            return person.name
        return self._forms[self._merged.get(words, words)].most_common(1)[0][0]

    def _merge(self, variants: list[Words], *, into: list[Words], slips: int) -> None:
        if len(variants) + len(into) < 3 or not into:
            return
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        targets = [" ".join(words) for words in into]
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
    nameless = words[0] in ("unidentified", "unknown", "speaker") or len(words[-1]) == 1
    return len(letters) >= _SHORTEST_NAME and letters.isalpha() and not nameless
