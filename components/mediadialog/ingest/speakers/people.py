"""Which labels of one episode are the same person."""

from collections.abc import Iterable
from dataclasses import dataclass

from mediadialog.corpus.records import Role, SpeakerKind
from mediadialog.ingest.speakers.labels import Label, read_label, surname_words


@dataclass(slots=True, eq=False)
class Person:
    name: str
    words: tuple[str, ...]
    role: Role | None = None
    kind: SpeakerKind | None = None
    honorific: str | None = None
    description: str | None = None
    heard_live: bool = False
    last_heard: int = -1


class Cast:
    """The people of one episode. Knowing every label at the start lets a surname precede its full name."""

    def __init__(self, labels: Iterable[str]) -> None:
        self.people: list[Person] = []
        self.ambiguous_lines = 0
        self._matches: dict[str, list[Person]] = {}
        self._current: Person | None = None
        self._clock = 0
        # Longer names first, so that shorter ones find them; callers before others of the same name.
        for text in sorted(dict.fromkeys(labels), key=lambda t: _introduction_order(read_label(t))):
            label = read_label(text)
            matches = self._candidates(label) or [self._introduce(label)]
            if len(matches) == 1:
                _learn(matches[0], label)
            self._matches[text] = matches

    def speaker_of(self, label: str) -> Person:
        """Call in the order of speaking: a shared surname is settled by who has spoken."""
        matches = self._matches[label]
        if len(matches) > 1:
            matches = [person for person in matches if person.last_heard >= 0] or matches
            self.ambiguous_lines += len(matches) > 1
            # A label marks a change of speaker, so of two namesakes it is not the one just heard.
            person = max(matches, key=lambda person: (person is not self._current, person.last_heard))
        else:
            person = matches[0]
        self._clock += 1
        self._current, person.last_heard = person, self._clock
        return person

    def _candidates(self, label: Label) -> list[Person]:
        alike = [
            person
            for person in self.people
            if not (person.honorific and label.honorific and (person.honorific == "Mr.") != (label.honorific == "Mr."))
            and (label.kind == "caller") <= (person.kind == "caller")
        ]
        exact = [person for person in alike if person.words == label.words]
        shortened = [person for person in alike if _shortens(label.words, person.words)]
        if label.honorific:
            shortened = [person for person in shortened if person.honorific] or shortened
        return exact or shortened

    def _introduce(self, label: Label) -> Person:
        person = Person(label.name, label.words)
        for namesake in self.people:
            if namesake.words == label.words and namesake.honorific and label.honorific:
                namesake.name = f"{namesake.honorific} {namesake.name}"
                person.name = f"{label.honorific} {label.name}"
        self.people.append(person)
        return person


def _introduction_order(label: Label) -> tuple[int, bool]:
    return -len("".join(label.words)), label.kind != "caller"


def _learn(person: Person, label: Label) -> None:
    if label.role and person.role != "host":
        person.role, person.kind = label.role, label.kind
    person.honorific = person.honorific or label.honorific
    person.description = person.description or label.description


def _shortens(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    """CONAN, DEL BARCO, M L KELLY and J. SMITH each shorten a full name."""
    if short == surname_words(short):
        full = surname_words(full)
    if short[-1] != full[-1] or len(short) > len(full) or len(short[-1]) < 2 or short[-1].isdigit():
        return False
    if full[-len(short) :] == short:
        return True
    return all(len(initial) == 1 and name[0] == initial for initial, name in zip(short[:-1], full, strict=False))
