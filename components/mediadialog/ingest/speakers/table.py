"""The speaker table: one row a person, across episodes."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from mediadialog.corpus.records import Role, SpeakerKind
from mediadialog.ingest.speakers.people import Person

OWN_COLUMNS = ("speaker", "role", "kind", "episodes", "spellings", "description")


@dataclass(slots=True)
class _Entry:
    roles: Counter[tuple[Role, SpeakerKind | None]] = field(default_factory=Counter)
    spellings: set[str] = field(default_factory=set)
    description: str | None = None
    columns: dict[str, str] = field(default_factory=dict)


@dataclass
class SpeakerTable:
    user_columns: list[str] = field(default_factory=list)
    _entries: dict[str, _Entry] = field(default_factory=dict)

    def add(self, name: str, person: Person, columns: Mapping[str, str]) -> None:
        """Records one appearance in one episode."""
        entry = self._entries.get(name) or self._entries.setdefault(name, _Entry())
        entry.roles[person.role or "guest", person.kind] += 1
        entry.spellings.update((person.name, *person.short_forms))
        entry.description = entry.description or person.description
        if columns:
            entry.columns.update((column, value) for column, value in columns.items() if value)

    def rows(self) -> Iterator[dict[str, Any]]:
        for name, entry in sorted(self._entries.items()):
            role, kind = entry.roles.most_common(1)[0][0]
            own = (name, role, kind, entry.roles.total(), "; ".join(sorted(entry.spellings)), entry.description)
            yield dict(zip(OWN_COLUMNS, own, strict=True)) | {c: entry.columns.get(c) for c in self.user_columns}
