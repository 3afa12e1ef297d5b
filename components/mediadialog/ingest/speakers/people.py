"""Which labels of one episode are the same person."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from operator import attrgetter

from mediadialog.corpus.records import Role, SpeakerKind
from mediadialog.ingest.speakers.labels import Label, Words, is_in_capitals, read_label
from mediadialog.ingest.speakers.short_forms import short_forms, surname

_MOST_NAMESAKES = 20


@dataclass(slots=True, eq=False)
class Person:
    name: str
    words: Words
    role: Role | None = None
    kind: SpeakerKind | None = None
    honorific: str | None = None
    titles: Words = ()
    description: str | None = None
    as_labelled: str | None = None  # where the header completed the name
    short_forms: tuple[str, ...] = ()  # other labels that were taken for theirs
    reason: str = ""
    doubt: float = 0.0
    heard_live: bool = False
    last_heard: int = -1

    def __reduce__(self) -> tuple[type["Person"], tuple[object, ...]]:
        """Several times as quick as pickle's own way with slots."""
        return Person, _FIELDS(self)


_FIELDS = attrgetter(*Person.__slots__)


class Cast:
    """The people of one episode, from its labels in order. Seeing them all lets a surname precede its full name."""

    def __init__(self, labels: Iterable[str], *, exact: bool = False, apart: Collection[Words] = ()) -> None:
        order = [label for label, _ in groupby(labels)]
        self.ambiguous_lines, self._apart = 0, apart
        self._exact, self._order, self._uses = exact, order, Counter(order)
        self._labels: defaultdict[Person, list[str]] = defaultdict(list)
        self._by_name: defaultdict[Words, list[Person]] = defaultdict(list)
        self._by_short_form: defaultdict[Words, list[Person]] = defaultdict(list)
        self._matches: dict[str, list[Person]] = {}
        self._current: Person | None = None
        self._clock = 0
        read = {text: read_label(text, exact=True) if exact else read_label(text) for text in self._uses}
        self._names = {label.words for label in read.values()}
        # Longer names first, so that shorter ones find them; callers before others of the same name.
        for text in sorted(read, key=lambda text: (-len("".join(read[text].words)), read[text].kind != "caller")):
            label = read[text]
            matches = self._matches[text] = self._candidates(text, label) or [self._introduce(label)]
            if len(matches) == 1:
                self._learn(matches[0], text, label)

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

    def _candidates(self, text: str, label: Label) -> list[Person]:
        if label.words not in self._by_name and label.words not in self._by_short_form:
            return []
        named = self._by_name.get(label.words, [])[:_MOST_NAMESAKES]
        if named := [person for person in named if self._could_be(person, text, label)]:
            return named
        if label.words in self._apart or (self._exact and not (is_in_capitals(text) or label.titles)):
            return []
        longer = self._by_short_form.get(label.words, [])[:_MOST_NAMESAKES]
        longer = [person for person in longer if self._could_be(person, text, label) and self._shortens(person, text)]
        if len(longer) > 1:
            longer = [person for person in longer if surname(person.words) == label.words[-1]] or longer
            longer = [person for person in longer if set(label.titles) & set(person.titles)] or longer
            # Whoever goes on under another label is not the one meant.
            longer = [person for person in longer if self._turns(person) <= 2] or longer
        return longer

    def _could_be(self, person: Person, text: str, label: Label) -> bool:
        if (label.kind == "caller" and person.kind != "caller") or (label.kind == "clip") != (person.kind == "clip"):
            return False
        if self._exact and len({label.description, person.description} - {None}) == 2:
            return False
        if not label.titles or len(honorifics := {person.honorific, label.honorific} - {None}) < 2:
            return True
        if "Dr." in honorifics:
            return len(person.words) > 1 and not self._exchanges(person, text)
        return "Mr." not in honorifics and not self._exchanges(person, text)

    def _shortens(self, person: Person, text: str) -> bool:
        """People do not answer themselves. A surname in capitals is beyond doubt, since hosts do follow themselves."""
        words = read_label(text).words
        if words[-1] == surname(person.words) and len(words[-1]) > 2 and is_in_capitals(text):
            return True
        if words == person.words[:1] and is_in_capitals(text):  # callers and passers-by go by first names
            return self._turns(person) == 1 and self._uses[text] > 2 and not self._exchanges(person, text)
        return self._exchanges(person, text) < min(2, self._uses[text])

    def _turns(self, person: Person) -> int:
        return sum(self._uses[text] for text in self._labels[person][:_MOST_NAMESAKES])

    @cached_property
    def _follows(self) -> Counter[tuple[str, str]]:
        return Counter(pairwise(self._order))

    def _exchanges(self, person: Person, text: str) -> int:
        others = self._labels[person][:_MOST_NAMESAKES]
        return sum(self._follows[text, other] + self._follows[other, text] for other in others)

    def _introduce(self, label: Label) -> Person:
        person = Person(label.name, label.words)
        for namesake in self._by_name[label.words][:_MOST_NAMESAKES]:
            if namesake.honorific and label.honorific:
                namesake.name, person.name = f"{namesake.honorific} {label.name}", f"{label.honorific} {label.name}"
            elif self._exact and namesake.description and label.description:
                namesake.name = f"{label.name} ({namesake.description})"
                person.name = f"{label.name} ({label.description})"
        self._by_name[label.words].append(person)
        for form in short_forms(label) & self._names:
            self._by_short_form[form].append(person)
        return person

    def _learn(self, person: Person, text: str, label: Label) -> None:
        if label.role and person.role != "host":
            person.role, person.kind = label.role, label.kind
        if label.titles:
            person.honorific, person.titles = person.honorific or label.honorific, person.titles or label.titles
        person.description = person.description or label.description
        person.short_forms += (label.name,) * (label.words != person.words)
        self._labels[person].append(text)
